"""The stretch of time that a question about the weather or the calendar covers."""

from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta

from heedful.languages import current, say
from heedful.languages.when import When
from heedful.replies import phrasing

_HOURS = {
    "am": (0, 12), "pm": (12, 24), "morning": (5, 12), "afternoon": (12, 18), "evening": (17, 24),
    "night": (17, 30),
}  # fmt: skip
_NIGHT_ENDS = 5
_DAY, _HOUR = timedelta(1), timedelta(hours=1)


@dataclass(frozen=True)
class Stretch:
    """In wall time, with no zone."""

    start: datetime
    end: datetime
    name: str  # "tomorrow morning", "on Friday"

    @property
    def days(self) -> list[date]:
        count = ((self.end - timedelta(seconds=1)).date() - self.start.date()).days + 1
        return [self.start.date() + timedelta(ahead) for ahead in range(count)]

    @property
    def is_whole_days(self) -> bool:
        return self.start.time() == self.end.time() == time()


def day_name(day: date, now: datetime) -> str:
    return current().phrasing.relative_day(day, now.date())


def whole_days(first: date, count: int, now: datetime) -> Stretch:
    start, last = datetime.combine(first, time()), first + timedelta(count - 1)
    if count == 1:
        name = day_name(first, now)
    elif first == now.date():
        name = say("stretch.next_days", count=count)
    elif count == 2:
        name = phrasing.listing([day_name(first, now), day_name(last, now)])
    else:
        name = say("stretch.days", first=phrasing.month_and_day(first), last=phrasing.month_and_day(last))
    return Stretch(start, start + count * _DAY, name)


def stretches_of(when: When, now: datetime) -> list[Stretch]:
    """One for each time that was named, or none if there is no such date."""
    found = [_stretch(day, now) for each in when.each() for day in _apart(each)]
    return sorted(filter(None, found), key=lambda each: each.start) if all(found) else []


def age(seconds: float) -> str:
    """To its largest unit."""
    unit = next(unit for unit in (86_400, 3600, 60) if seconds >= unit or unit == 60)
    return phrasing.length(max(1, round(seconds / unit)) * unit)


def _apart(when: When) -> list[When]:
    """ "Friday and Saturday" is read as a repeat, which to a question is just those days."""
    if not when.weekdays or when.weekdays == (5, 6):
        return [when]
    return [replace(when, weekdays=None, weekday=day) for day in when.weekdays]


def _stretch(when: When, now: datetime) -> Stretch | None:
    if when.after_s is not None:
        if when.after_s > 4000 * 86_400:
            return None
        start = now + timedelta(seconds=when.after_s)
        return Stretch(start, start + _HOUR, say("stretch.at", time=phrasing.moment(start, now)))
    first, count = _days(when, now.date())
    if first is None:
        return None
    if count > 1 or not (when.window or when.period or when.hour is not None):
        return whole_days(first, count, now)
    midnight, day = datetime.combine(first, time()), day_name(first, now)
    if when.window:
        start, end = (midnight + timedelta(minutes=minute) for minute in when.window)
        name = say(
            "stretch.between", day=day, first=phrasing.clock_time(start), last=phrasing.clock_time(end)
        )
        return Stretch(start, end + _DAY * (end <= start), name)
    if when.hour is not None:
        moments = [datetime.combine(first, at) for at in when.times()]
        if not when.names_day or (when.night and moments[0].hour < _NIGHT_ENDS):
            moments += [moment + _DAY for moment in moments]
        start = min((moment for moment in moments if moment + _HOUR > now), default=moments[-1])
        return Stretch(start, start + _HOUR, say("stretch.at", time=phrasing.moment(start, now)))
    start, end = (midnight + hour * _HOUR for hour in _HOURS[when.period or ""])
    part = {"am": "morning", "pm": "afternoon"}.get(when.period or "", when.period)
    if end <= now and not when.names_day:  # "in the morning", asked at night
        start, end, day = start + _DAY, end + _DAY, day_name(first + _DAY, now)
    if start.date() != now.date():
        return Stretch(start, end, say(f"stretch.{part}", day=day))
    if part == "night" and now.hour < _NIGHT_ENDS:
        start, end = start - _DAY, end - _DAY
    return Stretch(start, end, say(f"stretch.this_{part}"))


def _days(when: When, today: date) -> tuple[date | None, int]:
    if when.weekdays == (5, 6) or (when.weekday == 5 and when.span == 2 and not when.next_week):
        saturday = today + timedelta(5 - today.weekday())
        return max(saturday, today), 1 if saturday < today else 2
    if not (when.day or when.nth or when.dates) and (when.month or when.months_ahead is not None):
        month = (when.month - today.month) % 12 if when.month else when.months_ahead or 0
        first, after = (
            date(today.year + (number // 12), number % 12 + 1, 1)
            for number in (today.month - 1 + month, today.month + month)
        )
        first = max(first, today) if after > today else first
        return first, (after - first).days
    days = replace(when, every=None).days(today)
    if not days:
        return None, 0
    if when.next_week and when.weekday is None:
        return days[0] - timedelta(days[0].weekday()), 7
    return days[0], when.span or 1
