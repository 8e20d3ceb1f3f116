"""HTTP for the skills and the player: any address on the web, with redirects, over a `Link`."""

import http.client
import string
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from io import BufferedReader
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote, urljoin, urlsplit

from heedful import __version__
from heedful.errors import ConfigError
from heedful.network import Address, Link, describe

_REDIRECTS = (301, 302, 303, 307, 308)
_MAX_REDIRECTS = 10  # an episode passes through one for each firm that counts its listeners


class FetchFailed(Exception):
    """The message is for the log and `heedful doctor`. It never holds the address, which may be a secret."""

    def __init__(self, why: str, status: int = 0) -> None:
        super().__init__(why)
        self.status = status


class Page(NamedTuple):
    url: str  # after any redirects
    body: bytes


class _Socket:
    """As much of one as `http.client` needs."""

    def __init__(self, link: Link) -> None:
        self._link = link
        self.sendall = link.send

    def makefile(self, mode: str) -> BufferedReader:
        return self._link.reader()

    def close(self) -> None:
        """The link's owner hangs up."""


class _Response(http.client.HTTPResponse):
    def _read_status(self) -> tuple[str, int, str]:
        if self.fp.peek(4).startswith(b"ICY 200"):  # an old Shoutcast server
            self.fp.readline(1000)
            return "HTTP/1.0", 200, "OK"
        return super()._read_status()  # type: ignore[misc, no-any-return]


@contextmanager
def failures() -> Iterator[None]:
    """Whatever goes wrong with a request or its answer becomes `FetchFailed`."""
    try:
        yield
    except ConfigError as error:
        raise FetchFailed(str(error)) from None
    except OSError as error:
        raise FetchFailed(describe(error)) from None
    except (http.client.HTTPException, ValueError, zlib.error):
        raise FetchFailed("its answer makes no sense") from None


@failures()
def open_url(
    link: Link,
    url: str,
    ca_file: Path | None,
    headers: Mapping[str, str],
    method: str = "GET",
    body: str | None = None,
    keeps_tls: bool = True,
) -> tuple[str, http.client.HTTPResponse]:
    """The address after any redirects, which take no password to another server, and its unread answer."""
    headers = {"User-Agent": f"heedful/{__version__}", **headers}
    for _ in range(_MAX_REDIRECTS + 1):
        here = server_of(url)
        link.connect(here, ca_file)
        response = _request(link, here, url, method, body, headers)
        if response.status < 300:
            return url, response
        if response.status not in _REDIRECTS:
            raise FetchFailed(f"the server answered {response.status}", response.status)
        location = quote(response.headers.get("Location", ""), string.punctuation, "latin-1")  # as it came
        there = server_of(url := urljoin(url, location))
        if keeps_tls and here.secure and not there.secure:
            raise FetchFailed("it redirects to an address with no TLS")
        if there != here and not (there.host == here.host and there.secure and not here.secure):
            headers.pop("Authorization", None)
    raise FetchFailed("it redirects too often")


@failures()
def fetch(
    link: Link,
    url: str,
    limit: int,
    ca_file: Path | None = None,
    method: str = "GET",
    body: str | None = None,
    headers: Mapping[str, str] | None = None,
) -> Page:
    """A whole answer of up to `limit` bytes, within the link's one deadline."""
    url, response = open_url(link, url, ca_file, {"Accept-Encoding": "gzip", **(headers or {})}, method, body)
    return Page(url, _body(response, limit))


def server_of(url: str) -> Address:
    parts = urlsplit(url)
    return Address.parse(f"{parts.scheme}://{parts.netloc}", ("https", "http"))


def _request(
    link: Link, server: Address, url: str, method: str, body: str | None, headers: Mapping[str, str]
) -> http.client.HTTPResponse:
    parts = urlsplit(url)
    target = quote((parts.path or "/") + f"?{parts.query}" * bool(parts.query), safe="%/:=&?~+!$,;'@()*[]")
    connection = http.client.HTTPConnection(server.host, server.port)
    connection.default_port = 443 if server.secure else 80
    connection.response_class = _Response
    connection.sock = _Socket(link)
    connection.request(method, target, body and body.encode(), dict(headers))
    return connection.getresponse()


def _body(response: http.client.HTTPResponse, limit: int) -> bytes:
    data = response.read(limit + 1)
    if len(data) <= limit:
        if response.length:
            raise FetchFailed("the server hung up early")
        if response.headers.get("Content-Encoding", "").lower() == "gzip":
            data = zlib.decompressobj(31).decompress(data, limit + 1)
    if len(data) > limit:
        raise FetchFailed(f"its answer is larger than the limit of {limit:,} bytes")
    return data
