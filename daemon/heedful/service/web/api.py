"""What a paired phone can do. docs/phone.md lists the routes."""

import asyncio
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from typing import Any
from unicodedata import normalize

from aiohttp import web

from heedful.clock import Clock
from heedful.config.settings import Settings
from heedful.errors import HeedfulError
from heedful.replies.skill import Context
from heedful.replies.skills.habits import forget_quiet_hours, quiet_hours
from heedful.service import everyday
from heedful.service.client import checked_text
from heedful.service.commands import Commands, field_of
from heedful.service.list_names import MAX_LIST_NAME_CHARS, list_called
from heedful.service.live import Live
from heedful.service.web.alarms import Alarms
from heedful.service.web.guard import PHONE, read_body, refusal
from heedful.service.web.view import View
from heedful.store.errors import StoreError
from heedful.store.lists import MAX_ITEMS, MAX_LISTS

SHARED_COMMANDS = ("status", "say", "ask", "decide", "stop", "mute", "volume", "media")
MAX_WAITING_COMMANDS = 8
MAX_ITEM_CHARS = 500
_ID = r"{id:\d{1,15}}"

Body = dict[str, Any]


class Api:
    def __init__(
        self,
        live: Live,
        commands: Commands,
        settings: Settings,
        view: View,
        reconfigure: everyday.Reconfigure,
        clock: Clock,
    ) -> None:
        self._live = live
        self._store = live.store
        self._commands = commands
        self._settings = settings
        self._view = view
        self._reconfigure = reconfigure
        self._context = Context(live.store, clock, settings, ())
        self._alarms = Alarms(live.store, clock)
        # A reply can take minutes, and must not use up the threads that read the store.
        self._askers = ThreadPoolExecutor(MAX_WAITING_COMMANDS, "web")
        self._asking = 0
        self._last_typed: dict[str, str] = {}  # by channel: the language

    def routes(self) -> list[web.RouteDef]:
        alarms = self._alarms
        return [
            web.post("/api/command", self._command),
            web.patch("/api/settings", self._change_settings),
            _route("GET", "/api/settings", self._form),
            _route("GET", "/api/state", lambda _: {**self._view.stored(), **self._view.passing()}),
            _route("POST", "/api/announce", self._announce),
            _route("POST", "/api/items", self._add_item),
            _route(
                "DELETE",
                f"/api/items/{_ID}",
                lambda body: {"batch": self._store.lists.bin_items([body["id"]])},
            ),
            _route("POST", f"/api/bin/{_ID}/restore", self._restore),
            _route("POST", "/api/timers", lambda body: {"id": alarms.add_timer(body)}),
            _route(
                "PATCH",
                f"/api/timers/{_ID}",
                lambda body: alarms.pause_timer(body["id"], field_of(body, "paused", bool)),
            ),
            _route("DELETE", f"/api/timers/{_ID}", lambda body: alarms.remove(body["id"])),
            _route("POST", "/api/alarms", lambda body: {"id": alarms.add(body)}),
            _route("PATCH", f"/api/alarms/{_ID}", lambda body: alarms.change(body["id"], body)),
            _route("DELETE", f"/api/alarms/{_ID}", lambda body: alarms.remove(body["id"])),
        ]

    async def _command(self, request: web.Request) -> web.Response:
        body = await read_body(request)
        if body.get("command") not in SHARED_COMMANDS:
            raise HeedfulError(f"the command must be one of {', '.join(SHARED_COMMANDS)}")
        slow = body["command"] in ("ask", "decide")
        if slow and self._asking >= MAX_WAITING_COMMANDS:
            return refusal(429, f"{MAX_WAITING_COMMANDS} requests are waiting already; try again")
        self._asking += slow
        try:
            result = await asyncio.get_running_loop().run_in_executor(
                self._askers if slow else None, self._answer, body, request[PHONE].channel
            )
        finally:
            self._asking -= slow
        return web.json_response(result)

    def _answer(self, body: Body, channel: str) -> Any:
        """No wake word tells a phone's language, so its letters do. A bare "10" goes on in the last."""
        if body["command"] in ("ask", "say") and not body.get("language"):
            language = self._live.language_typed(checked_text(field_of(body, "text", str)))
            body["language"] = self._last_typed[channel] = language or self._last_typed.get(channel, "")
        return self._commands.answer(body, channel)

    def _form(self, body: Body) -> Body:
        """Quiet hours that were set by voice are the ones in force."""
        return everyday.form(replace(self._settings, quiet_hours=quiet_hours(self._context)))

    async def _change_settings(self, request: web.Request) -> web.Response:
        change = everyday.checked_change(await read_body(request), self._settings)
        if {"quiet_hours.start", "quiet_hours.end"} <= set(change.values):
            change.done.add_done_callback(self._drop_spoken_hours)
        self._reconfigure(change)
        await asyncio.shield(asyncio.wrap_future(change.done))
        return web.json_response({})

    def _drop_spoken_hours(self, done: "Future[None]") -> None:
        """Or clearing them would change nothing, where the configuration has none either."""
        if not done.exception():
            with suppress(StoreError):
                forget_quiet_hours(self._context)

    def _announce(self, body: Body) -> None:
        mqtt = self._settings.mqtt
        if not mqtt.url:
            raise HeedfulError("other speakers are reached through MQTT; set mqtt.url")
        from heedful.broker import announce, widest_group

        announce(mqtt, widest_group(mqtt), checked_text(field_of(body, "text", str)))

    def _add_item(self, body: Body) -> Body:
        lists = self._store.lists
        name = list_called(field_of(body, "list", str), lists.names(), self._settings)
        text = " ".join(normalize("NFC", field_of(body, "text", str)).split())  # as speech is written
        if not 0 < len(name) <= MAX_LIST_NAME_CHARS or not 0 < len(text) <= MAX_ITEM_CHARS:
            raise HeedfulError(
                f"a list's name takes 1 to {MAX_LIST_NAME_CHARS} characters, an item 1 to {MAX_ITEM_CHARS}"
            )
        with self._store.database.transaction():
            items = lists.items(name)
            if same := [item for item in items if item.text.casefold() == text.casefold()]:
                return {"id": same[0].id, "list": name}
            if len(items) >= MAX_ITEMS or (name not in lists.names() and len(lists.names()) >= MAX_LISTS):
                raise HeedfulError(f"there is room for {MAX_LISTS} lists of {MAX_ITEMS} items")
            return {"id": lists.add(name, [text])[0], "list": name}

    def _restore(self, body: Body) -> None:
        with self._store.database.transaction():
            binned = next((each for each in self._store.lists.bin() if each.batch == body["id"]), None)
            if binned is None:
                raise HeedfulError("that is no longer in the bin")
            self._store.lists.restore(binned)


def _route(method: str, path: str, work: Callable[[Body], Body | None]) -> web.RouteDef:
    """`work` gets the body, with the path's `id`. It runs on a thread, as it may wait for the disk."""

    async def handle(request: web.Request) -> web.Response:
        body = await read_body(request) if method in ("POST", "PATCH") else {}
        body |= {name: int(value) for name, value in request.match_info.items()}
        return web.json_response(await asyncio.to_thread(work, body) or {})

    return web.route(method, path, handle)
