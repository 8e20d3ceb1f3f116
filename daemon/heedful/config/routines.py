"""`[[routines]]`."""

from dataclasses import dataclass
from datetime import time
from typing import Any

from heedful.config.hearing import language_code
from heedful.config.skills import QuietHours
from heedful.config.tables import Invalid

MAX_REQUESTS = 12
_DAYS = {
    **{name: (day,) for day, name in enumerate(("mon", "tue", "wed", "thu", "fri", "sat", "sun"))},
    "weekdays": (0, 1, 2, 3, 4),
    "weekends": (5, 6),
}


@dataclass(frozen=True)
class Routine:
    requests: tuple[str, ...]
    phrases: tuple[str, ...] = ()
    at: Any = None  # "07:30"
    after_alarm: bool = False
    days: tuple[str, ...] = ()  # limits `at` and `after_alarm`
    say: str = ""
    language: str = ""  # of its phrases and requests; empty for the main one

    def __post_init__(self) -> None:
        object.__setattr__(self, "language", language_code(self.language))
        if len(self.requests) > MAX_REQUESTS or not all(map(str.strip, self.requests)):
            raise Invalid("requests", f"takes at most {MAX_REQUESTS} requests, and no empty one")
        if not (self.phrases or self.at is not None or self.after_alarm) or not all(
            map(str.strip, self.phrases)
        ):
            raise Invalid(
                "phrases", "needs a phrase that is not empty, unless `at` or `after_alarm` starts it"
            )
        if not all(_days(name) for name in self.days):
            raise Invalid("days", 'takes days such as "monday", or "weekdays" or "weekends"')
        if self.at is not None:
            try:
                object.__setattr__(self, "at", QuietHours(self.at, time()).start)
            except Invalid:
                raise Invalid("at", 'needs a 24-hour time in quotes, such as "07:30"') from None

    def runs_on(self, weekday: int) -> bool:
        return not self.days or any(weekday in _days(name) for name in self.days)


def _days(name: str) -> tuple[int, ...]:
    name = name.strip().casefold()
    return _DAYS.get(name) or _DAYS.get(f"{name}s") or _DAYS.get(name[:3], ())
