"""Reads a time of day: "half past seven", "06:30", "ten to one"."""

import re
from collections.abc import Iterator

from heedful.languages.costs import GUESS_COST
from heedful.languages.en.numbers import SOUND_ALIKES, read_whole
from heedful.languages.when import When
from heedful.languages.words import Words, after, word_at

_Readings = Iterator[tuple[int, When, float]]


_NOON = When(hour=12, minute=0, full_hour=True)
NAMED_TIMES = {
    "noon": _NOON,
    "mid day": _NOON,
    "midnight": When(hour=0, minute=0, full_hour=True, night=True),
    "mid night": When(hour=0, minute=0, full_hour=True, night=True),
}


def _clock(end: int, hour: int, minute: int, cost: float = 0.0, padded: bool = False) -> _Readings:
    if hour <= 24 and minute < 60:
        yield end, When(hour=hour % 24, minute=minute, full_hour=padded or not 1 <= hour <= 12 or None), cost


def read_time(words: Words, at: int) -> _Readings:
    for end, when, cost in _bare_times(words, at):
        last = after(
            words,
            end,
            "oclock",
            "o clock",
            "sharp",
            "ish",
            "hours" if when.full_hour and not cost else "sharp",
        )
        yield last or end, when, 0.0 if last else cost


def _bare_times(words: Words, at: int) -> _Readings:
    word = word_at(words, at)
    if end := after(words, at, *NAMED_TIMES):
        yield end, NAMED_TIMES[" ".join(words[at:end])], 0.0
    if found := re.fullmatch(r"([0-9]{1,2})([:.]?)([0-9]{2})", word):
        yield from _clock(at + 1, int(found[1]), int(found[3]), 0.0 if found[2] else 0.4, word[0] == "0")
    if word in SOUND_ALIKES:
        yield from _clock(at + 1, SOUND_ALIKES[word], 0, GUESS_COST)
    for end, hour in read_whole(words, at + 1) if word in ("zero", "oh") else ():
        if last := after(words, end, "hundred"):
            yield from _clock(last, hour, 0, padded=True)
        for last, minute in read_whole(words, end):
            yield from _clock(last, hour, minute, padded=True)
    for end, hour in read_whole(words, at):
        yield from _clock(end, hour, 0, 0.4)
        if last := after(words, end, "hundred", "00", "h"):
            yield from _clock(last, hour, 0, 0.1 * (words[end] == "h"), padded=words[end] != "00")
        if (last := after(words, end, "noon", "mid day", "midnight")) and hour == 12:
            yield last, NAMED_TIMES[" ".join(words[end:last])], 0.0
        start = after(words, end, "oh", "o", "zero", "minus", "hundred and", "hundred", "h") or end
        for last, minute in read_whole(words, start):
            if minute >= 10 or start > end or words[start][0] == "0":
                yield from _clock(last, hour, minute, padded=word[0] == "0" or words[end] == "h")
    leads = list(read_whole(words, at))
    if end := after(words, at, "a quarter", "quarter") or 0:
        leads = [(end, 15)]
    elif word == "half":
        leads = [(at + 1, 30)]
        yield from (reading for end, hour in read_whole(words, at + 1) for reading in _clock(end, hour, 30))
    for end, minutes in leads:
        start = after(words, end, "minutes") or end
        link = word_at(words, start)
        sign = (
            1 if link in ("past", "after", "passed") else -1 if link in ("to", "before", "until", "of") else 0
        )
        if sign and minutes <= 30 and (start > end or minutes % 5 == 0):
            hours = {"noon": 12, "midnight": 0}.get(word_at(words, start + 1))
            if sign > 0 and word_at(words, start + 1) in SOUND_ALIKES:
                yield from _clock(start + 2, SOUND_ALIKES[words[start + 1]], minutes, 0.3)
            for last, hour in read_whole(words, start + 1) if hours is None else [(start + 2, hours)]:
                yield from _clock(last, hour, sign * minutes, 0.05, padded=hours is not None)
