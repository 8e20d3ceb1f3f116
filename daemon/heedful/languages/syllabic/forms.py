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
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from heedful.languages.costs import GUESS_COST
from heedful.languages.words import Words, word_at

Reading = tuple[int, Any, float]
"""Where it ends, its value and its cost."""
Read = Callable[[Words, int], Iterable[Reading]]

DOUBT = 0.05
_PIECE = re.compile(r"\{[\w:]+\}|\?\?|[0-9]+|[a-z]+|\S")
_LOOKS_BACK = 4
_Match = tuple[int, dict[str, Any], float]


class Forms:
    """Reads whichever of its patterns stand at a position."""

    def __init__(self, meanings: Mapping[str, Any] | str, /, **parts: Read) -> None:
        table = {meanings: True} if isinstance(meanings, str) else meanings
        self._forms = [
            (_choice(_PIECE.findall(pattern)[::-1], parts), meaning) for pattern, meaning in table.items()
        ]

    def __call__(self, words: Words, at: int) -> list[Reading]:
        return [
            (end, value, cost)
            for pattern, meaning in self._forms
            for end, values, cost in pattern.matches(words, at)
            if (value := meaning(**values) if callable(meaning) else meaning) is not None
        ]


def numbered(names: str, first: int = 0) -> Forms:
    """Patterns with spaces between them, each worth one more than the last."""
    return Forms({name: value for value, name in enumerate(names.split(), first)})


def any_of(*readers: Read) -> Read:
    return lambda words, at: [each for read in readers for each in read(words, at)]


def within(read: Read, least: int, most: int) -> Read:
    return lambda words, at: [each for each in read(words, at) if least <= each[1] <= most]


def row_of(item: Read, joint: Read, most: int = 12) -> Read:
    """One or more, as a tuple."""

    def read(words: Words, at: int, room: int = most) -> Iterable[Reading]:
        for end, value, cost in item(words, at) if room else ():
            yield end, (value,), cost
            for start in {start for start, _, _ in joint(words, end)}:
                for last, rest, more in read(words, start, room - 1):
                    yield last, (value, *rest), cost + more

    return read


def cheapest(readings: Iterable[Reading]) -> list[Reading]:
    """One for each end: of equals, the first."""
    best: dict[int, Reading] = {}
    for reading in readings:
        if reading[0] not in best or reading[2] < best[reading[0]][2]:
            best[reading[0]] = reading
    return list(best.values())


@dataclass(frozen=True)
class _Part:
    name: str
    read: Read

    def matches(self, words: Words, at: int) -> list[_Match]:
        return [(end, {self.name: value}, cost) for end, value, cost in self.read(words, at)]


@dataclass(frozen=True)
class _Cost:
    cost: float

    def matches(self, words: Words, at: int) -> list[_Match]:
        return [(at, {}, self.cost)]


@dataclass(frozen=True)
class _Not:
    pattern: "_Choice"
    behind: bool

    def matches(self, words: Words, at: int) -> list[_Match]:
        if self.behind:
            starts = range(max(0, at - _LOOKS_BACK), at)
            found = any(end == at for start in starts for end, _, _ in self.pattern.matches(words, start))
        else:
            found = bool(self.pattern.matches(words, at))
        return [] if found else [(at, {}, 0.0)]


class _Choice:
    def __init__(self, rows: list[list["_Step"]]) -> None:
        self._open = [row for row in rows if not (row and isinstance(row[0], str))]
        self._by_first = defaultdict(list)
        for row in rows:
            if row and isinstance(row[0], str):
                self._by_first[row[0]].append(row)

    def matches(self, words: Words, at: int) -> list[_Match]:
        found = []
        for row in (*self._by_first.get(word_at(words, at), ()), *self._open):
            so_far: list[_Match] = [(at, {}, 0.0)]
            for step in row:
                if isinstance(step, str):
                    so_far = [
                        (end + 1, values, cost) for end, values, cost in so_far if word_at(words, end) == step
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
