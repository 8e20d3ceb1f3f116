"""Lengths of time, from a pack's forms for one amount and its unit."""

from collections.abc import Iterator
from dataclasses import dataclass

from heedful.languages.costs import GUESS_COST
from heedful.languages.syllabic.forms import Read, Reading, Starting, cheapest, firsts_of
from heedful.languages.values import Duration
from heedful.languages.words import Words

_MAX_LENGTHS = 20
_MAX_MONTHS = 1200
_NO_UNIT_COST = 0.3


def length(amount: float, unit: int) -> Duration:
    return Duration(amount * unit, unit)


def and_a_half(amount: float, unit: int) -> Duration:
    return length(amount + 0.5, unit)


def months(count: float) -> int | None:
    """Months have no fixed length, so they are counted."""
    return int(count) if count == int(count) and 0 < count <= _MAX_MONTHS else None


@dataclass(frozen=True)
class Lengths:
    piece: Read
    """An amount and its unit, as a Duration."""
    link: Read
    """What may stand between the hours and the minutes."""
    last_number: Read
    """The twenty of "an hour twenty"."""
    number: Read
    joint: Read
    """What stands between two lengths."""

    @property
    def length(self) -> Read:
        return Starting(firsts_of(self.piece), self.with_unit)

    def with_unit(self, words: Words, at: int) -> Iterator[Reading]:
        for end, first, cost in self.piece(words, at):
            yield end, first, cost
            yield from self._smaller(words, end, first)

    def duration(self, words: Words, at: int) -> Iterator[Reading]:
        yield from self.with_unit(words, at)
        yield from ((end, Duration(n * 60, 0), GUESS_COST) for end, n, _ in self.number(words, at))

    def durations(self, words: Words, at: int, most: int = _MAX_LENGTHS) -> Iterator[Reading]:
        """Two or more. A unit that is said once goes for all."""
        for end, first, _ in cheapest(self.duration(words, at)) if most else ():
            for start, _, _ in cheapest(self.joint(words, end)):
                lasts = [(last, (value,), cost) for last, value, cost in self.with_unit(words, start)]
                for last, rest, cost in cheapest((*lasts, *self.durations(words, start, most - 1))):
                    yield last, (rest[0].amended(first), *rest), cost

    def _smaller(self, words: Words, at: int, so_far: Duration) -> Iterator[Reading]:
        """Two units in falling order leave no doubt about either."""
        for start, _, _ in self.link(words, at):
            for end, piece, _ in self.piece(words, start):
                if piece.unit_s < so_far.unit_s:
                    total = Duration(so_far.seconds + piece.seconds, piece.unit_s)
                    yield end, total, 0.0
                    yield from self._smaller(words, end, total)
        if so_far.unit_s in (60, 3600):
            unit = so_far.unit_s // 60
            for end, count, _ in self.last_number(words, at):
                yield end, Duration(so_far.seconds + count * unit, unit), _NO_UNIT_COST
