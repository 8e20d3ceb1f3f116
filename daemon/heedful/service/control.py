"""The control socket: one JSON line in, one out. No client can hold up another, or the daemon."""

import contextlib
import errno
import json
import logging
import socket
import threading
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from heedful.errors import HeedfulError
from heedful.unicode import read_json

log = logging.getLogger(__name__)

MAX_REQUEST_BYTES = 64_000
MAX_CLIENTS = 32
_CLIENT_PATIENCE_S = 5.0
_CROWDED_PATIENCE_S = 0.25
_DISK_FAULTS = (errno.EROFS, errno.ENOSPC, errno.EDQUOT)


class ControlServer:
    def __init__(
        self, path: Path, answer: Callable[[dict[str, Any]], Any], spare: Path | None = None
    ) -> None:
        """A full or read-only disk is no reason to stay deaf and ring nothing; then it listens at `spare`."""
        self._path = self._proper_path = path
        self._answer = answer
        self._places = threading.Semaphore(MAX_CLIENTS)
        self._lock = threading.Lock()
        self._awaited: set[socket.socket] = set()  # clients whose turn it is, to write or to read
        self._socket: socket.socket | None = None
        try:
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._listen(path)
        except OSError as error:
            problem = f"cannot listen at {path} ({error.strerror or error})"
            if spare and error.errno in (*_DISK_FAULTS, errno.EACCES):
                with contextlib.suppress(OSError):
                    self._listen(spare)
                    log.warning("%s; commands will not reach the speaker there, but at %s", problem, spare)
                    return
            if error.errno not in _DISK_FAULTS:
                raise HeedfulError(f"{problem}; set HEEDFUL_SOCKET to a usable path") from error
            log.error("%s; commands will not reach the speaker until that is mended", problem)

    def mend(self) -> None:
        """Listens again if the disk has recovered, or if the socket's file has been deleted."""
        for path in (self._proper_path, self._path):
            with contextlib.suppress(OSError):
                if not (self._socket and self._path == path and path.is_socket()):
                    self._listen(path)
                    log.info("listening at %s again", path)
                return

    def close(self) -> None:
        if self._socket:
            with contextlib.suppress(OSError):
                self._path.unlink()
        self._hang_up()

    def _listen(self, path: Path) -> None:
        """Any earlier socket is given up only once this one is there."""
        if path.is_socket() and _is_stale(path):
            path.unlink()
        listener = socket.socket(socket.AF_UNIX)
        try:
            listener.bind(str(path))
            # The folder's group is the service's owners; elsewhere the folder itself is private.
            path.chmod(0o660)
            listener.listen(socket.SOMAXCONN)
        except OSError:
            listener.close()
            raise
        if path != self._path:
            self.close()
        self._hang_up()
        self._socket, self._path = listener, path
        threading.Thread(target=self._accept, args=(listener,), name="control", daemon=True).start()

    def _hang_up(self) -> None:
        if self._socket:
            self._socket.shutdown(socket.SHUT_RDWR)  # wakes `accept`
            self._socket.close()
            self._socket = None

    def _accept(self, listener: socket.socket) -> None:
        while listener.fileno() >= 0:
            try:
                client, _ = listener.accept()
            except OSError:
                time.sleep(0.05)  # closing, or out of descriptors
                continue
            if self._find_place():
                threading.Thread(target=self._serve, args=(client,), name="client", daemon=True).start()
            else:
                with client:
                    _send(client, {"error": f"{MAX_CLIENTS} commands are under way already; try again"})

    def _find_place(self) -> bool:
        """With every place taken, clients that dawdle lose theirs."""
        for _ in range(2):
            dawdling = self._awaited.copy()
            if self._places.acquire(timeout=_CROWDED_PATIENCE_S):
                return True
            with self._lock:
                for client in dawdling & self._awaited:
                    with contextlib.suppress(OSError):
                        client.shutdown(socket.SHUT_RDWR)
        return self._places.acquire(timeout=_CROWDED_PATIENCE_S)

    @contextlib.contextmanager
    def _awaiting(self, client: socket.socket) -> Iterator[None]:
        self._awaited.add(client)
        try:
            yield
        finally:
            with self._lock:
                self._awaited.remove(client)

    def _serve(self, client: socket.socket) -> None:
        try:
            try:
                with self._awaiting(client):
                    request = _receive(client)
                answer = {"result": self._answer(request)}
            except HeedfulError as error:
                answer = {"error": str(error)}
            except Exception:
                log.exception("a command failed")
                answer = {"error": "the command failed; see the daemon's log"}
            with self._awaiting(client):
                _send(client, answer)
        finally:
            client.close()
            self._places.release()


def _is_stale(path: Path) -> bool:
    with socket.socket(socket.AF_UNIX) as probe:
        probe.setblocking(False)
        return probe.connect_ex(str(path)) == errno.ECONNREFUSED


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
        request = read_json(data.partition(b"\n")[0])
    except (OSError, ValueError, RecursionError):
        request = None
    if not isinstance(request, dict):
        raise HeedfulError('send one line of JSON, such as {"command": "status"}')
    return request


def _send(client: socket.socket, answer: dict[str, Any]) -> None:
    with contextlib.suppress(OSError):
        client.settimeout(_CLIENT_PATIENCE_S)
        client.sendall(json.dumps(answer).encode() + b"\n")
