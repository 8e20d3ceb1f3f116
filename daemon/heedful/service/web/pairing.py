"""How a phone gets its token, and loses it."""

import asyncio
import time
from collections import deque

from aiohttp import web

from heedful.config.settings import Settings
from heedful.conversation.exchange import Request
from heedful.languages import in_force, say
from heedful.service.commands import field_of
from heedful.service.live import Live
from heedful.service.web.guard import COOKIE, read_body, refusal
from heedful.store.phones import MAX_TRIES, Offer, Phones

BUTTON_S = 120.0
BUTTON_CODES_AN_HOUR = 5  # or a stranger on the network could take the button over by asking and asking
_COOKIE_S = 400 * 86_400  # the most that browsers allow


class Pairing:
    def __init__(self, live: Live, phones: Phones, settings: Settings) -> None:
        self._live = live
        self._phones = phones
        self._settings = settings
        self._asked_until = 0.0
        self._spoken_at: deque[float] = deque(maxlen=BUTTON_CODES_AN_HOUR)
        live.claims_press = self._take_press

    def routes(self) -> list[web.RouteDef]:
        return [
            web.post("/api/pair/ask", self._ask),
            web.post("/api/pair", self._pair),
            web.delete("/api/phones/{id}", self._remove),
        ]

    async def _ask(self, request: web.Request) -> web.Response:
        """It makes no sound: only somebody in the room can have the code spoken."""
        now = time.monotonic()
        button = len(self._spoken_at) < BUTTON_CODES_AN_HOUR or now - self._spoken_at[0] > 3600
        self._asked_until = now + BUTTON_S if button else 0.0
        return web.json_response({"button_s": BUTTON_S if button else 0})

    def _take_press(self) -> bool:
        now = time.monotonic()
        if now >= self._asked_until or self._live.status().phase not in ("idle", "muted"):
            return False
        self._asked_until = 0.0
        self._spoken_at.append(now)
        with in_force(self._settings.language):
            self._live.put(Request(say("phone.request"), "text"))
        return True

    async def _pair(self, request: web.Request) -> web.Response:
        body = await read_body(request)
        kind: Offer = "link" if "link" in body else "code"
        secret = field_of(body, kind, str)
        if kind == "code":
            secret = "".join(str(int(digit)) for digit in secret if digit.isdecimal())  # also １２３
        paired = await asyncio.to_thread(self._phones.pair, kind, secret, field_of(body, "name", str, ""))
        if paired is None and kind == "link":
            return refusal(403, "that link is used or too old; run `heedful pair` for another")
        if paired is None:
            return refusal(403, f"that code is wrong or too old; after {MAX_TRIES} tries, ask for a new one")
        phone, token = paired
        self._asked_until = 0.0
        response = web.json_response({"id": phone.id, "token": token})
        response.set_cookie(
            COOKIE, token, max_age=_COOKIE_S, httponly=True, samesite="Strict", secure=request.secure or None
        )
        return response

    async def _remove(self, request: web.Request) -> web.Response:
        if not await asyncio.to_thread(self._phones.remove, request.match_info["id"]):
            return refusal(404, "there is no such phone")
        return web.json_response({})
