"""All of the player's HTTP. The decoder is never given an address, so it can open no file or other protocol,
and every certificate is checked, which FFmpeg would not do."""

import base64
import http.client
import io
import re
import time
import urllib.error
import urllib.request
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote, urlsplit

from heedful import __version__
from heedful.config.media import is_web_address
from heedful.media.track import CutShort, Unplayable, Unreachable
from heedful.network import describe, tls_context

PATIENCE_S = 10.0
FETCH_S = 30.0
_FAULTS = (OSError, http.client.HTTPException)
_TITLE = re.compile(rb"StreamTitle='(.*?)';", re.DOTALL)


class _Response(http.client.HTTPResponse):
    def _read_status(self) -> tuple[str, int, str]:
        if self.fp.peek(4).startswith(b"ICY 200"):  # an old Shoutcast server
            self.fp.readline(1000)
            return "HTTP/1.0", 200, "OK"
        return super()._read_status()  # type: ignore[misc, no-any-return]


class _Connection(http.client.HTTPConnection):
    response_class = _Response


class _Handler(urllib.request.HTTPHandler):
    def http_open(self, request: urllib.request.Request) -> http.client.HTTPResponse:
        return self.do_open(_Connection, request)


class _Redirects(urllib.request.HTTPRedirectHandler):
    def redirect_request(self, request: Any, body: Any, *rest: Any) -> urllib.request.Request | None:
        body.close()  # or it would be read to its end, which need never come
        return super().redirect_request(request, body, *rest) if is_web_address(rest[-1]) else None


def _get(address: str, ca_file: Path | None, headers: dict[str, str]) -> http.client.HTTPResponse:
    if not is_web_address(address := address.strip()):
        raise Unplayable("an address must start with http:// or https://")
    opener = urllib.request.build_opener(
        urllib.request.ProxyHandler({}),
        _Handler,
        _Redirects,
        urllib.request.HTTPSHandler(context=tls_context(ca_file)),
    )
    try:
        parts = urlsplit(address)
        login, _, host = parts.netloc.rpartition("@")
        path, query = (quote(part, safe="%/:=&?~+!$,;'@()*[]") for part in (parts.path, parts.query))
        url = parts._replace(netloc=host, path=path, query=query).geturl()
        request = urllib.request.Request(url, headers={"User-Agent": f"heedful/{__version__}", **headers})
        if login:
            secret = base64.b64encode(unquote(login).encode()).decode()
            request.add_unredirected_header("Authorization", f"Basic {secret}")
        response: http.client.HTTPResponse = opener.open(request, timeout=PATIENCE_S)
        return response
    except urllib.error.HTTPError as error:
        error.close()
        raise Unreachable(f"the server answered {error.code}") from None
    except urllib.error.URLError as error:
        raise Unreachable(
            describe(error.reason) if isinstance(error.reason, OSError) else "no host"
        ) from None
    except (ValueError, http.client.InvalidURL):
        raise Unplayable("the address is not valid") from None
    except _FAULTS as error:
        raise Unreachable(describe(error)) from None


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
        self._response: http.client.HTTPResponse | None = None
        asking = {"Icy-MetaData": "1"} if on_title else {}
        response = self._response = _get(address, ca_file, {"Range": "bytes=0-", **asking})
        self.name = response.url  # the decoder finds an HLS list's segments from this
        self._get = partial(_get, self.name, ca_file)
        self._on_title, self._wanted = on_title, wanted
        self.failure: Unplayable | None = None
        interval = response.headers.get("icy-metaint", "")
        self._title_every = self._until_title = int(interval) if re.fullmatch("[0-9]{1,9}", interval) else 0
        self.size = 0 if self._title_every else response.length or 0
        self._ranges = response.status == 206 and self.size > 0
        self._position = 0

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
        try:
            data = self._receive(len(buffer))
            if not data and self.size:
                raise CutShort("the server hung up early")
        except (Unplayable, *_FAULTS) as error:
            self.failure = error if isinstance(error, Unplayable) else Unreachable(describe(error))
            return 0
        buffer[: len(data)] = data
        self._position += len(data)
        return len(data)

    def _receive(self, limit: int) -> bytes:
        if self._response is None:
            self._response = self._get({"Range": f"bytes={self._position}-"})
            if self._position and self._response.status != 206:
                raise Unreachable("the server would not seek")
        response = self._response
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
        if self._response:
            self._response.close()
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
