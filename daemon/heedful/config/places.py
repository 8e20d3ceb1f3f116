"""Where the data and the control socket live."""

import hashlib
import os
from pathlib import Path

SERVICE_STATE = Path("/var/lib/heedful")
_MAX_SOCKET_PATH_BYTES = 100


def xdg_home(kind: str, default: str) -> Path:
    return Path(os.environ.get(f"XDG_{kind}_HOME") or Path.home() / default) / "heedful"


def state_directory() -> Path:
    if named := os.environ.get("HEEDFUL_STATE_DIR") or os.environ.get("STATE_DIRECTORY"):
        return Path(named)
    if os.access(SERVICE_STATE, os.W_OK | os.X_OK):  # the installed service, for those it lets in
        return SERVICE_STATE
    return xdg_home("STATE", ".local/state")


def socket_path() -> Path:
    """Where a daemon with this environment listens, and where commands look for it."""
    if named := os.environ.get("HEEDFUL_SOCKET"):
        return Path(named)
    path = state_directory().absolute() / "control.sock"
    if len(os.fsencode(path)) <= _MAX_SOCKET_PATH_BYTES:
        return path
    digest = hashlib.sha256(os.fsencode(path)).hexdigest()[:16]
    return Path(os.environ.get("XDG_RUNTIME_DIR") or "/tmp") / f"heedful-{os.getuid()}-{digest}.sock"
