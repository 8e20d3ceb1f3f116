"""One token for each syllable, so that spaces never matter."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass

from heedful.languages.tokens import Token
from heedful.languages.words import Words

_PIECE = re.compile(
    r"\d{1,3}(?:,\d{3})+(?:\.\d+)?|\d+(?:[:.]\d+)*|[A-Za-zÀ-ÖØ-öø-ɏ]+|[^\W\d_]|[%+*/×÷^()~=−]"
    r"|(?<![A-Za-z])-(?= ?[-(]?\d)"
)
_RECOGNISER_MARKS = re.compile(r"\[(\d+)\]|<UNK>")  # Vosk's
_LONGEST_TERM = 6
_SUM = re.compile(r"[\d)] ?[-+*/×÷^−] ?[-(\d]")


class AfterSpace(str):
    """A token that had a space or punctuation before it. It is equal to one that had none."""


@dataclass(frozen=True)
class Syllables:
    fillers: str
    """A regular expression for "um"."""
    fold: Callable[[str], str] = str
    """Into one script and one spelling, character for character."""

    def tokenise(self, text: str) -> list[Token]:
        text = _RECOGNISER_MARKS.sub(r"\1", unicodedata.normalize("NFC", text))
        plain = "".join(map(_narrow, text))
        plain = re.sub(self.fillers, lambda filler: " " * len(filler[0]), self.fold(plain))
        is_sum = _SUM.search(plain)
        pieces = [piece for piece in _PIECE.finditer(plain) if is_sum or piece[0] not in "()"]
        starts = [*(piece.start() for piece in pieces), len(text)]
        return [
            Token(_word(piece), text[start:end])
            for piece, start, end in zip(pieces, starts, starts[1:], strict=False)
        ]

    def words_of(self, text: str) -> list[str]:
        return [token.word for token in self.tokenise(text)]

    def terms(self, words: Words) -> set[str]:
        sizes = range(1, _LONGEST_TERM + 1)
        return {"".join(words[at : at + size]) for at in range(len(words)) for size in sizes}

    def joined(self, words: Words) -> str:
        return re.sub(r"(?<![a-z]) | (?![a-z])", "", " ".join(words))

    def singular(self, word: str) -> str:
        return word


def _word(piece: re.Match[str]) -> str:
    word, before = piece[0].casefold().replace(",", "").replace("−", "-"), piece.string[: piece.start()]
    return word if before[-1:].isalnum() else AfterSpace(word)


def _narrow(character: str) -> str:
    """Full-width digits and letters become plain ones. A full-width comma is never part of a number."""
    plain = unicodedata.normalize("NFKC", character)
    return plain if len(plain) == 1 and plain != "," else character
