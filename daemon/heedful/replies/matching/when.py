"""A time as it was said, and the moment that it means."""

from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta
from typing import Any, Literal

from heedful.replies.matching.repeats import is_placed
from heedful.store.schedule import Appointment

Lean = Literal["soonest", "waking", "morning"]
"""How to take "seven" with no AM or PM. `waking` is `soonest` unless a day is named."""

EVERY_DAY = tuple(range(7))
_DAY_FIELDS = ("days_ahead", "weekday", "next_week", "month", "day", "year", "weekdays", "nth")
_STEP_MINUTES = {"minute": 1, "day": 1440}
_USUAL_HOURS = {"morning": 9, "afternoon": 15, "evening": 18, "night": 20}


@dataclass(frozen=True)
class When:
    """None stands for whatever was not said."""

    after_s: float | None = None
    hour: int | None = None
    minute: int | None = None  # below zero for "ten to"
    full_hour: bool | None = None  # on the 24-hour clock
    period: str | None = None  # am, pm, or a part of the day
    days_ahead: int | None = None
    weekday: int | None = None
    next_week: bool | None = None
    month: int | None = None
    day: int | None = None  # -1 is the month's last
    nth: int | None = None  # which of the month's weekdays; -1 is the last
    year: int | None = None
    weekdays: tuple[int, ...] | None = None  # repeats on these
    every: str | None = None  # minute, day, week, month or year
    gap: int | None = None  # how many of those lie between two times, if not one

    def said(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if value is not None}

    @property
    def names_day(self) -> bool:
        return any(getattr(self, name) is not None for name in _DAY_FIELDS)

    @property
    def step_minutes(self) -> int | None:
        return _STEP_MINUTES[self.every] * (self.gap or 1) if self.every in _STEP_MINUTES else None

    def amended(self, new: "When") -> "When":
        """What `new` says replaces its like, and the rest stays: "I meant tomorrow" keeps the hour."""
        if new.after_s is not None or self.after_s is not None:
            return new
        kept = replace(self, **dict.fromkeys(_DAY_FIELDS)) if new.names_day else self
        if new.every or new.weekdays:
            kept = replace(kept, every=None, gap=None)
        if new.hour is not None:
            kept = replace(kept, full_hour=None, period=None if new.full_hour else kept.period)
        elif new.period and kept.hour is not None:
            kept = replace(kept, full_hour=None, hour=kept.hour % 12 or 12)
        return replace(kept, **new.said())

    def with_usual_hour(self) -> "When":
        if self.hour is None and self.period in _USUAL_HOURS:
            return replace(self, hour=_USUAL_HOURS[self.period], minute=0, full_hour=True)
        return self

    def times(self, lean: Lean = "soonest") -> list[time]:
        """The times of day that it may mean."""
        return [time(*divmod((hour * 60 + (self.minute or 0)) % 1440, 60)) for hour in self._hours(lean)]

    def days(self, today: date) -> list[date]:
        """The dates that it may mean, in order."""
        if self.days_ahead is not None:
            return [today + timedelta(self.days_ahead)]
        if self.nth or self.day == -1:
            days = (today + timedelta(ahead) for ahead in range(400))
            named = self.weekdays or (EVERY_DAY if self.weekday is None else (self.weekday,))
            placed = (day for day in days if day.weekday() in named and is_placed(day, self.day, self.nth))
            return [day for day in placed if self.month in (None, day.month)][:3]
        if self.day is not None:
            years = [self.year] if self.year else range(today.year, today.year + 9)
            months = [self.month] if self.month else range(1, 13)
            dates = [day for year in years for month in months if (day := _date(year, month, self.day))]
            return [day for day in dates if self.year or day >= today][:3]
        coming = [today + timedelta(ahead) for ahead in range(1 if self.next_week else 0, 8)]
        if self.weekday is None and self.next_week:
            return [today + timedelta(7)]
        wanted = self.weekdays or (EVERY_DAY if self.weekday is None else (self.weekday,))
        return [day for day in coming if day.weekday() in wanted]

    def appointment(self, now: datetime, lean: Lean) -> Appointment | None:
        """None if no time was said, the moment has passed, or there is no such date."""
        wall = now.replace(tzinfo=None)
        if self.hour is None:
            return self._from_now(wall) if self.every == "minute" else None
        moments = [datetime.combine(day, at) for day in self.days(now.date()) for at in self.times(lean)]
        if self.days_ahead == 0 and self.period in ("night", "evening") and moments[0].hour < 5:
            moments.append(moments[0] + timedelta(1))  # "one o'clock tonight"
        if self.days_ahead == 1 and wall.hour < 4 and lean != "soonest" and 4 <= moments[0].hour < 12:
            moments.append(moments[0] - timedelta(1))  # at 1 AM, "tomorrow" begins after sleep
        first = min((moment for moment in moments if moment > wall), default=None)
        return self._starting(first) if first else None

    def _from_now(self, wall: datetime) -> Appointment | None:
        step, days = timedelta(minutes=self.step_minutes or 1), self.weekdays or EVERY_DAY
        moments = (wall.replace(microsecond=0) + step * number for number in range(1, 10_081))
        first = next((moment for moment in moments if moment.weekday() in days), None)
        return self._starting(first) if first else None

    def _starting(self, first: datetime) -> Appointment:
        timing = Appointment(first.isoformat(), tuple(self.weekdays or ()))
        gap = (self.gap or 1) * (12 if self.every == "year" else 1)
        if self.step_minutes:
            timing = replace(timing, step_minutes=self.step_minutes)
        elif self.nth and (self.every or self.weekdays):
            timing = replace(timing, weekdays=(first.weekday(),), nth=self.nth, gap=gap)
        elif self.every == "week":
            timing = replace(timing, weekdays=timing.weekdays or (first.weekday(),), gap=gap)
        elif self.every:
            timing = replace(timing, weekdays=(), month_day=self.day or first.day, gap=gap)
        named = self.days_ahead or self.day or self.weekday is not None or self.next_week
        starts = named and (self.weekdays or self.step_minutes or gap > 1)
        return replace(timing, first=timing.local) if starts else timing

    def _hours(self, lean: Lean) -> list[int]:
        if self.hour is None:
            return []
        if self.full_hour and not (1 <= self.hour < 12 and self.period in ("pm", "afternoon", "evening")):
            return [self.hour]
        hour = self.hour % 12
        if self.period in ("am", "morning") or (self.period == "night" and hour < 5):
            return [hour]
        if self.period:
            return [0 if self.period == "evening" and not hour else hour + 12]
        if lean == "morning" and hour >= 3:
            return [hour]
        if self.names_day and self.days_ahead != 0:
            return [hour if hour >= (7 if lean == "soonest" else 4) else hour + 12]
        return [hour, hour + 12]


def _date(year: int, month: int, day: int) -> date | None:
    try:
        return date(year, month, day)
    except (ValueError, OverflowError):
        return None
