"""Lengths of time: "ninety seconds", "an hour and a half"."""

from collections.abc import Iterator
from difflib import get_close_matches
from functools import lru_cache

from heedful.languages.costs import GUESS_COST
from heedful.languages.en.numbers import SOUND_ALIKES, read_number
from heedful.languages.values import DAY_S, Duration
from heedful.languages.words import Words, after, word_at

_UNITS = {
    word: seconds
    for seconds, names in {
        1: "second seconds sec secs s",
        60: "minute minutes min mins m minuets mints",
        3600: "hour hours hr hrs h our ours",
        DAY_S: "day days",
        7 * DAY_S: "week weeks",
        14 * DAY_S: "fortnight fortnights",
    }.items()
    for word in names.split()
}
_MONTHS = {"month": 1, "months": 1, "year": 12, "years": 12}
_MORE_COST = 0.05  # "two more minutes on the timer" is better read as adding to one


def read_duration(words: Words, at: int) -> Iterator[tuple[int, Duration, float]]:
    yield from _parts(words, at, 0.0, 10**9)
    yield from ((end, Duration(value * 60, 0), GUESS_COST) for end, value in read_number(words, at))


def read_durations(
    words: Words, at: int, most: int = 20
) -> Iterator[tuple[int, tuple[Duration, ...], float]]:
    """Two or more. A unit that is said once goes for all: "5, 10 and 15 seconds"."""
    for end, first, _ in read_duration(words, at) if most else ():
        if start := after(words, end, "and one for", "and another for", "and for", "and another", "and"):
            lasts = [(last, (value,), cost) for last, value, cost in read_duration(words, start)]
            for last, rest, cost in (*lasts, *read_durations(words, start, most - 1)):
                if rest[-1].unit_s:
                    yield last, (rest[0].amended(first), *rest), cost


def read_months(words: Words, at: int) -> Iterator[tuple[int, int]]:
    """Months have no fixed length, so they are counted."""
    for end, amount, _ in _amounts(words, at):
        if unit := _MONTHS.get(word_at(words, end)):
            half = after(words, end + 1, "and a half")
            months = (amount + 0.5 * bool(half)) * unit
            if months == int(months) and months <= 1200:
                yield half or end + 1, int(months)


@lru_cache(maxsize=256)
def _unit(word: str) -> int | None:
    """After a number, a slip of the keys such as "mintues" can be little else."""
    near = get_close_matches(word, ("seconds", "minutes", "minute"), 1, 0.85) if len(word) > 5 else []
    return _UNITS.get(near[0] if near else word)


def _amounts(words: Words, at: int) -> Iterator[tuple[int, float, float]]:
    word = word_at(words, at)
    for end, value in read_number(words, at):
        yield after(words, end, "of an", "of a", "an", "a") or end, value, 0.0
        if last := after(words, end, "more", "extra", "additional"):
            yield last, value, _MORE_COST
    if end := after(words, at, "an extra", "an additional", "another", "an", "a") or 0:
        yield end, 1, 0.0
    if word in SOUND_ALIKES and word_at(words, at + 1).endswith("s"):
        yield at + 1, SOUND_ALIKES[word], GUESS_COST
    if word in ("minute", "hour"):
        yield at, 1, GUESS_COST


def _parts(words: Words, at: int, total: float, below: int) -> Iterator[tuple[int, Duration, float]]:
    for end, amount, cost in _amounts(words, at):
        unit = _unit(word_at(words, end)) or below
        if unit >= below:
            if total and below in (60, 3600) and not cost and 1 < amount < 60:  # "an hour twenty"
                yield end, Duration(total + amount * below / 60, below // 60), 0.3
            continue
        seconds = total + amount * unit
        yield end + 1, Duration(seconds, unit), cost
        for phrase, part in (("and a half", 0.5), ("and half", 0.5), ("and a quarter", 0.25)):
            if last := after(words, end + 1, phrase):
                yield last, Duration(seconds + part * unit, unit), cost
        rest = end + 1 + (word_at(words, end + 1) == "and")
        yield from ((last, more, cost + extra) for last, more, extra in _parts(words, rest, seconds, unit))
