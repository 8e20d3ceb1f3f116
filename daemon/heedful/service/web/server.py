"""Puts the page, the API and the guard behind one port."""

import logging
import socket
import ssl
from contextlib import suppress
from functools import partial
from pathlib import Path

from aiohttp import web

from heedful.config.reach import WebSettings
from heedful.config.settings import Settings
from heedful.errors import ConfigError
from heedful.service.commands import Commands
from heedful.service.control import MAX_REQUEST_BYTES
from heedful.service.doorway import STRANGER_S, Doorway
from heedful.service.everyday import Reconfigure
from heedful.service.live import Live
from heedful.service.web.address import page_url
from heedful.service.web.api import Api
from heedful.service.web.errands import Errands
from heedful.service.web.feed import Feed
from heedful.service.web.guard import Guard, add_headers
from heedful.service.web.pairing import Pairing
from heedful.service.web.view import View
from heedful.store.phones import Phones
from heedful.system_clock import SystemClock

log = logging.getLogger(__name__)

MAX_CONNECTIONS = 64
MAX_CONNECTIONS_A_HOST = 16
_STATIC = Path(__file__).with_name("static")
_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
_BUSY = (
    b"HTTP/1.1 503 Service Unavailable\r\nRetry-After: 10\r\nConnection: close\r\n\r\nToo many connections.\n"
)
# The library logs a traceback for each malformed request. The guard logs the faults that are ours.
_UNLOGGED = logging.Logger("unlogged", logging.CRITICAL)


class WebServer:
    def __init__(self, live: Live, commands: Commands, settings: Settings, reconfigure: Reconfigure) -> None:
        self._tls = server_tls(settings.web)
        self._doorway = doorway = Doorway(
            "web", settings.web.address(), MAX_CONNECTIONS, MAX_CONNECTIONS_A_HOST
        )
        clock = SystemClock()
        phones = Phones(live.store, clock)
        view = View(live, settings, phones, clock)
        self._feed = Feed(live, view, doorway)
        app = web.Application(
            middlewares=[Guard(settings.web, phones, doorway).check], client_max_size=MAX_REQUEST_BYTES
        )
        app.on_response_prepare.append(add_headers)
        app.add_routes(Pairing(live, phones, settings).routes())
        app.add_routes(Api(live, commands, settings, view, reconfigure, clock).routes())
        app.add_routes([*Errands(commands.config).routes(), web.get("/api/events", self._feed.stream)])
        for file in _STATIC.iterdir():
            if file.suffix in _TYPES:
                path = "/" if file.name == "index.html" else f"/{file.name}"
                app.router.add_get(path, partial(_static, file.read_bytes(), _TYPES[file.suffix]))
        self._runner = doorway.run(_start(app))
        doorway.open(self._serve, b"" if self._tls else _BUSY)
        log.info("the page is at %s", page_url(settings.web))

    def close(self) -> None:
        self._doorway.soon(self._feed.close)
        self._doorway.close(self._runner.cleanup())

    async def _serve(self, client: socket.socket) -> None:
        if not (server := self._runner.server):  # a page came straight back during a reload
            client.close()
            return
        with suppress(OSError):  # a failed handshake, which closes the socket
            await self._doorway.loop.connect_accepted_socket(server, client, ssl=self._tls)


async def _start(app: web.Application) -> web.AppRunner:
    runner = web.AppRunner(
        app,
        access_log=None,
        logger=_UNLOGGED,
        keepalive_timeout=STRANGER_S,
        shutdown_timeout=1.0,
        auto_decompress=False,
        lingering_time=0,
    )
    await runner.setup()
    return runner


async def _static(body: bytes, kind: str, request: web.Request) -> web.Response:
    return web.Response(body=body, content_type=kind, charset="utf-8")


def server_tls(settings: WebSettings) -> ssl.SSLContext | None:
    if not settings.certificate_file:
        return None
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    try:
        context.load_cert_chain(settings.certificate_file, settings.key_file, password="")
    except OSError as error:
        raise ConfigError(
            "web.certificate_file and web.key_file must be a readable PEM certificate and its key, "
            f"with no password ({error.strerror})"
        ) from error
    return context
