"""Reads how something repeats: "on weekdays", "every other week", "from nine to five"."""

from collections.abc import Iterator
from dataclasses import replace

from heedful.languages.en.clock_words import read_time
from heedful.languages.en.days import WEEKDAY_NUMBERS, WEEKDAYS, Readings, read_day
from heedful.languages.en.durations import read_duration
from heedful.languages.en.numbers import read_ordinal, read_whole
from heedful.languages.values import DAY_S
from heedful.languages.when import EVERY_DAY, When
from heedful.languages.words import Words, after, phrase_list, word_at

PARTS_OF_DAY = ("morning", "afternoon", "evening", "night")
_WORKDAYS, _WEEKEND = When(weekdays=(0, 1, 2, 3, 4)), When(weekdays=(5, 6))
_PERIODS = ("day", "week", "month", "year")
_THROUGH = ("to", "through", "thru", "until")
_MAX_GAP = 366
_EVERY = {
    "day": When(weekdays=EVERY_DAY),
    "day of the week": When(weekdays=EVERY_DAY),
    **{period: When(every=period) for period in _PERIODS[1:]},
    "fortnight": When(every="week", gap=2),
    "weekend": _WEEKEND,
    **dict.fromkeys(("weekday", "week day", "workday", "work day", "school day"), _WORKDAYS),
    **{part: When(weekdays=EVERY_DAY, period=part) for part in PARTS_OF_DAY},
}
_PHRASES = {
    "daily": _EVERY["day"],
    "nightly": _EVERY["night"],
    "weekly": _EVERY["week"],
    "monthly": _EVERY["month"],
    "hourly": When(every="minute", gap=60),
    **dict.fromkeys(("fortnightly", "biweekly"), _EVERY["fortnight"]),
    **dict.fromkeys(("yearly", "annually"), _EVERY["year"]),
    **dict.fromkeys(
        phrase_list("weekday, weekdays, week days, workdays, work days, school days, working days"), _WORKDAYS
    ),
    **dict.fromkeys(("weekend", "weekends"), _WEEKEND),
    **{
        f"{every} {what}": when
        for every in ("every", "each", "every single", "once a", "once every")
        for what, when in _EVERY.items()
    },
}
_LONGEST_FIRST = tuple(sorted(_PHRASES, key=len, reverse=True))


def read_repeat(words: Words, at: int) -> Readings:
    if end := after(words, at, *_LONGEST_FIRST):
        once = words[at] == "weekend" and word_at(words, at - 1) in ("this", "next")
        yield end, When(weekday=5, span=2) if once else _PHRASES[" ".join(words[at:end])], 0.0
    yield from _weekdays(words, at)
    if start := after(words, at, "every", "once every", "each", "once an"):
        yield from _intervals(words, start)
        for end, day, _ in read_day(words, start):
            if day.nth or day.day:  # "every last Friday of the month", "every 15th", "every May 3rd"
                yield end, replace(day, every="year" if day.month else "month"), 0.0


def read_window(words: Words, at: int) -> Readings:
    """With no AM or PM it starts in the daytime, and ends as soon after as it can."""
    start = after(words, at, "from", "between")
    for end, first in _clock_times(words, start) if start else ():
        joint = after(words, end, "and" if words[at] == "between" else "minus", *_THROUGH)
        for last, second in _clock_times(words, joint) if joint else ():
            opens = [60 * each.hour + each.minute for each in first.times()]
            closes = [60 * each.hour + each.minute for each in second.times()]
            if first.period or not second.period:
                opens = [min(opens, key=lambda minute: (minute - 6 * 60) % 1440)]
            window = min(((a, b) for a in opens for b in closes), key=lambda w: (w[1] - w[0] - 1) % 1440)
            yield last, When(window=window), 0.0


def _clock_times(words: Words, at: int) -> Iterator[tuple[int, When]]:
    for end, when, _ in read_time(words, at):
        start = after(words, end, "in the", "at") or end
        period = word_at(words, start)
        yield (
            (start + 1, replace(when, period=period))
            if period in ("am", "pm", *PARTS_OF_DAY)
            else (end, when)
        )


def _weekdays(words: Words, at: int) -> Readings:
    every = word_at(words, at) in ("every", "each")
    start, days = at + every, list[int]()
    while True:
        word = word_at(words, start)
        plural = word.removesuffix("s") in WEEKDAYS and word not in WEEKDAYS
        if (day := WEEKDAY_NUMBERS.get(word[:-1] if plural else word)) is None:
            return
        if days and words[start - 1] in _THROUGH:
            days += [(days[-1] + step) % 7 for step in range(1, (day - days[-1]) % 7)]
        days.append(day)
        if len(days) > 1 or every or plural:
            yield start + 1, When(weekdays=tuple(sorted(set(days)))), 0.0
        start = after(words, start + 1, "and every", "and on", "and", *_THROUGH) or start + 1


def _intervals(words: Words, start: int) -> Readings:
    """After "every": "two hours", "other week", "second Monday"."""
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
        elif unit in PARTS_OF_DAY:
            yield end + 1, When(every="day", gap=gap, period=unit), 0.0
        elif unit in WEEKDAYS and not after(words, end + 1, "of"):
            yield end + 1, When(weekdays=(WEEKDAYS.index(unit),), every="week", gap=gap), 0.0
