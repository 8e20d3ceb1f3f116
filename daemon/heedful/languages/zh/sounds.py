"""Chinese by its sound. Recognisers pick the wrong character far more often than the wrong syllable."""

import os
import re
from collections.abc import Iterable
from functools import cache

# Its dictionary of phrases would cost 30 MB, and only tells apart the readings of one character.
os.environ.setdefault("PYPINYIN_NO_PHRASES", "1")

from pypinyin import lazy_pinyin

_OFTEN_MERGED = re.compile(r"(?<=^[zcs])h|(?<=[ie]n)g$")  # by southern speakers, and so by recognisers
_SECOND_READINGS = {"调": "tiao", "长": "chang", "乐": "yue"}  # the ones that requests use


@cache
def _syllable(character: str) -> str:
    return _OFTEN_MERGED.sub("", _SECOND_READINGS.get(character) or lazy_pinyin(character)[0])


def sound(text: str) -> str:
    """Pinyin with no tones."""
    return " ".join(map(_syllable, text))


class Homophones:
    """Respells what sounds like one of a few words, and has one of its characters, as that word."""

    def __init__(self, words: Iterable[str], others: Iterable[str]) -> None:
        """`others` are real words that happen to sound the same."""
        self._words = {sound(word): word for word in words}
        self._sizes = sorted({len(word) for word in self._words.values()}, reverse=True)
        self._kept = {*self._words.values(), *others}

    def respelt(self, text: str) -> str:
        at, kept = 0, list(text)
        while at < len(text):
            runs = [text[at : at + size] for size in self._sizes if at + size <= len(text)]
            word = next(filter(None, map(self._meant, runs)), text[at])
            kept[at : at + len(word)] = word
            at += len(word)
        return "".join(kept)

    def _meant(self, run: str) -> str | None:
        if run in self._kept:
            return run
        word = self._words.get(sound(run))
        changed = [heard for heard, meant in zip(run, word or run, strict=True) if heard != meant]
        # A number is never taken for anything else: 加上五 is not 加上午.
        is_near = (len(changed) < len(run) or len(run) > 2) and not any(map(str.isnumeric, changed))
        return word if is_near else None
