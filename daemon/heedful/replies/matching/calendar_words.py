"""Reads times, days and repeats, in any order: "half past seven on weekdays"."""

from collections.abc import Iterator
from dataclasses import replace

from heedful.replies.matching.clock_words import read_time
from heedful.replies.matching.durations import DAY_S, GUESS_COST, read_duration
from heedful.replies.matching.numbers import SOUND_ALIKES, read_ordinal, read_whole
from heedful.replies.matching.when import EVERY_DAY, When
from heedful.replies.matching.words import Words, after, word_at

WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
MONTHS = (
    "january", "february", "march", "april", "may", "june", "july", "august", "september", "october",
    "november", "december",
)  # fmt: skip
_WORKDAYS, _WEEKEND = (0, 1, 2, 3, 4), (5, 6)
_PARTS_OF_DAY = ("morning", "afternoon", "evening", "night")
_GLUE = (
    "at around", "at about", "at", "on the", "on", "in the", "for", "by", "around", "of", "the", "this",
    "no later than",
)  # fmt: skip
_STARTING = (
    "starting on the", "starting from", "starting on", "starting at", "starting", "beginning", "from",
)  # fmt: skip
_PERIODS = ("day", "week", "month", "year")
_MAX_GAP = 366
_PHRASES = {
    "noon": When(hour=12, minute=0, full_hour=True),
    "midday": When(hour=12, minute=0, full_hour=True),
    "12 noon": When(hour=12, minute=0, full_hour=True),
    "twelve noon": When(hour=12, minute=0, full_hour=True),
    "midnight": When(hour=0, minute=0, full_hour=True),
    "am": When(period="am"),
    "pm": When(period="pm"),
    "today": When(days_ahead=0),
    "later today": When(days_ahead=0),
    "tonight": When(days_ahead=0, period="night"),
    "first thing": When(period="morning"),
    "tomorrow": When(days_ahead=1),
    "day after tomorrow": When(days_ahead=2),
    "yesterday": When(days_ahead=-1),
    "day before yesterday": When(days_ahead=-2),
    "next week": When(next_week=True),
    "christmas": When(month=12, day=25),
    "christmas day": When(month=12, day=25),
    "christmas eve": When(month=12, day=24),
    "new year": When(month=1, day=1),
    "new years": When(month=1, day=1),
    "new year day": When(month=1, day=1),
    "new year eve": When(month=12, day=31),
    "halloween": When(month=10, day=31),
    "valentine day": When(month=2, day=14),
    "daily": When(weekdays=EVERY_DAY),
    "nightly": When(weekdays=EVERY_DAY, period="night"),
    "weekly": When(every="week"),
    "monthly": When(every="month"),
    "hourly": When(every="minute", gap=60),
    **dict.fromkeys(("fortnightly", "every fortnight"), When(every="week", gap=2)),
    **dict.fromkeys(("yearly", "annually"), When(every="year")),
    **dict.fromkeys(
        ("weekday", "weekdays", "week days", "workdays", "work days", "school days", "working days"),
        When(weekdays=_WORKDAYS),
    ),
    **dict.fromkeys(("weekend", "weekends"), When(weekdays=_WEEKEND)),
    **{part + plural: When(period=part) for part in _PARTS_OF_DAY for plural in ("", "s")},
    **{
        f"{every} {what}": when
        for every in ("every", "each", "every single", "once a")
        for what, when in {
            "day": When(weekdays=EVERY_DAY),
            "week": When(every="week"),
            "month": When(every="month"),
            "year": When(every="year"),
            "weekend": When(weekdays=_WEEKEND),
            **dict.fromkeys(("weekday", "week day", "workday", "work day"), When(weekdays=_WORKDAYS)),
            **{part: When(weekdays=EVERY_DAY, period=part) for part in _PARTS_OF_DAY},
        }.items()
    },
}
_Readings = Iterator[tuple[int, When, float]]


def read_when(words: Words, at: int) -> _Readings:
    yield from _continue(words, at, When(), 0.0)
    start = after(words, at, "in about", "in another", "in", "after", "for") or at
    for end, duration, cost in read_duration(words, start):
        last = after(words, end, "from now", "time", "later")
        clear = last or word_at(words, at) in ("in", "after")
        if duration.seconds % DAY_S == 0 and clear and duration.seconds < 4000 * DAY_S:
            days = When(days_ahead=int(duration.seconds // DAY_S))
            yield last or end, days, cost
            yield from _continue(words, last or end, days, cost)
        elif clear or duration.unit_s:
            yield last or end, When(after_s=duration.seconds), cost + (0.05 * bool(last) if clear else 0.4)


def _continue(words: Words, at: int, so_far: When, cost: float) -> _Readings:
    known = so_far.said()
    repeats = so_far.every or so_far.weekdays
    start = (repeats and after(words, at, *_STARTING)) or after(words, at, *_GLUE) or at
    if but := after(words, at, "except on", "except for", "except", "but not on", "but not", "apart from"):
        for end, part, _ in _named(words, but):
            left_out = part.weekdays or (part.weekday,)
            days = tuple(day for day in so_far.weekdays or EVERY_DAY if day not in left_out)
            if days and left_out != (None,):
                yield end, (fewer := When(**{**known, "weekdays": days})), cost
                yield from _continue(words, end, fewer, cost)
    readers = (_named, _intervals, _places_in_month, _dates, read_time)
    for end, part, extra in (reading for read in readers for reading in read(words, start)):
        new = part.said()
        if "period" in known and "period" in new:  # "7 PM tonight"
            del new["period"]
        if known.keys() & new.keys():
            continue
        when = When(**known, **new)
        if word_at(words, start - 1) == "this" and part.period and not when.names_day:
            when = When(**when.said(), days_ahead=0)
        # A lone number is more likely part of what is dictated, unless "at" leads it.
        doubt = extra * (word_at(words, at) != "at" or extra >= GUESS_COST)
        if not (extra >= GUESS_COST and words[start] in SOUND_ALIKES and word_at(words, at) != "at"):
            yield end, when, cost + doubt
        yield from _continue(words, end, when, cost + doubt * (extra >= GUESS_COST))


def _named(words: Words, at: int) -> _Readings:
    for length in range(1, min(3, len(words) - at) + 1):
        if when := _PHRASES.get(" ".join(words[at : at + length])):
            yield at + length, when, 0.0
    lead = word_at(words, at)
    start = at + (lead in ("every", "each", "next", "coming"))
    days: list[int] = []
    while (name := word_at(words, start).removesuffix("s")) in WEEKDAYS:
        day = WEEKDAYS.index(name)
        if days and words[start - 1] in ("to", "through", "thru", "until"):
            days += [(days[-1] + step) % 7 for step in range(1, (day - days[-1]) % 7)]
        days.append(day)
        if len(days) > 1 or lead in ("every", "each") or words[start] != name:
            yield start + 1, When(weekdays=tuple(sorted(set(days)))), 0.0
        else:
            yield start + 1, When(weekday=day, next_week=lead == "next" or None), 0.0
        start = after(words, start + 1, "and", "to", "through", "thru", "until") or start + 1


def _intervals(words: Words, at: int) -> _Readings:
    """As in "every two hours", "every other week", "every second Monday"."""
    start = after(words, at, "every", "once every", "each", "once an")
    if start is None:
        return
    for end, duration, _ in read_duration(words, start):
        if (
            60 <= duration.unit_s < DAY_S
            and duration.seconds % 60 == 0
            and 0 < duration.seconds <= 30 * DAY_S
        ):
            yield end, When(every="minute", gap=int(duration.seconds // 60)), 0.0
    gaps = [(start + 1, 2)] if word_at(words, start) in ("other", "alternate") else []
    for end, gap in (*gaps, *read_ordinal(words, start), *read_whole(words, start)):
        unit = word_at(words, end).removesuffix("s")
        if not 1 < gap <= _MAX_GAP:
            continue
        if unit in _PERIODS and (unit != "year" or gap <= 10):
            yield end + 1, When(every=unit, gap=gap), 0.0
        elif unit == "hour" and gaps:
            yield end + 1, When(every="minute", gap=60 * gap), 0.0
        elif unit in _PARTS_OF_DAY:
            yield end + 1, When(every="day", gap=gap, period=unit), 0.0
        elif unit in WEEKDAYS and not after(words, end + 1, "of"):
            yield end + 1, When(weekdays=(WEEKDAYS.index(unit),), every="week", gap=gap), 0.0


def _places_in_month(words: Words, at: int) -> _Readings:
    """As in "the first Monday of every month", "the last day of the month"."""
    start = after(words, at, "every", "each") or at
    places = [(start + 1, -1)] if word_at(words, start) == "last" else read_ordinal(words, start)
    for end, place in places:
        name = word_at(words, end)
        if name in WEEKDAYS and place <= 4:
            when = When(weekday=WEEKDAYS.index(name), nth=place)
        elif name == "day" and place <= 31:
            when = When(day=place)
        else:
            continue
        if last := after(words, end + 1, "of the month", "of every month", "of each month", "in the month"):
            monthly = start > at or words[end + 2] != "the"
            yield last, replace(when, every="month" if monthly else None), 0.0
        elif word_at(words, end + 1) in ("of", "in") and word_at(words, end + 2) in MONTHS:
            yield end + 3, replace(when, month=MONTHS.index(words[end + 2]) + 1), 0.0


def _dates(words: Words, at: int) -> _Readings:
    found = []
    if word_at(words, at) in MONTHS:
        start = after(words, at + 1, "the") or at + 1
        days = (*read_ordinal(words, start), *read_whole(words, start))
        found = [(end, MONTHS.index(words[at]) + 1, day) for end, day in days]
    ordinals = list(read_ordinal(words, at))
    for end, day in (*ordinals, *read_whole(words, at)):
        start = after(words, end, "of") or end
        if word_at(words, start) in MONTHS:
            found.append((start + 1, MONTHS.index(words[start]) + 1, day))
        elif (end, day) in ordinals and word_at(words, at - 1) == "the" and 1 <= day <= 31:
            yield end, When(day=day), 0.0
    for end, month, day in found:
        yield end, When(month=month, day=day), 0.0
        for last, year in read_whole(words, end):
            if 1900 < year < 2200:
                yield last, When(month=month, day=day, year=year), 0.0
            elif year == 20:
                yield from (
                    (e, When(month=month, day=day, year=2000 + y), 0.0) for e, y in read_whole(words, last)
                )
