"""The control socket: one JSON line in, one out. No client can hold up another, or the daemon."""

import contextlib
import json
import logging
import socket
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from heedful.errors import HeedfulError

log = logging.getLogger(__name__)

MAX_REQUEST_BYTES = 64_000
MAX_CLIENTS = 32
_CLIENT_PATIENCE_S = 5.0


class ControlServer:
    """The caller holds the daemon's lock, so a socket file that is already there is stale."""

    def __init__(self, path: Path, answer: Callable[[dict[str, Any]], Any]) -> None:
        self._path = path
        self._answer = answer
        self._places = threading.Semaphore(MAX_CLIENTS)
        self._socket = socket.socket(socket.AF_UNIX)
        try:
            path.unlink(missing_ok=True)
            self._socket.bind(str(path))
            # The folder's group is the service's owners; elsewhere the folder itself is private.
            path.chmod(0o660)
        except OSError as error:
            self._socket.close()
            raise HeedfulError(
                f"cannot listen at {path} ({error}); set HEEDFUL_SOCKET to a usable path"
            ) from error
        self._socket.listen(MAX_CLIENTS)
        threading.Thread(target=self._accept, name="control", daemon=True).start()

    def close(self) -> None:
        self._path.unlink(missing_ok=True)
        self._socket.shutdown(socket.SHUT_RDWR)  # wakes `accept`
        self._socket.close()

    def _accept(self) -> None:
        while self._socket.fileno() >= 0:
            try:
                client, _ = self._socket.accept()
            except OSError:
                time.sleep(0.05)  # closing, or out of descriptors
                continue
            if self._places.acquire(blocking=False):
                threading.Thread(target=self._serve, args=(client,), name="client", daemon=True).start()
            else:
                _send(client, {"error": f"{MAX_CLIENTS} commands are under way already; try again"})

    def _serve(self, client: socket.socket) -> None:
        try:
            try:
                answer = {"result": self._answer(_receive(client))}
            except HeedfulError as error:
                answer = {"error": str(error)}
            except Exception:
                log.exception("a command failed")
                answer = {"error": "the command failed; see the daemon's log"}
            _send(client, answer)
        finally:
            self._places.release()


def _receive(client: socket.socket) -> dict[str, Any]:
    data, deadline = b"", time.monotonic() + _CLIENT_PATIENCE_S
    try:
        while b"\n" not in data and len(data) <= MAX_REQUEST_BYTES:
            client.settimeout(max(1e-3, deadline - time.monotonic()))
            if not (more := client.recv(MAX_REQUEST_BYTES)):
                break
            data += more
        if len(data) > MAX_REQUEST_BYTES:
            raise HeedfulError(f"the command is longer than the limit of {MAX_REQUEST_BYTES:,} bytes")
        request = json.loads(data.partition(b"\n")[0])
    except (OSError, ValueError, RecursionError):
        request = None
    if not isinstance(request, dict):
        raise HeedfulError('send one line of JSON, such as {"command": "status"}')
    return request


def _send(client: socket.socket, answer: dict[str, Any]) -> None:
    with client, contextlib.suppress(OSError):
        client.settimeout(_CLIENT_PATIENCE_S)
        client.sendall(json.dumps(answer).encode() + b"\n")
