"""The sentences, clauses and items of a reply's text. Places in it are counted in characters."""

import re
from collections.abc import Iterable
from itertools import pairwise
from statistics import median

from heedful.conversation.tokens import SYLLABLE, is_syllable, is_unspaced

_CLOSERS = "\"'”’)]」』）"
_WIDE_MARKS = "。！？，；：、"
# A word ends at a space, at a full-width mark, or at a plain one that a syllable follows.
_WORD = re.compile(
    rf"[^\s{_WIDE_MARKS}]+?(?:[,;!?](?={SYLLABLE})|(?=[\s{_WIDE_MARKS}]|\Z))[{_WIDE_MARKS}”’」』）]*\s*|\S\s*"
)
# "Dr." and "p.m." by their shape, in any language that has capitals.
_ABBREVIATION = re.compile(r"[A-Z][b-df-hj-np-tv-xz]{0,2}\.|(?:\w\.){2,}")
_SENTENCE_MARKS, _CLAUSE_MARKS = tuple(".!?…。！？"), tuple(",;:，；：、")
_ITEM_LETTERS = 20
_SYLLABLE_LETTERS = 3
_ITEM_MARK = "、"


def sentence_starts(text: str) -> list[int]:
    return _starts(text, _SENTENCE_MARKS)


def clause_starts(text: str) -> list[int]:
    return _starts(text, _SENTENCE_MARKS + _CLAUSE_MARKS)


def step_starts(text: str, joiners: Iterable[str]) -> list[int]:
    """What "next" and "go back" move by: sentences, and the items of a sentence that is a list."""
    starts = []
    for start, end in pairwise([*sentence_starts(text), len(text)]):
        starts += [start + at for at in _item_starts(text[start:end], joiners)]
    return starts


def letters(text: str) -> int:
    """A length that does not depend on how pieces were joined."""
    return len("".join(text.split()))


def spoken_letters(text: str) -> int:
    """A length that takes about as long to say in any script."""
    return letters(text) + (_SYLLABLE_LETTERS - 1) * sum(map(is_syllable, text))


def as_sentence(clause: str) -> str:
    clause = clause.rstrip(" " + "".join(_CLAUSE_MARKS))
    return clause + ("。" if any(map(is_unspaced, clause)) else ".") * clause[-1:].isalnum()


def past_letters(text: str, start: int, count: int) -> int:
    places = [at for at in range(start, len(text)) if not text[at].isspace()][: max(0, count)]
    return places[-1] + 1 if places else start


def clause_start(text: str, heard: int) -> int:
    """Where to go on from, when so many characters have been heard."""
    return len(text) if heard >= len(text) else last_before(clause_starts(text), heard + 1)


def last_before(starts: Iterable[int], at: int) -> int:
    return max((start for start in starts if start <= at), default=0)


def _item_starts(sentence: str, joiners: Iterable[str]) -> list[int]:
    starts = clause_starts(sentence)
    joins = [_joined_at(sentence, word, starts[-1]) for word in joiners]
    starts += [max(joins)] if any(joins) else []
    lengths = [spoken_letters(sentence[start:end]) for start, end in pairwise([*starts, len(sentence)])]
    announced = _ITEM_MARK in sentence or any(
        sentence[:start].rstrip().endswith((":", "：", ";", "；")) for start in starts
    )
    is_list = len(starts) >= 3 if announced else len(starts) >= 4 and median(lengths) <= _ITEM_LETTERS
    return starts if is_list else [0]


def _joined_at(sentence: str, joiner: str, last_clause: int) -> int:
    """Where a list's last item begins, or 0. With no spaces, a joiner may be part of a word anywhere else."""
    if not is_unspaced(joiner):
        return sentence.rfind(f" {joiner} ", last_clause) + 1
    return (
        max(0, sentence.find(joiner, last_clause + 1)) if sentence[:last_clause].endswith(_ITEM_MARK) else 0
    )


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
