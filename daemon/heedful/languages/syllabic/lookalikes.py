"""The syllables of ordinary words can pass for a number or a time."""

from collections.abc import Callable, Iterator

from heedful.languages.costs import GUESS_COST
from heedful.languages.syllabic.forms import Read, Reading, cheapest
from heedful.languages.syllabic.spelling import AfterSpace
from heedful.languages.words import Words, word_at

_SHORT = 2  # syllables; a longer reading is seldom there by chance


def read_space(words: Words, at: int) -> list[Reading]:
    return [(at, True, 0.0)] if isinstance(word_at(words, at), AfterSpace) else []


class Lookalikes:
    def __init__(
        self, words: str, is_numeral: Callable[[str], bool], may_start: Read, spaces_part_words: bool
    ) -> None:
        """No space is ever needed, but where the language writes them, one that is there counts."""
        self._words = frozenset(words.split())
        self._longest = max(map(len, self._words))
        self._is_numeral, self._may_start, self._spaces_part_words = is_numeral, may_start, spaces_part_words

    def guard(self, read: Read) -> Read:
        """Nothing starts inside such a word or is only a piece of one. The word itself is a guess."""

        def guarded(words: Words, at: int) -> list[Reading]:
            readings = cheapest(read(tuple(words), at))
            if not readings or not self._may_start(words, at):
                return []
            spans = list(self._spans(words, at))
            is_spelt = self._is_numeral(words[at]) and not words[at][0].isdecimal()
            if any(first < at < last for first, last in spans):
                return []
            if self._is_inside_a_word(words, at):
                readings = [each for each in readings if self._is_run_on(words, at, each[0])]
            return [
                (end, value, max(cost, GUESS_COST) if (at, end) in spans else cost)
                for end, value, cost in readings
                if not any(
                    first < end < last and (first == at or (is_spelt and end - at <= _SHORT))
                    for first, last in spans
                )
            ]

        return guarded

    def _is_spaced(self, words: Words, at: int) -> bool:
        return self._spaces_part_words and bool(read_space(words, at))

    def _is_inside_a_word(self, words: Words, at: int) -> bool:
        has_spaces = any(self._is_spaced(words, each) for each in range(1, len(words)))
        return at > 0 and has_spaces and not (self._is_spaced(words, at) or words[at].isascii())

    def _is_run_on(self, words: Words, at: int, end: int) -> bool:
        """Whether a space was merely left out before it. The 구 of 친구 십 분 is not the start of ninety."""
        is_whole_word = end - at == _SHORT and self._is_spaced(words, end)
        return not self._is_spaced(words, at + 1) and (end - at > _SHORT or is_whole_word)

    def _spans(self, words: Words, at: int) -> Iterator[tuple[int, int]]:
        for first in range(max(0, at - self._longest + 1), at + _SHORT):
            for last in range(first + 2, min(first + self._longest, len(words)) + 1):
                if self._is_spaced(words, last - 1):
                    break
                if "".join(words[first:last]) in self._words:
                    yield first, last
