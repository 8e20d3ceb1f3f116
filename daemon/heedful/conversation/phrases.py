"""Finds a list's entries in what was said."""

from collections.abc import Iterator, Mapping
from typing import Generic, TypeVar

from heedful.conversation.tokens import Script, Tokens

Meaning = TypeVar("Meaning", bound=str)

_MOST_ENDINGS = 3


class Phrases(Generic[Meaning]):
    def __init__(self, entries: Mapping[Tokens, Meaning], script: Script) -> None:
        self._entries = entries
        self._longest = max(map(len, entries), default=0)
        self._script = script
        self._endings = set(map(script.tokens, script.endings))
        self._ending_lengths = sorted(set(map(len, self._endings)))

    def find(self, text: str) -> list[tuple[Meaning | None, Tokens]]:
        words = self._script.tokens(text)
        return [(meaning, words[start:end]) for start, end, meaning in self.cover(words)]

    def is_entry(self, words: Tokens) -> bool:
        return any(end == len(words) for end, _ in self._from(words, 0))

    def cover(self, words: Tokens) -> list[tuple[int, int, Meaning | None]]:
        """The split into entries that leaves the fewest words over, and then has the fewest entries:
        "don't stop" is one backchannel, not a word and a stop."""
        best: list[tuple[int, int, int, Meaning | None]] = [(0, 0, 0, None)] * (len(words) + 1)
        for start in reversed(range(len(words))):
            left, pieces = best[start + 1][:2]
            best[start] = (left + 1, pieces + 1, start + 1, None)
            for end, meaning in self._from(words, start):
                if (best[end][0], best[end][1] + 1) <= best[start][:2]:
                    best[start] = (best[end][0], best[end][1] + 1, end, meaning)
        cover, start = [], 0
        while start < len(words):
            cover.append((start, *best[start][2:]))
            start = best[start][2]
        return cover

    def _from(self, words: Tokens, start: int) -> Iterator[tuple[int, Meaning]]:
        """Where the entries that begin there may end, the longest entry last."""
        for end in range(start + 1, min(len(words), start + self._longest) + 1):
            if meaning := self._entries.get(words[start:end]):
                yield from ((last, meaning) for last in self._past_endings(words, end, _MOST_ENDINGS))

    def _past_endings(self, words: Tokens, at: int, most: int) -> Iterator[int]:
        yield at
        for length in self._ending_lengths if most else ():
            if at + length <= len(words) and words[at : at + length] in self._endings:
                yield from self._past_endings(words, at + length, most - 1)
