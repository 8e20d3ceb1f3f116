"""Alarms and reminders as a form edits them. One that is switched off waits outside the schedule."""

from dataclasses import asdict, replace
from datetime import date, datetime, time, timedelta
from typing import Any

from heedful.clock import Clock
from heedful.errors import HeedfulError
from heedful.languages.repeats import following
from heedful.service.commands import field_of
from heedful.store.schedule import MAX_SCHEDULED, Appointment, Countdown, Scheduled
from heedful.store.store import Store

MAX_LABEL_CHARS = 200
MAX_TIMER_S = 86_400
_OFF = "alarms.off"


class Alarms:
    def __init__(self, store: Store, clock: Clock) -> None:
        self._store = store
        self._clock = clock

    def switched_off(self) -> list[Scheduled]:
        return [Scheduled.from_json(fields) for fields in self._store.memory.get(_OFF, [])]

    def add_timer(self, fields: dict[str, Any]) -> int:
        if not 1 <= (seconds := field_of(fields, "duration_s", int)) <= MAX_TIMER_S:
            raise HeedfulError("a timer runs for between a second and 24 hours")
        return self._put(Scheduled("timer", _label(fields, "name"), Countdown.start(self._clock, seconds)))

    def pause_timer(self, entry_id: int, paused: bool) -> None:
        with self._store.database.transaction():
            entry = self._find(entry_id)
            if entry.kind != "timer" or not isinstance(entry.timing, Countdown):
                raise HeedfulError("only a timer can be paused")
            left_s = max(0.0, entry.timing.left_s(self._clock))
            timing = Countdown.start(self._clock, entry.timing.length_s, left_s)
            timing = replace(timing, added_s=entry.timing.added_s)
            self._store.schedule.put(
                replace(entry, timing=replace(timing, paused_left_s=left_s if paused else None))
            )

    def add(self, fields: dict[str, Any]) -> int:
        kind = fields.get("kind", "alarm")
        if kind not in ("alarm", "reminder"):
            raise HeedfulError("the kind is alarm or reminder")
        return self._put(Scheduled(kind, _label(fields, "label"), self._timing(fields, None)))

    def change(self, entry_id: int, fields: dict[str, Any]) -> None:
        with self._store.database.transaction():
            entry = self._find(entry_id)
            if entry.kind == "timer":
                raise HeedfulError("that is a timer")
            was_on = entry not in self.switched_off()
            on = field_of(fields, "on", bool, was_on or "time" in fields)
            if "label" in fields:
                entry = replace(entry, label=_label(fields, "label"))
            if "time" in fields:
                entry = replace(entry, timing=self._timing(fields, entry))
            elif on != was_on:
                entry = replace(entry, timing=self._next(self._on_the_wall(entry)))
            self.remove(entry_id)
            if on:
                self._put(entry)
            else:
                self._store.memory.put(_OFF, [*map(asdict, self.switched_off()), asdict(entry)])

    def remove(self, entry_id: int) -> None:
        with self._store.database.transaction():
            self._store.schedule.remove(entry_id)
            self._store.memory.put(_OFF, [asdict(off) for off in self.switched_off() if off.id != entry_id])

    def _find(self, entry_id: int) -> Scheduled:
        for entry in (*self._store.schedule.all(), *self.switched_off()):
            if entry.id == entry_id:
                return entry
        raise HeedfulError("that has rung or been cancelled meanwhile")

    def _put(self, entry: Scheduled) -> int:
        if entry.kind == "reminder" and not entry.label:
            raise HeedfulError("say what the reminder is for")
        if len(self._store.schedule.all()) + len(self.switched_off()) >= MAX_SCHEDULED:
            raise HeedfulError(f"there is room for {MAX_SCHEDULED} timers, alarms and reminders; delete some")
        return self._store.schedule.put(entry)

    def _timing(self, fields: dict[str, Any], old: Scheduled | None) -> Appointment:
        """With neither `weekdays` nor `date`, an old one keeps the way that it repeats."""
        now, weekdays = self._now(), field_of(fields, "weekdays", list, [])
        try:
            at = time.fromisoformat(field_of(fields, "time", str)).replace(microsecond=0, tzinfo=None)
            day = date.fromisoformat(field_of(fields, "date", str, "") or now.date().isoformat())
        except ValueError:
            raise HeedfulError("write the time as 07:30, and a date as 2031-12-24") from None
        if not all(type(weekday) is int and 0 <= weekday <= 6 for weekday in weekdays):
            raise HeedfulError("weekdays are numbers from 0, for Monday, to 6")
        if old and "weekdays" not in fields and "date" not in fields:
            timing = self._on_the_wall(old)
            if timing.repeats:
                local = datetime.combine(datetime.fromisoformat(timing.local), at)
                return self._next(replace(timing, local=local.isoformat(), first="", provisional=None))
        local = datetime.combine(now.date() if weekdays else day, at)
        if fields.get("date") and not weekdays and not now < local < now + timedelta(days=3660):
            raise HeedfulError("that time has passed" if local <= now else "that is over ten years away")
        return self._next(Appointment(local.isoformat(), tuple(sorted(set(weekdays)))))

    def _next(self, timing: Appointment) -> Appointment:
        """One that does not repeat, and is past, moves to when the clock next shows its time."""
        now, local = self._now(), datetime.fromisoformat(timing.local)
        if timing.repeats:
            if not (coming := following(timing, now)):
                raise HeedfulError("its last day has passed")
            local = coming
        elif local <= now:
            local = datetime.combine(now.date() + timedelta(days=local.time() <= now.time()), local.time())
        return replace(timing, local=local.isoformat())

    def _on_the_wall(self, entry: Scheduled) -> Appointment:
        if isinstance(entry.timing, Appointment):
            return entry.timing
        return Appointment(entry.due(self._clock).replace(tzinfo=None).isoformat())

    def _now(self) -> datetime:
        return self._clock.now().replace(tzinfo=None)


def _label(fields: dict[str, Any], key: str) -> str:
    label = " ".join(field_of(fields, key, str, "").split())
    if len(label) > MAX_LABEL_CHARS:
        raise HeedfulError(f"the {key} is longer than the limit of {MAX_LABEL_CHARS} characters")
    return label
