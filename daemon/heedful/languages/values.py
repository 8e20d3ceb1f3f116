"""The values that a request can hold, in any language."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from heedful.languages import words_of
from heedful.languages.words import Words

DAY_S = 86_400
AMENDMENT = " ;; "
"""Joins a slot's first words to those that add to them or correct them."""


@dataclass(frozen=True)
class SlotType:
    read: Callable[[Words, int], Iterable[tuple[int, Any, float]]]  # every (end, value, cost) from a position
    example: str
    verbatim: bool = False  # its value is its words
    amend: Callable[[Any, Any], Any] = lambda old, new: new
    # Whether one sentence may give the second value after the first (or None): a day, and later its hour.
    joins: Callable[[Any, Any], bool] = lambda old, new: True
    name: str = ""

    def value(self, words: str) -> Any:
        """None if the words are not of this type."""
        value = None
        for part in words.split(AMENDMENT):
            new = (part or None) if self.verbatim else self._whole(words_of(part))
            if new is None:
                return None
            value = new if value is None else self.amend(value, new)
        return value

    def _whole(self, words: Words) -> Any:
        whole = [(cost, value) for end, value, cost in self.read(words, 0) if end == len(words)]
        return min(whole, key=lambda reading: reading[0])[1] if whole else None


@dataclass(frozen=True)
class Duration:
    seconds: float
    unit_s: int  # of the last unit said; 0 if none was, and minutes were assumed

    def amended(self, new: "Duration") -> "Duration":
        """After "ten seconds", "no, fifteen" means seconds."""
        if new.unit_s or not self.unit_s:
            return new
        return Duration(new.seconds / 60 * self.unit_s, self.unit_s)


@dataclass(frozen=True)
class Unit:
    kind: str
    one: str
    many: str
    size: float
    zero: float = 0.0
    imperial_size: float | None = None  # for a name that leaves the system open
    by_volume: "Unit | None" = None  # what it is beside a volume, as an ounce is
    scales: tuple["Unit", ...] = ()  # plain "degrees" are on whichever of these is not asked for


Quantity = tuple[tuple[float, Unit], ...]
NO_UNIT = Unit("", "", "", 1)


def amended_quantity(old: Quantity, new: Quantity) -> Quantity:
    """After "350 Fahrenheit", "425" is in Fahrenheit too."""
    return ((new[0][0], old[0][1]),) if new[0][1] is NO_UNIT else new
