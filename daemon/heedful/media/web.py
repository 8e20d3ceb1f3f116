"""The web as files. The decoder is never given an address, so it can open no file or other protocol,
and every certificate is checked, which FFmpeg would not do."""

import base64
import http.client
import io
import re
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

from heedful.config.media import is_web_address
from heedful.fetching import FetchFailed, failures, open_url, server_of
from heedful.media.track import CutShort, Unplayable, Unreachable
from heedful.network import Link

PATIENCE_S = 10.0
FETCH_S = 30.0
_TITLE = re.compile(rb"StreamTitle='(.*?)';", re.DOTALL)


def _without_login(address: str) -> tuple[str, dict[str, str]]:
    """The address, and the header for any name and password in it."""
    if not is_web_address(address := address.strip()):
        raise Unplayable("an address must start with http:// or https://")
    try:
        parts = urlsplit(address)
        login, _, host = parts.netloc.rpartition("@")
        server_of(address := parts._replace(netloc=host).geturl())
    except ValueError:
        raise Unplayable("the address is not valid") from None
    secret = base64.b64encode(unquote(login).encode()).decode()
    return address, {"Authorization": f"Basic {secret}"} if login else {}


class Download(io.RawIOBase):
    """A response as a file, without Icecast's titles. It can seek if the server can.

    A failed read looks like the end, since that is all that a decoder understands, and sets `failure`.
    """

    def __init__(
        self,
        address: str,
        ca_file: Path | None = None,
        on_title: Callable[[str], None] | None = None,
        wanted: Callable[[], bool] = lambda: True,
    ) -> None:
        self._link, self._ca_file = Link(PATIENCE_S), ca_file
        self._response: http.client.HTTPResponse | None = None
        self._position = 0
        address, login = _without_login(address)
        # The decoder finds an HLS list's segments from the name.
        self.name, response = self._open(address, login | ({"Icy-MetaData": "1"} if on_title else {}))
        self._login = login if server_of(self.name) == server_of(address) else {}
        self._on_title, self._wanted = on_title, wanted
        self.failure: Unplayable | None = None
        interval = response.headers.get("icy-metaint", "")
        self._title_every = self._until_title = int(interval) if re.fullmatch("[0-9]{1,9}", interval) else 0
        self.size = 0 if self._title_every else response.length or 0
        self._ranges = response.status == 206 and self.size > 0

    def _open(self, address: str, headers: dict[str, str]) -> tuple[str, http.client.HTTPResponse]:
        headers = {"Range": f"bytes={self._position}-", **headers}
        try:
            # Many a station hands its listeners on to a relay with no TLS.
            address, self._response = open_url(self._link, address, self._ca_file, headers, keeps_tls=False)
        except FetchFailed as error:
            self._hang_up()
            raise Unreachable(str(error)) from None
        return address, self._response

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return self._ranges

    def tell(self) -> int:
        return self._position

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        position = offset + (0, self._position, self.size)[whence]
        if position != self._position:
            self._hang_up()
            self._position = position
        return position

    def readinto(self, buffer: Any) -> int:
        if self.failure or 0 < self.size <= self._position or not self._wanted():
            return 0
        self._link.allow(PATIENCE_S)
        try:
            with failures():
                data = self._receive(len(buffer))
            if not data and self.size:
                raise CutShort("the server hung up early")
        except (Unplayable, FetchFailed) as error:
            self.failure = error if isinstance(error, Unplayable) else Unreachable(str(error))
            return 0
        buffer[: len(data)] = data
        self._position += len(data)
        return len(data)

    def _receive(self, limit: int) -> bytes:
        if (response := self._response) is None:
            _, response = self._open(self.name, self._login)
            if self._position and response.status != 206:
                raise Unreachable("the server would not seek")
        if not self._title_every:
            return response.read1(limit)
        if not self._until_title:
            self._until_title = self._title_every
            found = _TITLE.search(response.read(16 * int.from_bytes(response.read(1))))
            if found and self._on_title:
                self._on_title(found[1].decode(errors="ignore"))
        data = response.read1(min(limit, self._until_title))
        self._until_title -= len(data)
        return data

    def _hang_up(self) -> None:
        self._link.hang_up()
        self._response = None

    def close(self) -> None:
        self._hang_up()
        super().close()


def opening_of(read: Callable[[int], bytes | None], limit: int) -> bytes:
    """Up to `limit` bytes, which must come within `FETCH_S`."""
    data, deadline = bytearray(), time.monotonic() + FETCH_S
    while len(data) < limit and (piece := read(min(65_536, limit - len(data)))):
        if time.monotonic() > deadline:
            raise Unreachable("the server is too slow")
        data += piece
    return bytes(data)


def fetch(address: str, ca_file: Path | None, limit: int) -> bytes:
    """The first `limit` bytes; the rest is never asked for."""
    with Download(address, ca_file) as download:
        data = opening_of(download.read, limit)
        if download.failure:
            raise download.failure
        return data
