"""The kinds of value that a template can hold."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from heedful.replies.matching.calendar_words import read_when
from heedful.replies.matching.durations import Duration, read_duration
from heedful.replies.matching.numbers import is_numeral, read_signed
from heedful.replies.matching.tokens import words_of
from heedful.replies.matching.vocabulary import ASKING, COURTESY, SOFT, WEIGHTY, word_set
from heedful.replies.matching.when import When
from heedful.replies.matching.words import Words, word_at

AMENDMENT = " ;; "
"""Joins a slot's first words to those that add to them or correct them."""

_TEXT_WORD_COST = 0.06  # above a courtesy's cost and below a soft word's, so only the former is dropped
_NAME_WORD_COST = 0.3
_NOT_IN_NAMES = (
    (SOFT | ASKING | WEIGHTY | COURTESY)
    - word_set("morning evening night day week weekend daily back today tomorrow")
) | word_set(
    "set start make create put turn called named from both everything other next last left long more extra"
    " items things old needs running active paused going increase bump begin said"
)


@dataclass(frozen=True)
class SlotType:
    read: Callable[[Words, int], Iterable[tuple[int, Any, float]]]  # every (end, value, cost) from a position
    example: str
    verbatim: bool = False  # its value is its words
    amend: Callable[[Any, Any], Any] = lambda old, new: new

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


def _read_text(words: Words, at: int) -> Iterator[tuple[int, None, float]]:
    meaningful, cost = False, 0.1
    for end in range(at + 1, len(words) + 1):
        # A template that can take "the shopping list" for what it is does better than dictation.
        cost += _NAME_WORD_COST * 2 if words[end - 1] == "list" else _TEXT_WORD_COST
        meaningful = meaningful or not (words[end - 1] in SOFT or words[end - 1] in COURTESY)
        if meaningful:
            yield end, None, cost


def _read_name(words: Words, at: int) -> Iterator[tuple[int, None, float]]:
    if list(words[at : at + 2]) == ["to", "do"]:
        yield at + 2, None, 0.1
    for end in range(at + 1, min(at + 3, len(words)) + 1):
        word = words[end - 1]
        if word in ("and", "of") and end == at + 2:
            continue
        if word in _NOT_IN_NAMES or is_numeral(word):
            return
        # In "wipe the list" and "coffee to the list", what comes first is no name for what follows.
        following = end + (word_at(words, end) in ("to", "on", "in", "of"))
        if word_at(words, following) not in ("the", "a", "an", "my", "our"):
            yield end, None, _NAME_WORD_COST * (end - at)


def _read_number(words: Words, at: int) -> Iterator[tuple[int, float, float]]:
    return ((end, int(value) if value == int(value) else value, 0.0) for end, value in read_signed(words, at))


def one_of(choices: str) -> SlotType:
    allowed = word_set(choices)
    return SlotType(
        lambda words, at: [(at + 1, words[at], 0.0)] if word_at(words, at) in allowed else [], choices
    )


SLOT_TYPES = {
    "text": SlotType(_read_text, "any words", verbatim=True),
    "name": SlotType(_read_name, "one or two words", verbatim=True),
    "number": SlotType(_read_number, 'a number, such as "40"'),
    "duration": SlotType(read_duration, 'such as "10 minutes"', amend=Duration.amended),
    "when": SlotType(read_when, 'such as "tomorrow at 7 am" or "in 20 minutes"', amend=When.amended),
}
