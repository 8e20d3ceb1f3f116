"""The commands' side of the control socket: one JSON line each way."""

import json
import os
import socket
from contextlib import suppress
from pathlib import Path
from typing import Any

from heedful.config.places import (
    SERVICE_SPARE_SOCKET,
    SERVICE_STATE,
    socket_path,
    spare_socket_path,
    state_directory,
)
from heedful.conversation.exchange import MAX_TEXT_CHARS
from heedful.errors import HeedfulError
from heedful.unicode import well_formed


class NotRunning(HeedfulError):
    exit_code = 3


def checked_text(text: str) -> str:
    if not text.strip():
        raise HeedfulError("the text is empty")
    if len(text) > MAX_TEXT_CHARS:
        raise HeedfulError(f"the text has {len(text):,} characters; the limit is {MAX_TEXT_CHARS:,}")
    return well_formed(text)


def how_to_start() -> str:
    """Beside the installed service, `heedful run` would only fight it for the card."""
    if state_directory() == SERVICE_STATE:
        return "start it with `sudo systemctl start heedful`"
    if SERVICE_STATE.exists() and not os.access(SERVICE_STATE, os.W_OK):
        return "to reach the installed service, run `sudo adduser $USER heedful` and log in again"
    return "start it with `heedful run`"


def call(command: str, timeout_s: float = 10.0, **arguments: Any) -> Any:
    """The daemon's result for one command. Raises `NotRunning` if no daemon listens."""
    try:
        return _call_at(socket_path(), command, timeout_s, arguments)
    except NotRunning:
        spare = spare_socket_path()
        with suppress(NotRunning, OSError):
            # In /tmp, anyone could have put a socket of that name.
            if spare and (spare == SERVICE_SPARE_SOCKET or spare.lstat().st_uid == os.geteuid()):
                return _call_at(spare, command, timeout_s, arguments)
        raise


def _call_at(path: Path, command: str, timeout_s: float, arguments: dict[str, Any]) -> Any:
    with socket.socket(socket.AF_UNIX) as connection:
        connection.settimeout(timeout_s)
        try:
            connection.connect(str(path))
            connection.sendall(json.dumps({"command": command, **arguments}).encode() + b"\n")
            line = connection.makefile("rb").readline()
        except (FileNotFoundError, ConnectionRefusedError, NotADirectoryError) as error:
            raise NotRunning(f"heedful is not running (no daemon at {path}); {how_to_start()}") from error
        except PermissionError as error:
            raise HeedfulError(
                f"not allowed to use {path}; join the daemon's group and log in again"
            ) from error
        except OSError as error:
            raise HeedfulError(f"the daemon did not answer ({error}); see its log") from error
    if not line.endswith(b"\n"):
        raise HeedfulError("the daemon stopped before it answered; see its log")
    answer = json.loads(line)
    if "error" in answer:
        raise HeedfulError(answer["error"])
    return answer["result"]
