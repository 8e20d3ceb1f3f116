"""Reads units, and amounts of them."""

from collections.abc import Iterator
from functools import lru_cache

from heedful.languages.costs import GUESS_COST, MISHEARD_COST
from heedful.languages.en.numbers import read_signed
from heedful.languages.en.sounds import SoundIndex
from heedful.languages.en.unit_sizes import UNITS
from heedful.languages.values import NO_UNIT, Quantity, Unit
from heedful.languages.words import Words, after

_LONG_LETTERS = 8
_LONG_NAMES = SoundIndex(name for name, *more in UNITS if not more and len(name) >= _LONG_LETTERS)


def read_unit(words: Words, at: int) -> Iterator[tuple[int, Unit, float]]:
    for end in range(at + 1, min(at + 3, len(words)) + 1):
        if unit := UNITS.get(tuple(words[at:end])):
            yield end, unit, 0.0
    if at < len(words) and (words[at],) not in UNITS and (unit := _misheard_unit(words[at])):
        yield at + 1, unit, MISHEARD_COST


@lru_cache(maxsize=256)
def _misheard_unit(word: str) -> Unit | None:
    """Only a long word is safe to take for another: "millitars"."""
    near = _LONG_NAMES.near(word) if len(word) >= _LONG_LETTERS else {}
    return UNITS[min(near, key=lambda name: (near[name], name)),] if near else None


def read_quantity(words: Words, at: int, more: bool = True) -> Iterator[tuple[int, Quantity, float]]:
    """One amount, or two as in "five feet ten inches"."""
    amounts = [
        (after(words, end, "of an", "of a", "an", "a") or end, value) for end, value in read_signed(words, at)
    ]
    for end, value in read_signed(words, at) if more else ():
        yield end, ((value, NO_UNIT),), GUESS_COST
    for start, value in [*amounts, (after(words, at, "an", "a") or at, 1)] if more else amounts:
        for end, unit, _ in read_unit(words, start):
            yield end, ((value, unit),), 0.0 if start > at else 0.3
            if last := after(words, end, "and a half"):
                yield last, ((value + 0.5, unit),), 0.0
            for last, rest, _ in read_quantity(words, after(words, end, "and") or end, False) if more else ():
                if rest[0][1].kind == unit.kind:
                    yield last, ((value, unit), *rest), 0.0
            for last, inches in read_signed(words, end) if unit.one == "foot" else ():
                yield last, ((value, unit), (inches, UNITS["inch",])), 0.0
