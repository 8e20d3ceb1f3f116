"""Splits a text into its written words, each with what is said for it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from heedful.languages import load
from heedful.languages.speech import speech_facts
from heedful.speaking.markup import UNSPACED

# Scripts written without spaces have a word in each character.
_OPENS = "“‘「『（《【"
_PARTS = "，。、；：！？"
_CLOSES = rf"(?:(?![-−+$¥￥€£₩]\d)[^\w\s{_OPENS}])*"
_WORD = re.compile(
    rf"([{_OPENS}]*[{UNSPACED}]{_CLOSES}"
    rf"|(?:\d：(?=\d\d)|[^\s{UNSPACED}{_PARTS}])+(?:[{_PARTS}]{_CLOSES})?|[{_PARTS}]+)(\s*)"
)
_WIDE_PAUSES = str.maketrans(dict(zip(_PARTS, (f"{mark} " for mark in ",.,;:!?"), strict=True)))


@dataclass(frozen=True)
class Reading:
    text: str
    spoken: str
    space: str

    @property
    def difference(self) -> str:
        """The spoken form, if it has other words than the written one."""
        same = re.findall(r"\w+", self.spoken.lower()) == re.findall(r"\w+", self.text.lower())
        return "" if same else self.spoken.strip(" ,.;:!?")


def read_aloud(text: str, language: str) -> list[Reading]:
    """In a language that has no pack, espeak-ng's own reading of numbers applies."""
    found = _WORD.findall(text)
    # Piper takes whatever is in double brackets for raw phonemes, and espeak-ng stops at a NUL.
    words = [re.sub(r"[\[\]\x00-\x1f\ud800-\udfff]", " ", word).strip() for word, _ in found]
    pack = load(language)
    spoken = pack.spoken_forms(words) if pack.code == language else words
    last_space = not speech_facts(language).unspaced or text[-1:].isascii()  # before the next piece
    return [
        Reading(word, aloud, " " if space or (last_space and place == len(found)) else "")
        for place, ((word, space), aloud) in enumerate(zip(found, spoken, strict=True), 1)
    ]


def said(readings: Iterable[Reading], language: str) -> str:
    """What a phonemiser is given. Piper makes no pause at a full-width mark."""
    text = "".join(reading.spoken + reading.space for reading in readings).translate(_WIDE_PAUSES)
    for written, respelt in speech_facts(language).respellings.items():
        text = text.replace(written, respelt)
    return text
