"""A time as it was said, and the moment that it means.

A day is an anchor (today, a weekday, a date, a holiday), moved by any offset. The time of day, a repeat,
its window and its end are said apart from the day, and each may be left out.
"""

from calendar import monthrange
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta
from typing import Any, Literal
from zoneinfo import ZoneInfo

from heedful.languages.repeats import following, is_placed
from heedful.store.schedule import Appointment

Lean = Literal["soonest", "waking", "morning"]
"""How to take "seven" with no AM or PM. `waking` is `soonest` unless a day is named."""

EVERY_DAY = tuple(range(7))
_ANCHORS = (
    "days_ahead", "weekday", "next_week", "month", "day", "year", "weekdays", "nth", "months_ahead",
    "years_ahead", "dates",
)  # fmt: skip
_DAY_FIELDS = (
    *_ANCHORS,
    "span",
    "shift_days",
    "shift_months",
    "toward",
    "past",
    "not_today",
    "swappable",
    "from_now",
)
_STEP_MINUTES = {"minute": 1, "day": 1440}
_USUAL_HOURS = {"morning": 9, "afternoon": 15, "evening": 18, "night": 20}
_NIGHT_ENDS = 5
_WAKING_HOURS = range(8, 21)


@dataclass(frozen=True)
class When:
    """None stands for whatever was not said. It is stored as JSON while the clock is not yet right."""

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
    months_ahead: int | None = None
    years_ahead: int | None = None
    dates: Sequence[str] | None = None  # a holiday's, in ISO form
    past: bool | None = None  # "last Friday"
    not_today: bool | None = None  # "this coming Friday"
    swappable: bool | None = None  # "7/6": the month and the day may be the other way round
    from_now: bool | None = None  # "in three weeks", which implies this time of day
    span: int | None = None  # how many days it covers, when it picks out what is set: "this weekend"
    shift_days: int | None = None  # from the anchor: "two days before"
    shift_months: int | None = None
    toward: int | None = None  # from the anchor to `weekday`, back or on: "the Friday before"
    shift_s: float | None = None  # from the time of day: "half an hour before"
    night: bool | None = None  # its small hours belong to the day before
    zone: str | None = None
    window: Sequence[int] | None = None  # the first and last minute of the day for a repeat
    until: Mapping[str, Any] | None = None  # what was said of a repeat's end
    also: Sequence[Mapping[str, Any]] | None = None  # further times: "at eight and at ten"

    def said(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if value is not None}

    @property
    def names_day(self) -> bool:
        return any(getattr(self, name) is not None for name in _ANCHORS)

    @property
    def repeats(self) -> bool:
        return bool(self.every or self.weekdays)

    @property
    def step_minutes(self) -> int | None:
        return _STEP_MINUTES[self.every] * (self.gap or 1) if self.every in _STEP_MINUTES else None

    def without_day(self) -> "When":
        return replace(self, **dict.fromkeys(_DAY_FIELDS))

    def amended(self, new: "When") -> "When":
        """What `new` says replaces its like, and the rest stays: "I meant tomorrow" keeps the hour."""
        if new.after_s is not None or self.after_s is not None:
            return new
        kept = self.without_day() if new.names_day else self
        if new.every or new.weekdays:
            kept = replace(kept, every=self.every if self.every == "minute" and not new.every else None)
            kept = replace(kept, gap=self.gap if kept.every else None)
        if new.hour is not None:
            kept = replace(kept, full_hour=None, period=None if new.full_hour else kept.period)
            kept = replace(kept, also=None) if self.hour is not None else kept
        elif new.period and kept.hour is not None:
            kept = replace(kept, full_hour=None, hour=kept.hour % 12 or 12)
        return replace(kept, **new.said())

    def is_completed_by(self, new: "When") -> bool:
        """Whether the two can be halves of one time, as "tomorrow" and "at five" can."""
        if self.after_s is not None or new.after_s is not None:
            return False
        if (new.window or new.until) and not (self.repeats or new.repeats):
            return False
        clash = (self.said().keys() & new.said().keys()) - {"period", "night"}
        halves = {self.period, new.period} - {None, "am", "pm"}
        return (
            not clash
            and len(halves) < 2
            and {self.period, new.period} != {"am", "pm"}
            and not (self.names_day and new.names_day)
        )

    def each(self) -> list["When"]:
        """Its several times. A day, an hour or a half of the day that was said once goes for all."""
        times = [replace(self, also=None), *(When(**said) for said in self.also or ())]
        shared = []
        for at, when in enumerate(times):
            later, earlier = times[at + 1 :], times[:at][::-1]
            if day := next(
                (other for other in earlier + later if other.names_day and not when.names_day), None
            ):
                lent = (*_DAY_FIELDS, "every", "gap", "until")
                when = replace(when, **{name: getattr(day, name) for name in lent})
            if when.hour is None and not when.period:
                if clock := next((other for other in later + earlier if other.hour is not None), None):
                    when = replace(clock.without_day(), **when.said())
            elif when.hour is not None and not when.period and not when.full_hour:
                rising = [o for o in later if o.hour is not None and o.hour % 12 >= when.hour % 12]
                rising += [o for o in earlier if o.hour is not None and o.hour % 12 <= when.hour % 12]
                when = replace(when, period=next((other.period for other in rising if other.period), None))
            shared.append(when)
        return shared

    def with_usual_hour(self) -> "When":
        if self.hour is None and self.period in _USUAL_HOURS:
            return replace(self, hour=_USUAL_HOURS[self.period], minute=0, full_hour=True)
        return self

    def with_hour_of(self, now: datetime) -> "When":
        """ "In three weeks" is at this time of day, unless that is no time to be reminded."""
        if self.hour is None and self.from_now and not self.period and now.hour in _WAKING_HOURS:
            return replace(self, hour=now.hour, minute=now.minute, full_hour=True)
        return self

    def times(self, lean: Lean = "soonest") -> list[time]:
        """The times of day that it may mean."""
        return [time(*divmod((hour * 60 + (self.minute or 0)) % 1440, 60)) for hour in self._hours(lean)]

    def days(self, today: date) -> list[date]:
        """The dates that it may mean, the likeliest first."""
        try:
            days = [_add_months(day, self.shift_months or 0) for day in self._anchors(today)]
            days = [day + timedelta(self.shift_days or 0) for day in days]
        except (ValueError, OverflowError):
            return []
        if self.weekday is not None and self.toward:
            way, weekday = self.toward, self.weekday
            days = [day + timedelta(way * ((way * (weekday - day.weekday()) - 1) % 7 + 1)) for day in days]
        recurs = (self.day or self.nth or self.dates) and not self._years(today) and self.months_ahead is None
        if recurs:
            days = (
                [day for day in days[::-1] if day < today] if self.past else [d for d in days if d >= today]
            )
            days = days[: 1 if self.weekday is not None and self.month and not self.nth else 3]
        is_anchor = not (self.day or self.dates or self.days_ahead is not None) or self.nth
        if self.weekday is not None and not (is_anchor and (self.shift_days or self.shift_months)):
            days = [day for day in days if day.weekday() == self.weekday]  # "Monday the 21st" must be both
        return days

    def appointment(self, now: datetime, lean: Lean) -> Appointment | None:
        """None if no time was said, the moment has passed, or there is no such date."""
        wall = now.replace(tzinfo=None)
        if self.every == "minute" and (self.hour is None or self.window):
            return self._ending(self._in_window(wall) if self.window else self._from_now(wall), now)
        if self.hour is None:
            return None
        there = now.astimezone(ZoneInfo(self.zone)) if self.zone else now
        meant = [(self._here(at, now), day) for at, day in self._moments(there.replace(tzinfo=None), lean)]
        first, day = min(((at, day) for at, day in meant if at > wall), default=(None, None))
        if first is None or day is None:
            return None
        # "Every Friday night at one" rings on Saturdays.
        moved = tuple(sorted((each + (first.date() - day).days) % 7 for each in self.weekdays or ()))
        return self._ending(replace(self, weekdays=moved or None)._starting(first), now)

    def _years(self, today: date) -> list[int]:
        return (
            [self.year] if self.year else [] if self.years_ahead is None else [today.year + self.years_ahead]
        )

    def _anchors(self, today: date) -> list[date]:
        years = self._years(today)
        if self.dates:
            return [day for day in map(date.fromisoformat, self.dates) if day.year in (years or [day.year])]
        if self.days_ahead is not None:
            return [today + timedelta(self.days_ahead)]
        if self.day or self.nth:
            months = [
                (year, month)
                for year in years or range(today.year - 1, today.year + 9)
                for month in range(1, 13)
            ]
            if self.months_ahead is not None:
                months = [_add_months(today, self.months_ahead).timetuple()[:2]]
            return [
                day for year, month in months if self.month in (None, month) for day in self._in(year, month)
            ]
        if self.months_ahead or self.years_ahead:
            return [_add_months(today, (self.months_ahead or 0) + 12 * (self.years_ahead or 0))]
        if self.next_week:
            return [today + timedelta(7 if self.weekday is None else 7 - today.weekday() + self.weekday)]
        wanted = self.weekdays or (EVERY_DAY if self.weekday is None else (self.weekday,))
        ahead = range(-1, -8, -1) if self.past else range(bool(self.not_today), 8)
        days = [day for each in ahead if (day := today + timedelta(each)).weekday() in wanted]
        return days[-1:] if self.weekday is not None and (self.shift_days or 0) < 0 else days

    def _in(self, year: int, month: int) -> list[date]:
        size = monthrange(year, month)[1]
        if self.day and not self.nth:
            return [date(year, month, size if self.day == -1 else self.day)] if self.day <= size else []
        named = self.weekdays or (EVERY_DAY if self.weekday is None else (self.weekday,))
        days = (date(year, month, day) for day in range(1, size + 1))
        return [day for day in days if day.weekday() in named and is_placed(day, None, self.nth)]

    def _moments(self, wall: datetime, lean: Lean) -> list[tuple[datetime, date]]:
        """Each with the day that was named for it."""
        moments = []
        for day in self.days(wall.date()):
            for at in self.times(lean):
                moment = datetime.combine(day, at)
                small_hours = (self.night or self.period == "night") and at.hour < _NIGHT_ENDS
                if small_hours and self.names_day and not (self.days_ahead == 0 and moment > wall):
                    moment += timedelta(1)
                moments.append((moment, day))
                if self.days_ahead == 1 and wall.hour < 4 and lean != "soonest" and 4 <= at.hour < 12:
                    moments.append((moment - timedelta(1), day))  # at 1 AM, "tomorrow" begins after sleep
        return moments

    def _here(self, moment: datetime, now: datetime) -> datetime:
        if self.zone:
            moment = moment.replace(tzinfo=ZoneInfo(self.zone)).astimezone(now.tzinfo).replace(tzinfo=None)
        return moment + timedelta(seconds=self.shift_s or 0)

    def _from_now(self, wall: datetime) -> Appointment | None:
        step, days = timedelta(minutes=self.step_minutes or 1), self.weekdays or EVERY_DAY
        moments = (wall.replace(microsecond=0) + step * number for number in range(1, 10_081))
        first = next((moment for moment in moments if moment.weekday() in days), None)
        return self._starting(first) if first else None

    def _in_window(self, wall: datetime) -> Appointment | None:
        if not (days := self.days(wall.date())):
            return None
        timing = replace(self._starting(wall), window=tuple(self.window or ()), first="")
        start = max(wall, datetime.combine(days[0], time()) - timedelta(seconds=1))
        first = following(timing, start)
        return replace(timing, local=first.isoformat(), first=first.isoformat()) if first else None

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
            timing = replace(timing, weekdays=(), month_day=-1 if self.day == -1 else first.day, gap=gap)
        named = self.days_ahead or replace(self, weekdays=None, days_ahead=None, nth=None).names_day
        starts = named and (self.weekdays or self.step_minutes or gap > 1)
        return replace(timing, first=timing.local) if starts else timing

    def _ending(self, timing: Appointment | None, now: datetime) -> Appointment | None:
        if timing is None or not timing.repeats:
            return timing
        first = datetime.fromisoformat(timing.local)
        end = When(**self.until) if self.until else None
        last: datetime | None = None
        if end is None:
            # "Every hour from nine to five tomorrow" is for that day alone.
            if self.window and replace(self, weekdays=None).names_day:
                last = datetime.combine(first.date(), time()) + timedelta(minutes=self.window[1])
                last += timedelta(last < first)
        elif end.after_s is not None:
            last = now.replace(tzinfo=None, microsecond=0) + timedelta(seconds=end.after_s)
        elif end.hour is not None:
            once = end.appointment(now if end.names_day else first.replace(tzinfo=now.tzinfo), "soonest")
            last = datetime.fromisoformat(once.local) if once else datetime.min
        else:
            days = [day for day in end.days(now.date()) if day >= first.date()]
            last = datetime.combine(days[0], time(23, 59, 59)) if days else datetime.min
        if last is None:
            return timing
        return replace(timing, until=last.isoformat()) if last >= first else None

    def _hours(self, lean: Lean) -> list[int]:
        if self.hour is None:
            return []
        if self.full_hour and not (1 <= self.hour < 12 and self.period in ("pm", "afternoon", "evening")):
            return [self.hour]
        hour = self.hour % 12
        if self.period in ("am", "morning") or (self.period == "night" and hour < _NIGHT_ENDS):
            return [hour]
        if self.period:
            return [0 if self.period == "evening" and not hour else hour + 12]
        if lean == "morning" and hour >= 3:
            return [hour]
        if self.names_day and self.days_ahead != 0:
            return [hour if hour >= (7 if lean == "soonest" else 4) else hour + 12]
        return [hour, hour + 12]


def joins_period(old: When | None, new: When) -> bool:
    """Whether they can be halves of one period, as "tomorrow" and "from one to four" can."""
    if old is None:
        return True
    is_a_time = old.after_s is None and new.after_s is None
    return is_a_time and old.said().keys().isdisjoint(new.said()) and not (old.names_day and new.names_day)


def _add_months(day: date, months: int) -> date:
    year, month = divmod(day.year * 12 + day.month - 1 + months, 12)
    return date(year, month + 1, min(day.day, monthrange(year, month + 1)[1]))
