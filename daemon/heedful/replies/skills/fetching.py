"""One HTTP request for a skill, with one deadline for all of it and a limit on its size."""

import http.client
import zlib
from collections.abc import Mapping
from io import BufferedReader
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote, urljoin, urlsplit

from heedful import __version__
from heedful.errors import ConfigError
from heedful.network import Address, Link, describe

_REDIRECTS = (301, 302, 303, 307, 308)
_MAX_REDIRECTS = 4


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


def fetch(
    link: Link,
    url: str,
    limit: int,
    ca_file: Path | None = None,
    method: str = "GET",
    body: str | None = None,
    headers: Mapping[str, str] | None = None,
) -> Page:
    """A redirect may not give up TLS, and takes no password to another server."""
    headers = {"User-Agent": f"heedful/{__version__}", "Accept-Encoding": "gzip", **(headers or {})}
    try:
        for _ in range(_MAX_REDIRECTS + 1):
            here = server_of(url)
            link.connect(here, ca_file)
            response = _request(link, here, url, method, body, headers)
            if response.status not in _REDIRECTS:
                return Page(url, _body(response, limit))
            there = server_of(url := urljoin(url, response.headers.get("Location", "")))
            if here.secure and not there.secure:
                raise FetchFailed("it redirects to an address with no TLS")
            if there != here and not (there.host == here.host and there.secure and not here.secure):
                headers.pop("Authorization", None)
    except ConfigError as error:
        raise FetchFailed(str(error)) from None
    except (http.client.HTTPException, ValueError, zlib.error):
        raise FetchFailed("its answer makes no sense") from None
    except OSError as error:
        raise FetchFailed(describe(error)) from None
    raise FetchFailed("it redirects too often")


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
    connection.sock = _Socket(link)
    connection.request(method, target, body and body.encode(), dict(headers))
    return connection.getresponse()


def _body(response: http.client.HTTPResponse, limit: int) -> bytes:
    if response.status >= 300:
        raise FetchFailed(f"the server answered {response.status}", response.status)
    data = response.read(limit + 1)
    if len(data) <= limit:
        if response.length:
            raise FetchFailed("the server hung up early")
        if response.headers.get("Content-Encoding", "").lower() == "gzip":
            data = zlib.decompressobj(31).decompress(data, limit + 1)
    if len(data) > limit:
        raise FetchFailed(f"its answer is larger than the limit of {limit:,} bytes")
    return data
