"""Synthesised speech and its word times."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from heedful.audio.samples import Samples
from heedful.conversation.heard import Word, later


@dataclass(frozen=True, eq=False)
class Speech:
    audio: Samples
    rate: int
    words: tuple[Word, ...]  # every written word of the text, in order, timed from the audio's start
    rest: str = ""  # if this is only the opening of a piece, the words that have not ended in it

    @property
    def duration_s(self) -> float:
        return len(self.audio) / self.rate


class Voice(Protocol):
    def speak(self, text: str, rate: float = 1.0) -> Speech:
        """One sentence or clause, with the pause that should follow it."""

    def speak_promptly(self, text: str, rate: float = 1.0) -> Iterator[Speech]:
        """The same, perhaps as an opening and then the rest, which follows it with no seam."""
        yield self.speak(text, rate)


def joined(parts: Sequence[Speech]) -> Speech:
    words: list[Word] = []
    for number, part in enumerate(parts):
        words += later(part.words, sum(earlier.duration_s for earlier in parts[:number]))
    return Speech(np.concatenate([part.audio for part in parts]), parts[0].rate, tuple(words))
