"""A word of a request, in one spelling, beside the text that it came from."""

from collections.abc import Sequence
from typing import NamedTuple


class Token(NamedTuple):
    word: str
    written: str  # as it came, with what followed it; empty for the second half of "what's"

    @property
    def ends_clause(self) -> bool:
        return self.written.rstrip()[-1:] in tuple(",.;:?!、。，；：？！")


def written(tokens: Sequence[Token]) -> str:
    return exactly(tokens).rstrip("?!？！ ")


def exactly(tokens: Sequence[Token]) -> str:
    """For dictation, where a last "!" may be part of a password."""
    text = "".join(token.written for token in tokens).strip().rstrip(" \t\n,.;:-—–、。，；：")
    if sum(map(text.count, '"“”')) % 2 or (text[:1] in '"“' and text[-1:] in '"”'):
        text = text.strip('"“” ,.')
    return text
