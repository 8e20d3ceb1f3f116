"""Timers, alarms and reminders."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from datetime import datetime
from typing import TYPE_CHECKING, Any, Literal

from heedful.clock import Clock
from heedful.store.language import language_in_use

if TYPE_CHECKING:
    from heedful.store.database import Database

Kind = Literal["timer", "alarm", "reminder"]
MAX_SCHEDULED = 100


@dataclass(frozen=True)
class Countdown:
    """Runs on the monotonic clock, which no jump touches. The wall time serves after a reboot."""

    length_s: float
    boot_id: str
    ends_monotonic: float
    ends_at: float
    paused_left_s: float | None = None
    added_s: float = 0.0  # since it was started; the length stays its name

    @staticmethod
    def start(clock: Clock, length_s: float, left_s: float | None = None) -> "Countdown":
        left_s = length_s if left_s is None else left_s
        return Countdown(
            length_s, clock.boot_id(), clock.monotonic() + left_s, clock.now().timestamp() + left_s
        )

    def left_s(self, clock: Clock) -> float:
        if self.paused_left_s is not None:
            return self.paused_left_s
        if self.boot_id == clock.boot_id():
            return self.ends_monotonic - clock.monotonic()
        return self.ends_at - clock.now().timestamp()


@dataclass(frozen=True)
class Appointment:
    """A time on the wall clock. It has no zone, so 07:00 stays 07:00 whatever the offset becomes."""

    local: str  # the next time, in ISO form
    weekdays: tuple[int, ...] = ()  # it repeats on these; Monday is 0
    month_day: int | None = None  # or on this day of each month; -1 is the last
    last: str = ""  # the occurrence that rang last, which a clock set back must not ring again
    # Set while the clock was unsynchronised: what was asked for and when, to work it out again.
    provisional: Mapping[str, Any] | None = None
    gap: int = 1  # only every so many weeks or months, counted from `local`
    nth: int | None = None  # only on this one of a month's weekdays; -1 is the last
    step_minutes: int | None = None  # it repeats at this interval instead, on `weekdays` if there are any
    first: str = ""  # the start, if one was named
    window: tuple[int, ...] = ()  # the first and last minute of each day on which an interval rings
    until: str = ""  # nothing rings after this moment
    skipped: tuple[str, ...] = ()  # the dates that are left out

    @property
    def repeats(self) -> bool:
        return bool(self.weekdays or self.month_day or self.step_minutes)

    def left_s(self, clock: Clock) -> float:
        now = clock.now()
        # With `fold`, a time in a repeated hour is its second coming once the first is over.
        due = datetime.fromisoformat(self.local).replace(tzinfo=now.tzinfo, fold=now.fold)
        return due.timestamp() - now.timestamp()


@dataclass(frozen=True)
class Scheduled:
    kind: Kind
    label: str
    timing: Countdown | Appointment
    id: int | None = None
    # In which it was set, and rings. It is stored in the timing's JSON; older rows have none.
    language: str = field(default="", compare=False)

    @property
    def paused(self) -> bool:
        return isinstance(self.timing, Countdown) and self.timing.paused_left_s is not None

    def due(self, clock: Clock) -> datetime:
        now = clock.now()
        return datetime.fromtimestamp(round(now.timestamp() + self.timing.left_s(clock)), now.tzinfo)

    @staticmethod
    def from_json(fields: Mapping[str, Any]) -> "Scheduled":
        timing = dict(fields["timing"])
        fields = {"language": timing.pop("language", ""), **fields}
        if "local" in timing:
            timing = {k: tuple(value) if isinstance(value, list) else value for k, value in timing.items()}
            return Scheduled(**{**fields, "timing": Appointment(**timing)})
        return Scheduled(**{**fields, "timing": Countdown(**timing)})


class Schedule:
    def __init__(self, database: "Database", clock: Clock) -> None:
        self._database = database
        self._clock = clock

    def all(self, kind: Kind | None = None) -> list[Scheduled]:
        """Soonest first."""
        found = [
            Scheduled.from_json({"id": row_id, "kind": its, "label": label, "timing": json.loads(timing)})
            for row_id, its, label, timing, _ in self._database.sound_rows("schedule")
            if kind in (None, its)
        ]
        return sorted(found, key=lambda entry: (entry.paused, entry.timing.left_s(self._clock)))

    def get(self, entry_id: int) -> Scheduled | None:
        return next((entry for entry in self.all() if entry.id == entry_id), None)

    def put(self, entry: Scheduled) -> int:
        """One that is changed keeps its language, which is that of its label."""
        before = self.get(entry.id) if entry.id else None
        language = before.language if before else entry.language or language_in_use()
        timing = json.dumps({**asdict(entry.timing), **({"language": language} if language else {})})
        return self._database.insert(
            "REPLACE INTO schedule VALUES (?, ?, ?, ?)", entry.id, entry.kind, entry.label, timing
        )

    def remove(self, entry_id: int | None) -> None:
        self._database.write("DELETE FROM schedule WHERE id = ?", entry_id)
