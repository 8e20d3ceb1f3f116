"""Numbers in words or digits. Readers yield every reading that starts at `at`, as (end, value)."""

import re
from collections.abc import Iterator

from heedful.languages.words import Words, after, word_at

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen"
    " seventeen eighteen nineteen"
)
_UNITS = {word: value for value, word in enumerate(_SMALL.split())}
_TENS = {
    "twenty": 20, "thirty": 30, "forty": 40, "fourty": 40, "fifty": 50, "sixty": 60, "seventy": 70,
    "eighty": 80, "ninety": 90,
}  # fmt: skip
_SCALES = {"thousand": 10**3, "million": 10**6, "billion": 10**9, "trillion": 10**12}
_ODD_ORDINALS = {"first": 1, "second": 2, "third": 3, "fifth": 5, "eighth": 8, "ninth": 9, "twelfth": 12}
_PARTS = {"half": 2, "halves": 2, "third": 3, "thirds": 3, "quarter": 4, "quarters": 4, "fourths": 4}
_DIGITS = re.compile(r"[0-9]{1,18}(\.[0-9]+)?|\.[0-9]+")
NUMBER_WORDS = (*_UNITS, *_TENS)
SOUND_ALIKES = {"to": 2, "too": 2, "for": 4, "won": 1, "ate": 8, "tree": 3, "free": 3, "tin": 10, "tan": 10}


def is_numeral(word: str) -> bool:
    return word in _UNITS or word in _TENS or word in _SCALES or word == "hundred" or word[:1].isdigit()


def read_whole(words: Words, at: int) -> Iterator[tuple[int, int]]:
    """Below a hundred, or any run of digits."""
    word = word_at(words, at)
    if word.isdecimal() and len(word) <= 18:
        yield at + 1, int(word)
    elif word in _UNITS:
        yield at + 1, _UNITS[word]
    elif word in _TENS:
        yield at + 1, _TENS[word]
        if 0 < (unit := _UNITS.get(word_at(words, at + 1), 0)) < 10:
            yield at + 2, _TENS[word] + unit


def read_ordinal(words: Words, at: int) -> Iterator[tuple[int, int]]:
    word = word_at(words, at)
    if found := re.fullmatch(r"(\d{1,4})(st|nd|rd|th)", word):
        yield at + 1, int(found[1])
    elif word in _TENS and word_at(words, at + 1) not in _TENS:
        yield from ((end, _TENS[word] + unit) for end, unit in read_ordinal(words, at + 1) if unit < 10)
    elif value := _ODD_ORDINALS.get(word) or (
        word.endswith("th") and (_UNITS.get(word[:-2]) or _TENS.get(word[:-4] + "y"))
    ):
        yield at + 1, value


def read_number(words: Words, at: int) -> Iterator[tuple[int, float]]:
    """Without a sign: "two hundred and five", "3.5", "one and a half", "three quarters"."""
    yield from _fraction(words, at)
    yield from _decimals(words, at, 0)
    if end := after(words, at, "a couple of", "a couple", "couple of", "couple"):
        yield end, 2
    if end := after(words, at, "a dozen"):
        yield end, 12
    if (end := after(words, at, "half a")) and (scale := {**_SCALES, "dozen": 12}.get(word_at(words, end))):
        yield end + 1, scale / 2
    for end, value in _cardinal(words, at, 10**15):
        yield end, value
        yield from _decimals(words, end, value)
        if (scale := _SCALES.get(words[end - 1])) and (last := after(words, end, "and a half")):
            yield last, value + scale / 2
            continue
        mixed = end + (word_at(words, end) == "and")
        if mixed > end or word_at(words, end + 1) == "slash":
            for last, part in _fraction(words, mixed):
                yield last, value + part
                if scale := _SCALES.get(word_at(words, last)):
                    yield last + 1, (value + part) * scale


def read_signed(words: Words, at: int) -> Iterator[tuple[int, float]]:
    if word_at(words, at) in ("minus", "negative"):
        return ((end, -value) for end, value in read_number(words, at + 1))
    return read_number(words, at)


def _fraction(words: Words, at: int) -> Iterator[tuple[int, float]]:
    if word_at(words, at) in ("half", "quarter"):
        yield at + 1, 1 / _PARTS[words[at]]
    for end, count in [(at + 1, 1)] if word_at(words, at) == "a" else read_whole(words, at):
        if (parts := _PARTS.get(word_at(words, end), 0)) > count:
            yield end + 1, count / parts
        elif word_at(words, end) == "slash":
            yield from (
                (last, count / under) for last, under in read_whole(words, end + 1) if count < under <= 16
            )


def _decimals(words: Words, at: int, whole: float) -> Iterator[tuple[int, float]]:
    if word_at(words, at) != "point":
        return
    digits, end = "", at + 1
    while readings := [(end + 1, 0)] if word_at(words, end) == "oh" else list(read_whole(words, end)):
        digits += words[end] if words[end].isdecimal() else str(readings[-1][1])
        end = readings[-1][0]
        value = whole + float(f"0.{digits}")
        yield end, value
        if scale := _SCALES.get(word_at(words, end)):
            yield end + 1, value * scale


def _hundreds(words: Words, at: int) -> Iterator[tuple[int, float]]:
    word = word_at(words, at)
    leads: list[tuple[int, float]] = list(read_whole(words, at))
    if not leads and _DIGITS.fullmatch(word):
        leads = [(at + 1, float(word))]
    elif word == "a" and (word_at(words, at + 1) in _SCALES or word_at(words, at + 1) == "hundred"):
        leads = [(at + 1, 1)]
    elif word in ("hundred", "thousand"):
        leads = [(at, 1)]
    for end, value in leads:
        if word_at(words, end) == "hundred":
            yield end + 1, value * 100
            rest = end + 1 + (word_at(words, end + 1) == "and")
            yield from ((last, value * 100 + more) for last, more in read_whole(words, rest) if more < 100)
        else:
            yield end, value


def _cardinal(words: Words, at: int, below: int) -> Iterator[tuple[int, float]]:
    for end, value in _hundreds(words, at):
        scale = _SCALES.get(word_at(words, end), below)
        if scale < below:
            yield end + 1, value * scale
            rest = end + 1 + (word_at(words, end + 1) == "and")
            yield from ((last, value * scale + more) for last, more in _cardinal(words, rest, scale))
        elif end > at and value < below:
            yield end, value
