"""Connections to the owner's servers: every wait has a deadline, and another thread can end it at once.

No proxy is used and no redirect followed, so what is said goes only to the configured address.
"""

import errno
import functools
import ipaddress
import os
import re
import select
import socket
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, replace
from io import BufferedReader, RawIOBase
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self
from urllib.parse import urlsplit

from heedful.errors import ConfigError

if TYPE_CHECKING:
    import ssl

_DEFAULT_PORTS = {"http": 80, "https": 443, "ws": 80, "wss": 443, "mqtt": 1883, "mqtts": 8883}
_SECURE_SCHEMES = ("https", "wss", "mqtts", "tls")


@dataclass(frozen=True)
class Address:
    host: str
    port: int
    secure: bool
    path: str = ""

    @staticmethod
    def parse(url: str, schemes: tuple[str, ...]) -> "Address":
        """The `ValueError` never quotes the URL, which may hold a password."""
        url = url.strip()
        if not url:
            raise ValueError("missing")
        if url.partition("://")[0].lower() not in schemes:
            raise ValueError(f"must start with {' or '.join(f'{scheme}://' for scheme in schemes[:2])}")
        if re.search("[@?#]", url):
            raise ValueError("must hold no user name, password or query (secrets go in a file of their own)")
        try:
            parts = urlsplit(url)
            host, port = (parts.hostname or "").encode("idna").decode(), parts.port
        except ValueError:
            raise ValueError("has no valid host and port") from None
        if not re.fullmatch(r"[\w.:%-]+", host) or not re.fullmatch("[!-~]*", parts.path):
            raise ValueError("has no valid host and path")
        if not (port := _DEFAULT_PORTS.get(parts.scheme) if port is None else port):
            raise ValueError("needs a port")
        return Address(host, port, parts.scheme in _SECURE_SCHEMES, parts.path.rstrip("/"))

    def at(self, path: str) -> "Address":
        return replace(self, path=path)

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"


class Untrusted(OSError):
    """The server's certificate failed verification."""


@functools.cache
def tls_context(ca_file: Path | None) -> "ssl.SSLContext":
    """Verifies the certificate and the host name, against `ca_file` or else the system's authorities."""
    import ssl  # costs 4 MB, which a speaker with no TLS server is spared

    try:
        return ssl.create_default_context(cafile=ca_file)
    except OSError as error:
        raise ConfigError(f"ca_file: {ca_file} is not a readable PEM certificate") from error


def describe(error: BaseException) -> str:
    """The cause of a failed connection, for the log."""
    if isinstance(error, TimeoutError):
        return "no answer in time"
    return (error.strerror or str(error)) if isinstance(error, OSError) else type(error).__name__


class Link:
    """One errand's deadline and off switch, over one TCP or TLS connection at a time.

    It raises only `OSError`, and `ConfigError` for a bad `ca_file`.
    """

    def __init__(self, timeout_s: float) -> None:
        self._lock = threading.Lock()
        self._changed = threading.Condition(self._lock)
        self._aborted = False
        self._socket: socket.socket | None = None
        self._plug: socket.socket | None = None  # a second handle on it, as TLS takes over the first
        self.allow(timeout_s)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.hang_up()

    def allow(self, seconds: float) -> None:
        """Set the deadline for everything that follows."""
        self._deadline = time.monotonic() + seconds

    def connect(self, address: Address, ca_file: Path | None = None, within_s: float = float("inf")) -> None:
        self.hang_up()
        context = tls_context(ca_file) if address.secure else None
        deadline = self._deadline
        self._deadline = min(deadline, time.monotonic() + within_s)
        try:
            self._reach_any(self._look_up(address))
            if context:
                self._secure(context, address.host)
        finally:
            self._deadline = deadline

    def send(self, data: bytes) -> None:
        self._ready().sendall(data)

    def receive(self, limit: int = 65_536) -> bytes:
        """Whatever comes next; nothing once the server has hung up."""
        return self._ready().recv(limit)

    def reader(self) -> BufferedReader:
        return BufferedReader(_Incoming(self))

    def abort(self) -> None:
        """Hang up, failing whatever waits now or later. Safe on any thread; never blocks."""
        with self._changed:
            self._aborted = True
            self._changed.notify_all()
            if self._plug:
                with suppress(OSError):
                    self._plug.shutdown(socket.SHUT_RDWR)

    def hang_up(self) -> None:
        with self._lock:
            for handle in (self._socket, self._plug):
                if handle:
                    handle.close()
            self._socket = self._plug = None

    def _remaining_s(self) -> float:
        if self._aborted:
            raise ConnectionAbortedError("cancelled")
        if (seconds := self._deadline - time.monotonic()) <= 0:
            raise TimeoutError
        return seconds

    def _ready(self) -> socket.socket:
        if self._socket is None:
            raise ConnectionError("not connected")
        self._socket.settimeout(self._remaining_s())
        return self._socket

    def _look_up(self, address: Address) -> list[Any]:
        answers: list[list[Any] | OSError] = []

        def ask() -> None:
            try:
                answers.append(socket.getaddrinfo(address.host, address.port, type=socket.SOCK_STREAM))
            except OSError as error:
                answers.append(error)
            with self._changed:
                self._changed.notify_all()

        try:
            ipaddress.ip_address(address.host)
        except ValueError:
            # The resolver has no timeout, and takes many seconds over a `.local` name that is away.
            threading.Thread(target=ask, name="resolver", daemon=True).start()
        else:
            ask()
        with self._changed:
            while not answers:
                self._changed.wait(self._remaining_s())
        if isinstance(answers[0], OSError):
            raise answers[0]
        return answers[0]

    def _reach_any(self, candidates: list[Any]) -> None:
        for tried, (family, _, _, _, target) in enumerate(candidates):
            untried = len(candidates) - tried
            try:
                self._reach(family, target, self._remaining_s() / untried)
                break
            except OSError:
                self.hang_up()
                if untried == 1:
                    raise

    def _reach(self, family: socket.AddressFamily, target: Any, timeout_s: float) -> None:
        # Begun under the lock: an abort comes either before it, or when there is an attempt to shut down.
        with self._lock:
            self._remaining_s()
            self._socket = connection = socket.socket(family)
            connection.setblocking(False)
            connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            self._plug = connection.dup()
            code = connection.connect_ex(target)
        if code == errno.EINPROGRESS:
            poller = select.poll()
            poller.register(connection, select.POLLOUT)
            if not poller.poll(timeout_s * 1000):
                raise TimeoutError
            code = connection.getsockopt(socket.SOL_SOCKET, socket.SO_ERROR)
        if code:
            raise OSError(code, os.strerror(code))

    def _secure(self, context: "ssl.SSLContext", host: str) -> None:
        import ssl

        try:
            self._socket = context.wrap_socket(self._ready(), server_hostname=host)
        except ssl.SSLCertVerificationError as error:
            raise Untrusted(
                f"its certificate is not trusted ({error.verify_message}); see ca_file"
            ) from error


class _Incoming(RawIOBase):
    def __init__(self, link: Link) -> None:
        self._link = link

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._link.receive(len(buffer))
        buffer[: len(data)] = data
        return len(data)
