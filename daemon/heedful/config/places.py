"""Where the data and the control socket live."""

import hashlib
import os
from pathlib import Path

SERVICE_STATE = Path("/var/lib/heedful")
SERVICE_SPARE_SOCKET = Path("/run/heedful/control.sock")
_MAX_SOCKET_PATH_BYTES = 100


def xdg_home(kind: str, default: str) -> Path:
    return Path(os.environ.get(f"XDG_{kind}_HOME") or Path.home() / default) / "heedful"


def may_use_service() -> bool:
    """Whether the installed service lets this user in. On a read-only disk nobody may write, so there it is
    enough to be allowed to read."""
    if os.access(SERVICE_STATE, os.W_OK | os.X_OK):
        return True
    return os.access(SERVICE_STATE, os.R_OK | os.X_OK) and bool(
        os.statvfs(SERVICE_STATE).f_flag & os.ST_RDONLY
    )


def state_directory() -> Path:
    if named := os.environ.get("HEEDFUL_STATE_DIR") or os.environ.get("STATE_DIRECTORY"):
        return Path(named)
    if may_use_service():
        return SERVICE_STATE
    return xdg_home("STATE", ".local/state")


def socket_path() -> Path:
    """Where a daemon with this environment listens, and where commands look for it."""
    if named := os.environ.get("HEEDFUL_SOCKET"):
        return Path(named)
    path = state_directory().absolute() / "control.sock"
    if len(os.fsencode(path)) <= _MAX_SOCKET_PATH_BYTES:
        return path
    return _runtime_socket(path)


def spare_socket_path() -> Path | None:
    """Where it listens instead when the data folder cannot take a socket."""
    if os.environ.get("HEEDFUL_SOCKET"):
        return None
    folder = state_directory().absolute()
    if folder == SERVICE_STATE:
        return SERVICE_SPARE_SOCKET
    return _runtime_socket(folder / "control.sock")


def _runtime_socket(path: Path) -> Path:
    digest = hashlib.sha256(os.fsencode(path)).hexdigest()[:16]
    return Path(os.environ.get("XDG_RUNTIME_DIR") or "/tmp") / f"heedful-{os.getuid()}-{digest}.sock"
