"""The sentences, clauses and items of a reply's text. Places in it are counted in characters."""

import re
from collections.abc import Iterable

_CLOSERS = "\"'”’)]」』）"
_WORD = re.compile(r"[^\s。！？，；：、]+[。！？，；：、”’」』）]*\s*|\S\s*")
# "Dr." and "p.m." by their shape, in any language that has capitals.
_ABBREVIATION = re.compile(r"[A-Z][b-df-hj-np-tv-xz]{0,2}\.|(?:\w\.){2,}")
_SENTENCE_MARKS, _CLAUSE_MARKS = tuple(".!?…。！？"), tuple(",;:，；：、")


def sentence_starts(text: str) -> list[int]:
    return _starts(text, _SENTENCE_MARKS)


def clause_starts(text: str) -> list[int]:
    return _starts(text, _SENTENCE_MARKS + _CLAUSE_MARKS)


def clause_start(text: str, heard: int) -> int:
    """Where to go on from, when so many characters have been heard."""
    return len(text) if heard >= len(text) else last_before(clause_starts(text), heard + 1)


def last_before(starts: Iterable[int], at: int) -> int:
    return max((start for start in starts if start <= at), default=0)


def _starts(text: str, marks: tuple[str, ...]) -> list[int]:
    starts = [0]
    for found in _WORD.finditer(text):
        word, following = found[0].rstrip().rstrip(_CLOSERS), text[found.end() : found.end() + 1]
        runs_on = word.endswith(".") and (following.islower() or _is_title(word))
        if following and word.endswith(marks) and not runs_on:
            starts.append(found.end())
    return starts


def _is_title(word: str) -> bool:
    return _ABBREVIATION.fullmatch(word) is not None and word[0].isupper()
