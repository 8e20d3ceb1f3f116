"""What the forms of a time mean. Each function gives one part of a time, or None if there is no such time."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from heedful.languages.costs import GUESS_COST
from heedful.languages.syllabic.forms import Reading, on_figures
from heedful.languages.values import DAY_S, Duration
from heedful.languages.when import EVERY_DAY, When
from heedful.languages.words import Words, word_at

DAILY = When(weekdays=EVERY_DAY)
WORKDAYS = When(weekdays=(0, 1, 2, 3, 4))
WEEKENDS = When(weekdays=(5, 6))
NOON = When(hour=12, minute=0, full_hour=True)
MIDNIGHT = When(hour=0, minute=0, full_hour=True, night=True)
MORNING = When(period="morning")
AFTERNOON = When(period="afternoon")
EVENING = When(period="evening", night=True)
NIGHT = When(period="night", night=True)
# `settled` turns these three into what a When can hold, once the hour is known.
MIDDAY = When(period="midday")
DAYTIME = When(period="daytime")
DEAD_OF_NIGHT = When(period="dead of night", night=True)

_WEEK_S = 7 * DAY_S
_FURTHEST_S = 4000 * DAY_S
_MAX_GAP = 366
_MAX_SPAN = 400


def clock(hour: int, minute: int = 0, second: int = 0) -> When | None:
    if hour > 24 or minute > 59 or second > 59:
        return None
    when = When(hour=hour % 24, minute=minute, full_hour=not 1 <= hour <= 12 or None)
    return replace(when, night=hour == 24 or None, shift_s=second or None)


def before_the_hour(hour: int, minute: int) -> When | None:
    return clock(hour, -minute) if 0 < minute < 30 else None


@on_figures
def read_figures(words: Words, at: int) -> Iterator[Reading]:
    """7:30, or 07:30 on the 24-hour clock."""
    found = re.fullmatch(r"([0-9]{1,2}):([0-9]{2})(?::([0-9]{2}))?", word_at(words, at))
    if found and (when := clock(*map(int, found.groups("0")))):
        yield at + 1, replace(when, full_hour=True) if words[at][0] == "0" else when, 0.0


@on_figures
def read_dotted(words: Words, at: int) -> Iterator[Reading]:
    """3.15, as a date."""
    found = re.fullmatch(r"([0-9]{1,2})\.([0-9]{1,2})", word_at(words, at))
    if found and (when := date(int(found[1]), int(found[2]))):
        yield at + 1, when, 0.0


@on_figures
def read_loose_figures(words: Words, at: int) -> Iterator[Reading]:
    """730 and 7.30, which are a time only if one is expected."""
    found = re.fullmatch(r"([0-9]{1,2})\.?([0-9]{2})", word_at(words, at))
    if found and (when := clock(int(found[1]), int(found[2]))):
        yield at + 1, replace(when, full_hour=True) if words[at][0] == "0" else when, GUESS_COST


def settled(when: When) -> When:
    """Which half of the day a part of it stands for depends on the hour: midday at 11, midday at 1."""
    period, hour = when.period, when.hour
    if hour is None:
        if period == MIDDAY.period:
            return replace(when, period=None, **NOON.said())
        usual = {DAYTIME.period: "afternoon", DEAD_OF_NIGHT.period: None}  # which has no usual hour
        return replace(when, period=usual.get(period, period))
    if period is None and not (when.night and hour):
        return replace(when, night=True) if hour == 0 and when.days_ahead == 0 else when
    if period in (MIDDAY.period, DAYTIME.period):
        period = "am" if 7 <= hour < 12 else "pm"
    elif period in (DEAD_OF_NIGHT.period, None):
        period = "am" if hour < 7 else "night"
    elif period == "morning" and hour == 12:
        period = "pm"
    elif period == "evening" and hour < 4:
        period = "night"
    return replace(when, period=period, full_hour=None if 1 <= hour <= 12 else True)


def date(month: int, day: int, year: int | None = None) -> When | None:
    is_real = 1 <= month <= 12 and 1 <= day <= 31 and (year is None or 1900 < year < 2200)
    return When(year=year, month=month, day=day) if is_real else None


@on_figures
def read_packed_date(words: Words, at: int) -> Iterator[Reading]:
    """2027.3.15 and 20270315, which are one token."""
    word = word_at(words, at)
    found = re.fullmatch(r"(\d{4})\.(\d\d?)\.(\d\d?)", word) or re.fullmatch(r"(20\d\d)(\d\d)(\d\d)", word)
    if found and (when := date(int(found[2]), int(found[3]), int(found[1]))):
        yield at + 1, when, 0.0


def in_week(weeks: int, weekday: int | None = None) -> When:
    """Counted from this week, which began on Monday."""
    if weekday is None and not weeks:
        return When(days_ahead=0, span=7)
    return When(weekday=weekday, next_week=True, shift_days=7 * (weeks - 1) or None)


def days_in_week(weeks: int, weekdays: Sequence[int]) -> When:
    first, *others = (in_week(weeks, weekday) for weekday in weekdays)
    return replace(first, also=tuple(other.said() for other in others) or None)


def weekend(weeks: int = 0) -> When:
    return replace(in_week(weeks, 5) if weeks else When(weekday=5), span=2)


def through(first: int, last: int) -> tuple[int, ...]:
    return tuple((first + step) % 7 for step in range((last - first) % 7 + 1))


def flat(runs: Sequence[Sequence[int]]) -> tuple[int, ...]:
    return tuple(sorted({day for run in runs for day in run}))


def several_days(weekdays: tuple[int, ...]) -> When | None:
    return When(weekdays=weekdays) if len(weekdays) > 1 else None


def all_but(left_out: When) -> When | None:
    days = tuple(day for day in EVERY_DAY if day not in (left_out.weekdays or ()))
    return When(weekdays=days) if days else None


def every(length: Duration | None = None, months: int = 0) -> When | None:
    if length is None:
        unit, gap = ("month", months) if months % 12 else ("year", months // 12)
    elif length.seconds % DAY_S or length.unit_s < DAY_S:
        minutes, rest = divmod(length.seconds, 60)
        return When(every="minute", gap=int(minutes)) if not rest and 0 < minutes <= 30 * 1440 else None
    else:
        unit, size = ("week", _WEEK_S) if length.unit_s == _WEEK_S else ("day", DAY_S)
        gap = int(length.seconds // size)
    if gap == 1:
        return DAILY if unit == "day" else When(every=unit)
    return When(every=unit, gap=gap) if 1 < gap <= _MAX_GAP else None


def from_now(way: int, length: Duration | None = None, months: int = 0) -> When | None:
    """Whole days leave the hour open, and anything else is counted down."""
    seconds = length.seconds if length else 0
    if months:
        moved = When(months_ahead=way * months, from_now=True)
        return None if seconds % DAY_S else replace(moved, shift_days=way * int(seconds // DAY_S) or None)
    if length and length.unit_s >= DAY_S and not seconds % DAY_S and seconds < _FURTHEST_S:
        return When(days_ahead=way * int(seconds // DAY_S), from_now=True)
    return When(after_s=seconds) if way > 0 else None


def shift(way: int, length: Duration | None = None, months: int = 0) -> When | None:
    """From the day or the hour that was said before it."""
    if length is None:
        return When(shift_months=way * months)
    days, rest = divmod(length.seconds, DAY_S)
    if not 0 < length.seconds < _FURTHEST_S:
        return None
    return When(shift_s=way * length.seconds) if rest else When(shift_days=way * int(days))


def weeks_on(length: Duration, weekday: int) -> When | None:
    weeks, rest = divmod(length.seconds, _WEEK_S)
    return in_week(int(weeks), weekday) if not rest and length.seconds < _FURTHEST_S else None


def lasting(length: Duration | None = None, months: int = 0) -> When | None:
    if length is None:
        return When(until={"months_ahead": months})
    return When(until={"after_s": length.seconds}) if 0 < length.seconds < _FURTHEST_S else None


def last_day(day: When, month: When | None = None) -> When | None:
    """A day that a repeat can end on, after its month if that was said apart."""
    if month is None:
        return day if day.day or not (day.month or day.months_ahead is not None) else None
    is_a_month = month.said().keys() in ({"month"}, {"months_ahead"})
    return replace(month, day=day.day) if is_a_month and day.said().keys() == {"day"} else None


def until(last: When) -> When:
    return When(until=last.said())


def coming_days(length: Duration) -> When | None:
    days = length.seconds / DAY_S
    return When(days_ahead=0, span=math.ceil(days)) if 0 < days < _MAX_SPAN else None


def window(first: When, last: When) -> When:
    """With no part of the day it starts in the daytime, and it ends as soon after as it can."""
    opens, closes = ([60 * at.hour + at.minute for at in settled(each).times()] for each in (first, last))
    if first.period or not last.period:
        opens = [min(opens, key=lambda minute: (minute - 6 * 60) % 1440)]
    return When(window=min(((a, b) for a in opens for b in closes), key=lambda w: (w[1] - w[0] - 1) % 1440))


def in_part(time: When, part: When | None = None) -> When:
    return replace(time, **part.said()) if part else time
