"""Cities and countries by name, from a pack's `places.tsv.gz`."""

import gzip
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

from heedful.languages.syllabic.free_words import FreeWords
from heedful.languages.syllabic.grammar import Grammar, Row
from heedful.languages.values import SlotType
from heedful.languages.words import Words

_MAX_SYLLABLES = 9
_UNLISTED_COST = 0.3


class Places:
    def __init__(self, folder: Path, grammar: Grammar, free: FreeWords) -> None:
        self._folder, self._grammar, self._free = folder, grammar, free
        self.place = SlotType(self._read_place, "a city or a country")
        self.town = SlotType(self._read_town, "a town")

    @cached_property
    def _zones(self) -> dict[str, str]:
        lines = gzip.decompress((self._folder / "places.tsv.gz").read_bytes()).decode().splitlines()
        zones = dict(line.split("\t") for line in lines)
        listed = self._grammar.tables["places"].items()
        return zones | {name: zone for zone, names in listed for name in names.split()}

    def _read_place(self, words: Words, at: int) -> Iterator[tuple[int, tuple[str, str], float]]:
        """Its value is the name, as it is to be said, and its time zone."""
        segments = self._grammar.segments(words)
        for end in range(at + 2, min(at + _MAX_SYLLABLES, len(words)) + 1):
            name = "".join(words[at:end])
            # Some town somewhere is called "morning" or "today".
            if name in self._zones and (segments[at].kind in ("", "things") or segments[at].end != end):
                for last in (end, Row.of(words).end_of(self._grammar.pattern("after_a_place"), end)):
                    if last:
                        yield last, (name, self._zones[name]), 0.0

    def _read_town(self, words: Words, at: int) -> Iterator[tuple[int, str, float]]:
        """Its value is a name for a geocoder, which knows more towns than the table does."""
        yield from ((end, name, cost) for end, (name, _), cost in self._read_place(words, at))
        for end, _, cost in self._free.name.read(words, at):
            is_alone = (at, end) == (0, len(words))  # its stored words are being read again
            if end > at + 1 and (is_alone or self._grammar.has("after_a_town", words[end:])):
                yield end, "".join(words[at:end]), cost + _UNLISTED_COST
