"""Tables of the forms that a value takes, written as patterns over syllables.

    下午        these syllables             {hour}       a part, whose value the meaning gets by that name
    (号|日)     one of these                {day:count}  the part `count`, under the name `day`
    [个]        this, or nothing            !X  <X       not before X; not after X
    $           the end of the words        &X  >X       only before X; only after X
    ?           a slight doubt              ??           a guess

Spaces are for the eye, and part Latin words. A meaning is the value, or a function of the parts that gives
the value, or None if those parts make no sense together.
"""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from heedful.languages.costs import GUESS_COST
from heedful.languages.words import Words, word_at

Reading = tuple[int, Any, float]
"""Where it ends, its value and its cost."""
Read = Callable[[Words, int], Iterable[Reading]]

DOUBT = 0.05
FIGURES = "0"
"""Among the tokens that a reader can start with, any run of digits."""
_ANYTHING, _NOTHING = "any token", "no token"
_PIECE = re.compile(r"\{[\w:]+\}|\?\?|[0-9]+|[a-z]+|\S")
_LOOKS_BACK = 4
_Match = tuple[int, dict[str, Any], float]
_T = TypeVar("_T")


class Forms:
    """Reads whichever of its patterns stand at a position."""

    def __init__(self, meanings: Mapping[str, Any] | str, /, **parts: Read) -> None:
        table = {meanings: True} if isinstance(meanings, str) else meanings
        forms = [(_choice(_PIECE.findall(text)[::-1], parts), meaning) for text, meaning in table.items()]
        self._forms = _ByFirst([(form[0].firsts, form) for form in forms])
        self.firsts = self._forms.firsts
        self._last: tuple[Words, int, tuple[Reading, ...]] = ((), -1, ())

    def __call__(self, words: Words, at: int) -> tuple[Reading, ...]:
        # Many forms begin with the same part, so it is often asked the same thing in a row.
        last_words, last_at, readings = self._last
        if words is last_words and at == last_at and isinstance(words, tuple):
            return readings
        readings = tuple(
            (end, value, cost)
            for pattern, meaning in self._forms.at(words, at)
            for end, values, cost in pattern.matches(words, at)
            if (value := meaning(**values) if callable(meaning) else meaning) is not None
        )
        self._last = words, at, readings
        return readings


@dataclass(frozen=True)
class Starting:
    """A reader that tells which tokens it can start with, so that forms need not try it at any other."""

    firsts: frozenset[str]
    read: Read

    def __call__(self, words: Words, at: int) -> list[Reading]:
        return list(self.read(words, at))


def firsts_of(read: Read) -> frozenset[str]:
    return read.firsts if isinstance(read, Forms | Starting) else frozenset({_ANYTHING})


def on_figures(read: Read) -> Starting:
    return Starting(frozenset({FIGURES}), read)


def numbered(names: str, first: int = 0) -> Forms:
    """Patterns with spaces between them, each worth one more than the last."""
    return Forms({name: value for value, name in enumerate(names.split(), first)})


def any_of(*readers: Read) -> Starting:
    table = _ByFirst([(firsts_of(read), read) for read in readers])
    return Starting(
        table.firsts, lambda words, at: [r for read in table.at(words, at) for r in read(words, at)]
    )


def within(read: Read, least: int, most: int) -> Starting:
    return Starting(firsts_of(read), lambda words, at: [r for r in read(words, at) if least <= r[1] <= most])


def row_of(item: Read, joint: Read, most: int = 12) -> Starting:
    """One or more, as a tuple."""

    def read(words: Words, at: int, room: int = most) -> Iterable[Reading]:
        for end, value, cost in cheapest(item(words, at)) if room else ():
            yield end, (value,), cost
            for start in {start for start, _, _ in joint(words, end)}:
                for last, rest, more in read(words, start, room - 1):
                    yield last, (value, *rest), cost + more

    return Starting(firsts_of(item), read)


def cheapest(readings: Iterable[Reading]) -> list[Reading]:
    """One for each end: of equals, the first."""
    best: dict[int, Reading] = {}
    for reading in readings:
        if reading[0] not in best or reading[2] < best[reading[0]][2]:
            best[reading[0]] = reading
    return list(best.values())


class _ByFirst(Generic[_T]):
    """Whichever of some things can start at a token. A sentence is scanned at every one."""

    def __init__(self, things: Sequence[tuple[frozenset[str], _T]]) -> None:
        self.firsts = frozenset[str]().union(*(firsts for firsts, _ in things))
        self._anywhere = tuple(thing for firsts, thing in things if firsts & {_ANYTHING, _NOTHING})
        self._things = {
            first: tuple(thing for firsts, thing in things if firsts & {first, _ANYTHING, _NOTHING})
            for first in self.firsts
        }

    def at(self, words: Words, at: int) -> tuple[_T, ...]:
        return self._things.get(_kind(word_at(words, at)), self._anywhere)


def _kind(word: str) -> str:
    return FIGURES if word[:1].isdecimal() else word


@dataclass(frozen=True)
class _Part:
    name: str
    read: Read

    @property
    def firsts(self) -> frozenset[str]:
        return firsts_of(self.read)

    def matches(self, words: Words, at: int) -> list[_Match]:
        return [(end, {self.name: value}, cost) for end, value, cost in self.read(words, at)]


@dataclass(frozen=True)
class _Cost:
    cost: float
    firsts = frozenset({_NOTHING})

    def matches(self, words: Words, at: int) -> list[_Match]:
        return [(at, {}, self.cost)]


@dataclass(frozen=True)
class _Not:
    pattern: "_Choice"
    behind: bool
    firsts = frozenset({_NOTHING})

    def matches(self, words: Words, at: int) -> list[_Match]:
        if self.behind:
            starts = range(max(0, at - _LOOKS_BACK), at)
            found = any(end == at for start in starts for end, _, _ in self.pattern.matches(words, start))
        else:
            found = bool(self.pattern.matches(words, at))
        return [] if found else [(at, {}, 0.0)]


class _Choice:
    def __init__(self, rows: list[list["_Step"]]) -> None:
        self._rows = _ByFirst([(_firsts(row), row) for row in rows])
        self.firsts = self._rows.firsts

    def matches(self, words: Words, at: int) -> list[_Match]:
        found = []
        for row in self._rows.at(words, at):
            so_far: list[_Match] = [(at, {}, 0.0)]
            for step in row:
                if isinstance(step, str):
                    so_far = [
                        (end + 1, said, cost) for end, said, cost in so_far if word_at(words, end) == step
                    ]
                else:
                    so_far = [
                        (last, values | new, cost + more)
                        for end, values, cost in so_far
                        for last, new, more in step.matches(words, end)
                    ]
                if not so_far:
                    break
            found += so_far
        return found


_Step = str | _Part | _Cost | _Not | _Choice


def _firsts(row: Sequence[_Step]) -> frozenset[str]:
    firsts = frozenset({_NOTHING})
    for step in row:
        if _NOTHING in firsts:
            firsts = (firsts - {_NOTHING}) | ({_kind(step)} if isinstance(step, str) else step.firsts)
    return firsts


def _choice(pieces: list[str], parts: Mapping[str, Read], closing: str = "") -> _Choice:
    """Takes what it reads off the end of `pieces`."""
    rows: list[list[_Step]] = [[]]
    while (closing or pieces) and (piece := pieces.pop()) != closing:
        if piece == "|":
            rows.append([])
        else:
            rows[-1].append(_step(piece, pieces, parts))
    return _Choice([*rows, []] if closing == "]" else rows)


def _step(piece: str, pieces: list[str], parts: Mapping[str, Read]) -> _Step:
    if piece in ("(", "["):
        return _choice(pieces, parts, ")" if piece == "(" else "]")
    if piece in ("!", "<"):
        return _Not(_Choice([[_step(pieces.pop(), pieces, parts)]]), behind=piece == "<")
    if piece in ("&", ">"):
        return _Not(_Choice([[_step("!" if piece == "&" else "<", pieces, parts)]]), behind=False)
    if piece == "$":
        return _Not(_Choice([[_Part("", _read_any)]]), behind=False)
    if piece[0] == "?":
        return _Cost(DOUBT if piece == "?" else GUESS_COST)
    if piece[0] == "{":
        names = piece[1:-1].split(":")
        return _Part(names[0], parts[names[-1]])
    return piece


def _read_any(words: Words, at: int) -> list[Reading]:
    return [(at + 1, None, 0.0)] if at < len(words) else []
