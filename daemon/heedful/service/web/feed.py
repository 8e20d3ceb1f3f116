"""Pushes what has changed to the open pages. With none open, it reads nothing and never wakes."""

import asyncio
import json
from contextlib import suppress
from typing import Any

from aiohttp import web

from heedful.service.doorway import Doorway
from heedful.service.live import Live
from heedful.service.web.guard import PHONE
from heedful.service.web.view import View
from heedful.store.errors import StoreError

BEAT_S = 10.0  # it also finds what another process has stored
_GATHER_S = 0.03
_SEND_S = 10.0


class Feed:
    """A slow page has no queue: when it can take more, it gets the newest of each section."""

    def __init__(self, live: Live, view: View, doorway: Doorway) -> None:
        self._view = view
        self._doorway = doorway
        self._pages: set[asyncio.Event] = set()
        self._sections: dict[str, str] = {}
        self._phones: set[str] = set()
        self._changed = asyncio.Event()
        self._store_changed = True
        self._closed = False
        live.subscribe(lambda note: self._nudge())
        live.store.database.listeners.append(self._on_commit)
        if live.jukebox:
            live.jukebox.listeners.append(self._nudge)
        doorway.soon(lambda: doorway.spawn(self._follow()))

    def close(self) -> None:
        self._closed = True
        for page in self._pages:
            page.set()

    async def stream(self, request: web.Request) -> web.StreamResponse:
        phone, page, sent = request[PHONE], asyncio.Event(), dict[str, str]()
        response = web.StreamResponse(headers={"Content-Type": "text/event-stream"})
        response.force_close()
        self._phones.add(phone.id)
        self._pages.add(page)
        self._on_commit()
        try:
            with suppress(OSError):
                await response.prepare(request)
                await response.write(f'data: {{"phone":"{phone.id}"}}\n\n'.encode())
                while await page.wait() and not self._closed and phone.id in self._phones:
                    page.clear()
                    news = [
                        f'"{name}":{text}' for name, text in self._sections.items() if sent.get(name) != text
                    ]
                    sent = dict(self._sections)
                    await asyncio.wait_for(
                        response.write(f"data: {{{','.join(news)}}}\n\n".encode()), _SEND_S
                    )
        finally:
            self._pages.remove(page)
            if request.transport:
                request.transport.abort()
        return response

    def _on_commit(self) -> None:
        self._store_changed = True
        self._nudge()

    def _nudge(self) -> None:
        if self._pages and not self._changed.is_set():
            self._doorway.soon(self._changed.set)

    async def _follow(self) -> None:
        while True:
            try:
                await asyncio.wait_for(self._changed.wait(), BEAT_S if self._pages else None)
            except TimeoutError:
                self._store_changed = True
            await asyncio.sleep(_GATHER_S)
            self._changed.clear()
            sections: dict[str, Any] = {}
            if self._store_changed:
                self._store_changed = False
                with suppress(StoreError):
                    sections = await asyncio.to_thread(self._view.stored)
                    self._phones = {phone["id"] for phone in sections["phones"]}
            sections |= self._view.passing()
            self._sections |= {name: json.dumps(section) for name, section in sections.items()}
            for page in self._pages:
                page.set()
