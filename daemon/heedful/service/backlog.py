"""Keeps the announcements that still wait, so that a reload, a restart or a crash loses none."""

import json
import logging
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from heedful.conversation.exchange import Announcement
from heedful.errors import HeedfulError
from heedful.service.client import checked_text
from heedful.service.live import Live
from heedful.store.database import create_private

log = logging.getLogger(__name__)

FILE_NAME = "announcements.json"
STALE_S = 12 * 3600


class Backlog:
    """The file exists only while something waits. Without a writable disk, memory serves for a reload."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / FILE_NAME
        self._owed = self._read()  # not yet handed to the speaker that runs now
        self._saved: list[Announcement] | None = None

    def tend(self, live: Live) -> None:
        self._write([*self._owed, *_waiting(live)])
        with suppress(HeedfulError):  # the queue is full; the rest go next time
            while self._owed:
                if (owed := self._owed[0]).language:
                    live.announce(owed)  # which takes a language that has since been given up
                else:
                    live.say(owed.text)
                del self._owed[0]

    def take_back(self, live: Live) -> None:
        """Call it before `live` closes, which empties its queue."""
        self._owed += _waiting(live)
        self._write([*self._owed])

    def _read(self) -> list[Announcement]:
        try:
            texts = list(map(_loaded, json.loads(self._path.read_bytes())))
            if time.time() - self._path.stat().st_mtime < STALE_S:
                return texts
            log.warning("dropping %d announcements from over %d hours ago", len(texts), STALE_S // 3600)
        except FileNotFoundError:
            pass
        except (OSError, ValueError, TypeError, AttributeError, HeedfulError):
            log.warning("%s cannot be read, so the announcements in it are lost", self._path)
        return []

    def _write(self, texts: list[Announcement]) -> None:
        if texts == self._saved:
            return
        with suppress(OSError):  # the store reports such a disk; this is tried again
            if texts:
                create_private(draft := self._path.with_suffix(".new"))
                draft.write_text(json.dumps(list(map(_stored, texts))))
                draft.replace(self._path)
            else:
                self._path.unlink(missing_ok=True)
            self._saved = texts


def _stored(announcement: Announcement) -> str | list[str]:
    return [announcement.text, announcement.language] if announcement.language else announcement.text


def _loaded(stored: Any) -> Announcement:
    text, language = (stored, "") if isinstance(stored, str) else stored
    return Announcement(checked_text(text), language=str(language))


def _waiting(live: Live) -> list[Announcement]:
    """Those with an id come from the store, which will give them again."""
    waiting = live.speaker.state.announcements
    return [Announcement(each.text, language=each.language) for each in waiting if not each.id]
