"""A pack's `grammar.toml`: its words by role, and regular expressions for the shapes of its sentences.

Every expression is matched against the syllables with no spaces between them.
"""

import re
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any, NamedTuple

from heedful.languages.syllabic.spelling import AfterSpace
from heedful.languages.tokens import Token
from heedful.languages.words import Words

_REMEMBERED = 512
_LONGEST_WORD = 5  # syllables; a longer one was typed with its spaces left out
_REFERENCE = re.compile(r"(?<!\?P)<([a-z_]+)>")


class Segment(NamedTuple):
    kind: str  # the list under `[words]` that has it; empty if none does
    start: int
    end: int


@dataclass(frozen=True)
class Row:
    """Syllables as one string."""

    words: tuple[str, ...]
    gaps: tuple[bool, ...]  # whether a space came before each

    @staticmethod
    def of(words: Words) -> "Row":
        return _known(Row(tuple(words), tuple(type(word) is AfterSpace for word in words)))

    @cached_property
    def text(self) -> str:
        return "".join(self.words)

    @cached_property
    def offsets(self) -> tuple[int, ...]:
        """Of each token, and of the end."""
        return (0, *accumulate(map(len, self.words)))

    @staticmethod
    def with_pauses(tokens: Sequence[Token]) -> "Row":
        """With a comma wherever a clause ends, but for the last."""
        return Row.of([token.word + "," * token.ends_clause for token in tokens[:-1]] + _words(tokens[-1:]))

    def token_at(self, offset: int) -> int:
        """The first that starts there or later."""
        return next(at for at, start in enumerate(self.offsets) if start >= offset)

    def span(self, match: re.Match[str], group: str | int = 0) -> tuple[int, int]:
        return self.token_at(match.start(group)), self.token_at(match.end(group))

    def end_of(self, pattern: re.Pattern[str], at: int) -> int | None:
        """Where a match ends that starts at this token and is made of whole tokens."""
        found = pattern.match(self.text, self.offsets[at])
        return self.offsets.index(found.end()) if found and found[0] and found.end() in self.offsets else None


@lru_cache(_REMEMBERED)
def _known(row: Row) -> Row:
    """The first of its equals, which has its text worked out."""
    return row


def _words(tokens: Sequence[Token]) -> list[str]:
    return [token.word for token in tokens]


class Grammar:
    def __init__(self, folder: Path) -> None:
        self.tables: Mapping[str, Any] = tomllib.loads((folder / "grammar.toml").read_text("utf-8-sig"))
        self.spaces_part_words: bool = self.tables.get("spaces_part_words", False)
        self.pattern = cache(self._pattern)
        self._kinds = {kind: self.any_of(text) for kind, text in self.tables["words"].items()}
        self._segments = lru_cache(_REMEMBERED)(self._segmented)

    def compile(self, expression: str) -> re.Pattern[str]:
        """Spaces and line breaks mean nothing, and `<name>` stands for another entry of `[patterns]`."""
        return re.compile(self.expanded("".join(expression.split())))

    def expanded(self, expression: str) -> str:
        return _REFERENCE.sub(lambda name: f"(?:{self.pattern(name[1]).pattern})", expression)

    def any_of(self, entries: str) -> re.Pattern[str]:
        """For entries with spaces between them. The longest is tried first."""
        return self.compile("|".join(sorted(entries.split(), key=len, reverse=True)))

    def has(self, name: str, words: Words) -> bool:
        return bool(self.pattern(name).search("".join(words)))

    def _pattern(self, name: str) -> re.Pattern[str]:
        return self.compile(self.tables["patterns"][name])

    def segments(self, words: Words) -> list[Segment]:
        """For each syllable, the word that it is in."""
        return self._segments(Row.of(words))

    def _segmented(self, row: Row) -> list[Segment]:
        found: list[Segment] = []
        while (at := len(found)) < len(row.words):
            ends = ((row.end_of(pattern, at), kind) for kind, pattern in self._kinds.items())
            known = [(end, kind) for end, kind in ends if end]
            end, kind = max(known, key=lambda each: each[0], default=(at + 1, ""))
            found += [Segment(kind, at, end)] * (end - at)
        if self.spaces_part_words and any(row.gaps):
            _mend_strange_words(found, row.gaps)
        return found


def _mend_strange_words(segments: list[Segment], gaps: Sequence[bool]) -> None:
    """A syllable inside a word that no list has is no small word, though a particle may end it."""
    starts = [0, *(at for at, gap in enumerate(gaps) if at and gap), len(gaps)]
    for start, end in pairwise(starts):
        strange = [at for at in range(start, end) if segments[at].kind in ("", "things")]
        for at in range(start, end) if strange and end - start <= _LONGEST_WORD else ():
            kind, first, last = segments[at]
            if last - first == 1 and (at < strange[-1] or kind not in ("particles", "courtesy", "plain")):
                segments[at] = Segment(kind if kind in ("negation", "binding") else "", first, last)
