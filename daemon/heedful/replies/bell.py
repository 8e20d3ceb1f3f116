"""Watches the schedule: rings what is due, reports what was missed, and follows the clock when it jumps."""

import threading
from contextlib import AbstractContextManager, suppress
from dataclasses import replace
from datetime import datetime

from heedful.conversation.exchange import Announcement, RingEnded
from heedful.languages import say
from heedful.languages.repeats import following, next_occurrence
from heedful.languages.when import When
from heedful.replies import phrasing
from heedful.replies.conversing import conversing
from heedful.replies.skill import Context
from heedful.replies.skills.last_ring import note_ring
from heedful.replies.skills.schedule_words import clock_warning, title
from heedful.store.database import StoreError
from heedful.store.schedule import Appointment, Countdown, Scheduled

_LATE_S = 120.0  # later than this, it says that it was missed
_TOO_LATE_TO_RING_S = 300.0
_SOMEONE_IS_ABOUT_S = 3600.0
_DAYTIME_HOURS = range(8, 21)
_JUMP_S = 2.0
_SET_BACK_S = 86_400.0


class Bell:
    """A ring stays on disk until it has ended, so a crash in the middle of one loses nothing."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._clock = context.clock
        self._store = context.store
        self._lock = threading.Lock()  # it is polled on a thread of its own
        self._ringing: dict[str, Scheduled] = {}
        # Each with its notice and whether it rang, until that could be written.
        self._ended: list[tuple[Scheduled, str, bool]] = []

    @property
    def ringing(self) -> bool:
        return bool(self._ringing)

    def poll(self, starting: bool, can_ring: bool = True) -> list[Announcement]:
        with self._lock:
            return self._poll(starting, can_ring)

    def _poll(self, starting: bool, can_ring: bool) -> list[Announcement]:
        due = []
        for stored in self._store.schedule.all():
            if stored in self._ringing.values() or any(stored == ended for ended, *_ in self._ended):
                continue
            entry = self._true_to_the_clock(stored)
            late_s = -entry.timing.left_s(self._clock)
            if late_s < 0 or entry.paused:
                continue
            with self._in_its_language(entry) as language:
                if can_ring and late_s < _TOO_LATE_TO_RING_S:
                    due.append(self._ring(entry, language, missed=starting or late_s > _LATE_S))
                    continue
                self._ended.append((entry, self._missed(entry), False))
                if late_s < _SOMEONE_IS_ABOUT_S or self._clock.now().hour in _DAYTIME_HOURS:
                    due.append(Announcement(self._missed(entry), f"missed-{entry.id}", language=language))
        self._write_ended()
        return due

    def ring_ended(self, ended: RingEnded) -> None:
        with self._lock:
            if entry := self._ringing.pop(ended.id, None):
                note_ring(self._context, entry)
                unnoticed = ended.why == "gave_up" and entry.kind != "timer"
                with self._in_its_language(entry):
                    self._ended.append((entry, self._missed(entry) if unnoticed else "", True))
                self._write_ended()

    def _in_its_language(self, entry: Scheduled) -> AbstractContextManager[str]:
        return conversing(self._context.settings, entry.language)

    def _ring(self, entry: Scheduled, language: str, missed: bool) -> Announcement:
        settings, ring_id = self._context.settings.alarms, f"{entry.kind}-{entry.id}"
        self._ringing[ring_id] = entry
        if missed:
            text = self._missed(entry)
        elif entry.kind == "timer":
            text = say("ring.timer", title=title(entry))
        else:
            warning = clock_warning(self._context) if isinstance(entry.timing, Appointment) else ""
            time = phrasing.clock_time(self._clock.now())
            text = say(f"ring.{entry.kind}", title=title(entry), label=entry.label, time=time)
            text = phrasing.joined(text, warning)
        ring_s = settings.ring_s if entry.kind == "alarm" else settings.timer_ring_s
        return Announcement(text, ring_id, ring_s, settings.minimum_volume, language=language)

    def _missed(self, entry: Scheduled) -> str:
        due = entry.due(self._clock)
        values = {"title": title(entry), "time": phrasing.clock_time(due), "weekday": phrasing.weekday(due)}
        if (self._clock.now().date() - due.date()).days > 6:
            return say("ring.missed_long_ago", **values, date=phrasing.month_and_day(due))
        return say("ring.missed", **values)

    def _write_ended(self) -> None:
        with suppress(StoreError):
            while self._ended:
                entry, notice, rang = self._ended[0]
                with self._store.database.transaction(), self._in_its_language(entry):
                    if notice:
                        self._store.notices.add(notice)
                    if entry.id and self._store.schedule.get(entry.id) == entry:
                        self._move_on(entry, rang)
                del self._ended[0]

    def _move_on(self, entry: Scheduled, rang: bool) -> None:
        if isinstance(entry.timing, Appointment) and entry.timing.repeats:
            rung = replace(entry.timing, last=entry.timing.local) if rang else entry.timing
            if due := following(rung, self._clock.now().replace(tzinfo=None)):
                skipped = tuple(day for day in rung.skipped if day >= self._clock.now().date().isoformat())
                timing = replace(rung, local=due.isoformat(), provisional=None, skipped=skipped)
                self._store.schedule.put(replace(entry, timing=timing))
                return
        self._store.schedule.remove(entry.id)

    def _true_to_the_clock(self, entry: Scheduled) -> Scheduled:
        timing = (
            self._countdown(entry.timing)
            if isinstance(entry.timing, Countdown)
            else self._appointment(entry.timing)
        )
        if timing != entry.timing:
            with suppress(StoreError), self._store.database.transaction():
                if entry.id and self._store.schedule.get(entry.id) == entry:  # not cancelled meanwhile
                    self._store.schedule.put(replace(entry, timing=timing))
                    return replace(entry, timing=timing)
        return entry

    def _countdown(self, timing: Countdown) -> Countdown:
        left_s = timing.left_s(self._clock)
        if timing.paused_left_s is not None:
            return timing
        if timing.boot_id == self._clock.boot_id():
            adrift = abs(self._clock.now().timestamp() + left_s - timing.ends_at) > _JUMP_S
        else:  # until the wall clock is right, nobody knows how long the power was off
            adrift = left_s > 0 and self._clock.synchronised()
        return (
            replace(Countdown.start(self._clock, timing.length_s, left_s), added_s=timing.added_s)
            if adrift
            else timing
        )

    def _appointment(self, timing: Appointment) -> Appointment:
        now = self._clock.now()
        if (asked := timing.provisional) and self._clock.synchronised():
            if asked["boot_id"] == self._clock.boot_id():
                ago_s = self._clock.monotonic() - asked["monotonic"]
                truly_set = datetime.fromtimestamp(now.timestamp() - ago_s, now.tzinfo)
                timing = When(**asked["when"]).appointment(truly_set, asked["lean"]) or timing
            return replace(timing, provisional=None)
        if timing.repeats and self._clock.synchronised() and timing.left_s(self._clock) > _SET_BACK_S:
            sooner = next_occurrence(timing, now.replace(tzinfo=None)).isoformat()
            return replace(timing, local=min(timing.local, sooner))  # the clock was set back
        return timing
