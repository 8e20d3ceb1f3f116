"""What every request must pass: the right host, the right origin, a paired phone, and a sane rate."""

import asyncio
import logging
import time
from typing import Any

from aiohttp import web
from aiohttp.typedefs import Handler

from heedful.config.reach import WebSettings
from heedful.errors import HeedfulError
from heedful.service.doorway import STRANGER_S, Doorway
from heedful.service.web.address import answers_to
from heedful.store.errors import StoreError
from heedful.store.phones import Phone, Phones
from heedful.unicode import read_json

log = logging.getLogger(__name__)

PHONE = web.RequestKey("phone", Phone)
COOKIE = "heedful"
REQUESTS_A_SECOND = 20
_BURST = 60
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
}


def refusal(status: int, why: str) -> web.Response:
    response = web.json_response({"error": why}, status=status)
    response.force_close()
    return response


async def add_headers(request: web.Request, response: web.StreamResponse) -> None:
    for name, value in _HEADERS.items():
        response.headers.setdefault(name, value)
    response.headers["Server"] = "heedful"


async def read_body(request: web.Request) -> dict[str, Any]:
    try:
        body = read_json(await asyncio.wait_for(request.read(), STRANGER_S))
    except (ValueError, RecursionError, OSError, web.RequestPayloadError):
        body = None
    if not isinstance(body, dict):
        raise HeedfulError("send one JSON object")
    return body


class Guard:
    def __init__(self, settings: WebSettings, phones: Phones, doorway: Doorway) -> None:
        self._settings = settings
        self._phones = phones
        self._doorway = doorway
        self._booked_until: dict[str, float] = {}  # by phone: when its requests so far are paid off

    @web.middleware
    async def check(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        try:
            response = self._foreign(request) or await self._unpaired(request) or await handler(request)
        except web.HTTPRequestEntityTooLarge:
            return refusal(413, f"the request is longer than the limit of {request.client_max_size:,} bytes")
        except web.HTTPException as error:
            return refusal(error.status, error.reason)
        except StoreError as error:
            return refusal(503, f"that can't be done now, because {error.cause}")
        except HeedfulError as error:
            return refusal(400, str(error))
        except Exception:
            log.exception("a request to the page failed")
            return refusal(500, "that failed; see the speaker's log")
        if PHONE not in request:
            response.force_close()  # so a stranger's requests come no faster than connections are accepted
        return response

    def _foreign(self, request: web.Request) -> web.Response | None:
        try:
            host = request.url.host or ""
        except ValueError:
            host = ""
        if not answers_to(self._settings, host):
            return refusal(421, "the speaker does not answer to this name; its owner can add it to web.names")
        if not request.path.startswith("/api/"):
            return None
        origin = request.headers.get("Origin")
        same_site = request.headers.get("Sec-Fetch-Site", "none") in ("same-origin", "none")
        if not same_site or (origin and origin.partition("://")[2].lower() != request.host.lower()):
            return refusal(403, "requests from other sites are refused")
        # No form can send this type, and no other site's script may without asking first.
        if request.method == "POST" and request.content_type != "application/json":
            return refusal(415, "send JSON, with Content-Type: application/json")
        return None

    async def _unpaired(self, request: web.Request) -> web.Response | None:
        if not request.path.startswith("/api/") or request.path in ("/api/pair", "/api/pair/ask"):
            return None
        token = request.headers.get("Authorization", "").removeprefix("Bearer ") or request.cookies.get(
            COOKIE
        )
        phone = await asyncio.to_thread(self._phones.find, token) if token else None
        if phone is None:
            return refusal(401, "this phone is not paired")
        now = time.monotonic()
        booked_until = max(now, self._booked_until.get(phone.id, 0.0)) + 1 / REQUESTS_A_SECOND
        if booked_until - now > _BURST / REQUESTS_A_SECOND:
            return refusal(429, f"more than {REQUESTS_A_SECOND} requests a second; slow down")
        self._booked_until[phone.id] = booked_until
        request[PHONE] = phone
        if request.transport:
            self._doorway.vouch_for(request.transport.get_extra_info("socket").fileno())
        return None
