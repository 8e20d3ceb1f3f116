"""Reads what a day can be counted from: "tomorrow", "next Friday", "the 3rd of May", "Easter"."""

import re
from collections.abc import Iterator
from dataclasses import replace

from heedful.languages.en.holidays import read_holiday
from heedful.languages.en.numbers import read_ordinal, read_whole
from heedful.languages.when import When
from heedful.languages.words import Words, after, word_at

WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
MONTHS = (
    "january", "february", "march", "april", "may", "june", "july", "august", "september", "october",
    "november", "december",
)  # fmt: skip
WEEKDAY_NUMBERS = {
    **{form: day for day, name in enumerate(WEEKDAYS) for form in (name, name[:3])},
    "tues": 1,
    "weds": 2,
    "thur": 3,
    "thurs": 3,
}
MONTH_NUMBERS = {
    "sept": 9,
    **{form: number for number, name in enumerate(MONTHS, 1) for form in (name, name[:3])},
}
_ALSO_WORDS = ("sun", "sat", "wed")
_OBJECTS = ("a", "an", "my", "our", "another", "me", "us", "up")  # what comes before one of these is a verb
_DOUBT = 0.3  # that it is a date at all
_SLIGHT_DOUBT = 0.03  # less than it costs to take a word for dictation
_NEAR = {
    "today": When(days_ahead=0),
    "later today": When(days_ahead=0),
    "tomorrow": When(days_ahead=1),
    "next day": When(days_ahead=1),
    "yesterday": When(days_ahead=-1),
    "this week": When(days_ahead=0, span=7),
    "next week": When(next_week=True),
    "week after next": When(next_week=True, shift_days=7),
    "last week": When(next_week=True, shift_days=-14),
    "this month": When(months_ahead=0),
    "next month": When(months_ahead=1),
    "month after next": When(months_ahead=2),
    "last month": When(months_ahead=-1),
    "this year": When(years_ahead=0),
    "next year": When(years_ahead=1),
    "last year": When(years_ahead=-1),
}
Readings = Iterator[tuple[int, When, float]]


def read_day(words: Words, at: int) -> Readings:
    if end := after(words, at, *_NEAR):
        yield end, _NEAR[" ".join(words[at:end])], 0.0
    start = after(words, at, "next", "coming", "upcoming", "following", "last", "past", "previous") or at
    lead = words[at] if start > at else ""
    past = lead in ("last", "past", "previous") or None
    places = list(_places_in_month(words, at))  # "the last Friday of each month" is no past Friday
    if (weekday := WEEKDAY_NUMBERS.get(word_at(words, start))) is not None and not places:
        coming = lead in ("coming", "upcoming") or None
        later = lead in ("next", "following") or None
        when = When(weekday=weekday, past=past, not_today=coming, next_week=later)
        doubtful = words[start] in _ALSO_WORDS and word_at(words, at - 1) != "on"
        if not (doubtful and start == 0 and word_at(words, 1) in _OBJECTS):
            yield start + 1, when, _DOUBT * doubtful
        if end := after(words, start + 1, "next week", "of next week", "after next"):
            yield (
                end,
                When(weekday=weekday, next_week=True, shift_days=7 if "after" in words[start:end] else None),
                0.0,
            )
        elif end := after(words, start + 1, "this week", "of this week"):
            yield end, when, 0.0
    for end, when in read_holiday(words, start):
        yield end, replace(when, past=past), 0.0
    for end, when, cost in (*_dates(words, start), *places):
        yield end, replace(when, past=past if when.month and not when.nth and when.day != -1 else None), cost


def read_year(words: Words, at: int) -> Iterator[tuple[int, int]]:
    for end, number in read_whole(words, at):
        if 1900 < number < 2200:
            yield end, number
        elif number in (19, 20) and not words[at].isdecimal():
            yield from (
                (last, 100 * number + more) for last, more in read_whole(words, end) if 9 < more < 100
            )
        elif number == 2 and (start := after(words, end, "thousand and", "thousand")):
            yield from ((last, 2000 + more) for last, more in read_whole(words, start) if more < 100)


def _places_in_month(words: Words, at: int) -> Readings:
    """As in "the first Monday of", "the last day of", "the end of". The month is a part of its own."""
    places = [(at + 1, -1)] if word_at(words, at) == "last" else read_ordinal(words, at)
    found = []
    for end, place in places:
        if word_at(words, end) in WEEKDAYS and place <= 4:
            found.append((end + 1, When(weekday=WEEKDAYS.index(words[end]), nth=place)))
        elif word_at(words, end) == "day" and place <= 31:
            found.append((end + 1, When(day=place)))
    if day := {"end": -1, "start": 1, "beginning": 1}.get(word_at(words, at)):
        found.append((at + 1, When(day=day)))
    for end, when in found:
        if word_at(words, end) not in ("of", "in", "every", "each", "next", "this"):
            continue
        if last := after(words, end + 1, "the month"):
            yield last, when, 0.0
        elif (last := after(words, end + 1, "the year")) and when.day in (1, -1):
            yield last, replace(when, month=12 if when.day == -1 else 1), 0.0
        elif month := MONTH_NUMBERS.get(word_at(words, end + 1)):
            yield end + 2, replace(when, month=month), 0.0
        elif "month" in words[end : end + 4] or "months" in words[end : end + 4]:
            yield end, when, 0.0


def _dates(words: Words, at: int) -> Readings:
    """A day, a month and a year in any order, as far as their forms tell which is which."""
    word, before = word_at(words, at), word_at(words, at - 1)
    # After "on" or a weekday, figures are a date: "on 4.22" is one, and "at 4.22" is a time.
    expected = before == "on" or before in WEEKDAY_NUMBERS
    if packed := re.fullmatch(r"(20\d\d)(0[1-9]|1[0-2])([0-3]\d)", word):
        yield at + 1, When(year=int(packed[1]), month=int(packed[2]), day=int(packed[3])), 0.0
    if (dotted := re.fullmatch(r"(\d\d?)\.(\d\d?)", word)) and expected:
        yield from ((at + 1, when, _SLIGHT_DOUBT) for when in _numeric(int(dotted[1]), int(dotted[2])))
    for end, parts, joint in _parts(words, at, 3):
        numbers, days, months, years = (
            [value for kind, value in parts if kind == wanted]
            for wanted in ("number", "ordinal", "month", "year")
        )
        if joint and len(parts) == 3 and not years and parts[-1][0] == "number":
            years = [2000 + numbers.pop()]
        year = years[0] if years else None
        if len(years) > 1 or len(months) > 1:
            continue
        if months and len(days + numbers) == 1 and 1 <= (day := (days + numbers)[0]) <= 31:
            yield end, When(month=months[0], day=day, year=year), 0.0
        elif (
            len(numbers) == 2
            and joint
            and not (months or days)
            and ("slash" in words[at:end] or year or expected)
        ):
            for when in _numeric(*numbers):
                when = replace(when, year=year, swappable=None if parts[0][0] == "year" else when.swappable)
                yield end, when, 0.0 if year or expected else _SLIGHT_DOUBT
        elif len(parts) == 1 and (days or numbers) and 1 <= parts[0][1] <= 31:
            yield from _day_alone(words, at, end, parts[0][1], bool(days))


def _day_alone(words: Words, at: int, end: int, day: int, ordinal: bool) -> Readings:
    before, following = word_at(words, at - 1), word_at(words, end)
    if (
        ordinal
        and following not in WEEKDAYS
        and (before in ("the", "on", *WEEKDAY_NUMBERS) or words[at][0].isdigit())
    ):
        yield end, When(day=day), 0.0 if before == "the" else _SLIGHT_DOUBT
    elif not ordinal and (
        after(words, at - 2, "on the") or (before in WEEKDAY_NUMBERS and following == "at")
    ):
        yield end, When(day=day), _SLIGHT_DOUBT


def _numeric(first: int, second: int) -> list[When]:
    month, day = (first, second) if first <= 12 else (second, first)
    swappable = (day <= 12 and day != month) or None
    return [When(month=month, day=day, swappable=swappable)] if 1 <= month <= 12 and 1 <= day <= 31 else []


def _parts(words: Words, at: int, most: int) -> Iterator[tuple[int, list[tuple[str, int]], bool]]:
    """Each run of a date's parts, and whether strokes or dashes join them all."""
    firsts = [(end, ("ordinal", value)) for end, value in read_ordinal(words, at)]
    firsts += [(end, ("number", value)) for end, value in read_whole(words, at) if value < 100]
    firsts += [(end, ("year", value)) for end, value in read_year(words, at)]
    if month := MONTH_NUMBERS.get(word_at(words, at)):
        firsts.append((at + 1, ("month", month)))
    for end, part in firsts:
        if word_at(words, end) not in ("am", "pm", "oclock"):
            yield end, [part], True
        start = after(words, end, "slash", "minus", "day of", "of", "the", "in") or end
        for last, rest, joint in _parts(words, start, most - 1) if most > 1 else ():
            yield last, [part, *rest], joint and word_at(words, end) in ("slash", "minus")
