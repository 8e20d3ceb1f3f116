"""The user's own words in a request: the items of a list, a reminder's label, and which thing is meant."""

import re
from collections.abc import Callable

from heedful.languages.syllabic.grammar import Grammar
from heedful.languages.syllabic.leeway import Leeway
from heedful.languages.words import Words

_MAX_THINGS = 12  # syllables


class Dictation:
    def __init__(self, grammar: Grammar, leeway: Leeway, words_of: Callable[[str], list[str]]) -> None:
        self._grammar, self._leeway, self._words_of = grammar, leeway, words_of
        self._table = table = grammar.tables["dictation"]
        self._list_names = {
            name: stored for stored, names in table["list_names"].items() for name in names.split()
        }
        self._places = [grammar.compile(place) for place in table["places"]]

    def split_items(self, items: str) -> list[str]:
        table, kept = self._table, list[str]()
        whole = [found.span() for found in re.finditer(table["one_item"], items)]
        marked = re.sub(
            self._grammar.expanded(table["between_items"]),
            lambda joint: joint[0] if any(a <= joint.start() < b for a, b in whole) else "\n",
            items,
        )
        around = self._grammar.expanded(table["around_an_item"])
        for stretch in re.split(table["repair"], marked):
            parts = (re.sub(around, "", part.strip(" !！")) for part in stretch.split("\n"))
            kept[-1:] = [part for part in map(str.strip, parts) if part]
        return list(dict.fromkeys(kept)) or [items]

    def are_things(self, items: str) -> bool:
        words = self._words_of("".join(self.split_items(items)))
        kinds = {kind for kind, _, _ in self._grammar.segments(words)}
        plain = kinds.isdisjoint(("weighty", "negation", "asking", "binding")) and not self.times_in(items)
        return len(words) <= _MAX_THINGS and plain and not self._grammar.has("no_thing", words)

    def is_doubtful(self, text: str) -> bool:
        return bool(self.times_in(text)) or self._grammar.has("no_item", self._words_of(text))

    def times_in(self, text: str) -> list[str]:
        words = self._words_of(text)
        return [" ".join(words[start:]) for start, _ in self._leeway.time_spans(words)]

    def stems(self, text: str) -> set[str]:
        return set(self._words_of(self._grammar.pattern("no_part_of_a_name").sub("", self._plain(text))))

    def plain_list_name(self, said: str) -> str:
        around = self._grammar.pattern("around_a_list_name")
        plain = around.sub("", self._plain(said)) or self._plain(said)
        if plain in self._list_names:
            return str(self._list_names[plain])
        return said.strip().casefold() if plain == "".join(said.casefold().split()) else plain

    def plain_choice(self, said: str) -> str:
        return self._grammar.pattern("around_a_choice").sub("", self._plain(said))

    def place_named(self, words: Words, size: int) -> int | None:
        said = self.plain_choice("".join(words))
        if self._grammar.pattern("last_place").fullmatch(said):
            return size - 1 if size else None
        return next((at for at, place in enumerate(self._places[:size]) if place.fullmatch(said)), None)

    def reminder_label(self, what: str, request: str) -> str:
        """The pack's rewrites see the words, a `|`, and what followed them in the request."""
        label = f"{re.split(self._table['repair'], what)[-1]}|{request.partition(what)[2]}"
        for old, new in self._table["label"]:
            label = re.sub(old, new, label)
        return label.partition("|")[0].strip(" !！,，") or what

    def _plain(self, text: str) -> str:
        return "".join(self._words_of(text))
