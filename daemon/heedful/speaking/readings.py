"""Splits a text into its written words, each with what is said for it."""

import re
from dataclasses import dataclass

from heedful.languages import load
from heedful.speaking.markup import UNSPACED

# Scripts written without spaces have a word in each character.
_WORD = re.compile(rf"([“「『（《]*[{UNSPACED}][^\w\s“「『（《]*|[^\s{UNSPACED}]+)(\s*)")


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
    return [
        Reading(word, said, " " if space or place == len(found) else "")
        for place, ((word, space), said) in enumerate(zip(found, spoken, strict=True), 1)
    ]
