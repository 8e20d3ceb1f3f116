"""The events of all the owner's calendars, from the cache where that is fresh."""

import hashlib
import logging
import os
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import datetime
from typing import Any

from heedful.config.calendars import Calendar
from heedful.languages import say
from heedful.replies import phrasing
from heedful.replies.skill import Context
from heedful.replies.skills.agenda import sources
from heedful.replies.skills.agenda.entry import Entry
from heedful.replies.skills.stretches import Stretch, age
from heedful.store.memory import CONVERSATION

FRESH_S = 120
_EVENTS, _CHECKS = f"{CONVERSATION}calendars.events", f"{CONVERSATION}calendars.checks"

log = logging.getLogger(__name__)


class Calendars:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._all = {_key(calendar): calendar for calendar in context.settings.calendars}
        self._read, self._checks = (
            {key: value for key, value in context.recall(name, {}).items() if key in self._all}
            for name in (_EVENTS, _CHECKS)
        )

    def stale(self) -> list[str]:
        return [key for key in self._all if not self._is_fresh(key)]

    def refresh(self) -> None:
        """All at once, so that several dead servers cost the time of one."""
        stale, now = self.stale(), self._context.now
        with ThreadPoolExecutor(4, "calendar") as pool:
            states = {key: _state_of_files(self._all[key]) for key in stale}
            jobs = {
                key: pool.submit(sources.read, self._all[key], now.date(), self._read.get(key))
                for key in stale
            }
        for key, job in jobs.items():
            check = self._checks[key] = {
                **self._checks.get(key, {}),
                "tried": now.timestamp(),
                "files": states[key],
            }
            try:
                self._read[key], check["read"] = job.result(), now.timestamp()
            except sources.Unreadable as error:
                log.warning("calendar %d cannot be read: %s", list(self._all).index(key) + 1, error)
        self._context.remember(_EVENTS, self._read)
        self._context.remember(_CHECKS, self._checks)

    def apology(self) -> str:
        failed = [key for key, check in self._checks.items() if check.get("read") != check["tried"]]
        if not failed:
            return ""
        names = [self._all[key].name for key in failed]
        which = say("agenda.named", names=phrasing.listing(names), count=len(names)) if all(names) else ""
        which = which or say(
            "agenda.unnamed" if len(failed) == len(self._all) else "agenda.some", count=len(failed)
        )
        if not all(key in self._read for key in failed):
            return say("agenda.unreadable", calendar=which)
        oldest = min(self._checks[key].get("read", 0) for key in failed)
        return say("agenda.old", calendar=which, age=age(abs(self._context.now.timestamp() - oldest)))

    def is_whole(self) -> bool:
        return self._read.keys() == self._all.keys()

    def covers(self, stretch: Stretch) -> bool:
        first, last = sources.window(self._context.now.date())
        return first <= stretch.start.date() < last

    def events(self, stretch: Stretch) -> list[Entry]:
        # Their dates are in their own zones, which are less than two days from ours.
        first, last = (
            str(datetime.fromordinal(day))
            for day in (stretch.start.toordinal() - 2, stretch.end.toordinal() + 3)
        )
        rows = (
            row for each in self._read.values() for row in each["events"] if row[0] < last and row[1] > first
        )
        return [
            entry for entry in dict.fromkeys(self._entry(*row) for row in rows) if entry.falls_in(stretch)
        ]

    def _entry(self, start: str, end: str, title: str, where: str) -> Entry:
        return Entry(
            self._here(start), self._here(end), title or say("agenda.untitled"), "T" not in start, where
        )

    def _here(self, written: str) -> datetime:
        moment = datetime.fromisoformat(written)
        with suppress(OverflowError):
            moment = moment.astimezone(self._context.now.tzinfo) if moment.tzinfo else moment
        return moment.replace(tzinfo=None)

    def _is_fresh(self, key: str) -> bool:
        check, calendar, now = self._checks.get(key), self._all[key], self._context.now
        if check is None or check["files"] != _state_of_files(calendar):
            return False
        if calendar.file and check.get("read") == check["tried"]:
            return datetime.fromtimestamp(check["tried"], now.tzinfo).date() == now.date()
        return bool(0 <= now.timestamp() - check["tried"] < FRESH_S)


def _key(calendar: Calendar) -> str:
    return _digest([calendar.file, calendar.address, calendar.username])


def _state_of_files(calendar: Calendar) -> str:
    states: list[os.stat_result] = []
    with suppress(OSError):
        states = [path.stat() for path in sources.files_of(calendar)]
    return _digest([(state.st_ctime_ns, state.st_size) for state in states])


def _digest(value: Any) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()[:16]
