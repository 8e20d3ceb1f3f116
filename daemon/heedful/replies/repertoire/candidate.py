"""One way to read a request."""

from collections.abc import Sequence
from dataclasses import dataclass

from heedful.languages import mentions, words_of
from heedful.languages.costs import UNKNOWN_COST
from heedful.replies.matching.matcher import Match
from heedful.replies.plan import Call
from heedful.replies.skill import Intent


@dataclass(frozen=True)
class Candidate:
    intent: Intent
    match: Match
    reader: str = "templates"
    unused: tuple[str, ...] = ()  # each stretch of words that it has no place for
    unsure: bool = False  # it must ask before it changes anything

    @property
    def call(self) -> Call:
        return Call(self.intent.name, self.match.words, unused=self.unused, unsure=self.unsure)

    @property
    def sure(self) -> bool:
        return self.match.cost < UNKNOWN_COST and not self.intent.in_context

    @property
    def missing(self) -> int:
        """How many details would have to be asked for."""
        return len(self.intent.asks.keys() - self.match.words.keys())

    @property
    def dictation(self) -> list[str]:
        return [said for slot, said in self.match.words.items() if self.intent.slots[slot].name == "text"]

    @property
    def dictated(self) -> bool:
        return bool(self.dictation)

    def dictated_over(self, words: Sequence[str]) -> bool:
        """Whether one of these words was taken for dictation."""
        return any(mentions(words_of(text), words) for text in self.dictation)

    @property
    def open_ended(self) -> bool:
        """It ends in dictation, which may hold anything."""
        return self.ends_in("text")

    def ends_in(self, slot_type: str) -> bool:
        kind = self.intent.slots.get(self.match.last_slot or "")
        return kind is not None and kind.name == slot_type

    def is_on_topic(self, words: Sequence[str]) -> bool:
        return mentions(words, self.intent.skill.keywords)
