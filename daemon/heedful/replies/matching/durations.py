"""Lengths of time: "ninety seconds", "an hour and a half"."""

from collections.abc import Iterator
from dataclasses import dataclass

from heedful.replies.matching.numbers import SOUND_ALIKES, read_number
from heedful.replies.matching.words import Words, after, word_at

DAY_S = 86_400
_UNITS = {
    word: seconds
    for seconds, names in {
        1: "second seconds sec secs s",
        60: "minute minutes min mins m minuets mints",
        3600: "hour hours hr hrs h our ours",
        DAY_S: "day days",
        7 * DAY_S: "week weeks",
    }.items()
    for word in names.split()
}
GUESS_COST = 0.7
_MORE_COST = 0.05  # "two more minutes on the timer" is better read as adding to one


@dataclass(frozen=True)
class Duration:
    seconds: float
    unit_s: int  # of the last unit said; 0 if none was, and minutes were assumed

    def amended(self, new: "Duration") -> "Duration":
        """After "ten seconds", "no, fifteen" means seconds."""
        if new.unit_s or not self.unit_s:
            return new
        return Duration(new.seconds / 60 * self.unit_s, self.unit_s)


def read_duration(words: Words, at: int) -> Iterator[tuple[int, Duration, float]]:
    yield from _parts(words, at, 0.0, 10**9)
    yield from ((end, Duration(value * 60, 0), GUESS_COST) for end, value in read_number(words, at))


def _amounts(words: Words, at: int) -> Iterator[tuple[int, float, float]]:
    word = word_at(words, at)
    for end, value in read_number(words, at):
        yield after(words, end, "of an", "of a", "an", "a") or end, value, 0.0
        if last := after(words, end, "more", "extra"):
            yield last, value, _MORE_COST
    if end := after(words, at, "an extra", "an additional", "another", "an", "a") or 0:
        yield end, 1, 0.0
    if word in SOUND_ALIKES and word_at(words, at + 1).endswith("s"):
        yield at + 1, SOUND_ALIKES[word], GUESS_COST
    if word in ("minute", "hour"):
        yield at, 1, GUESS_COST


def _parts(words: Words, at: int, total: float, below: int) -> Iterator[tuple[int, Duration, float]]:
    for end, amount, cost in _amounts(words, at):
        unit = _UNITS.get(word_at(words, end), below)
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
