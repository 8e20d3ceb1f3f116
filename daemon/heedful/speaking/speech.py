"""Synthesised speech and its word times."""

from dataclasses import dataclass
from typing import Protocol

from heedful.audio.samples import Samples
from heedful.conversation.heard import Word


@dataclass(frozen=True, eq=False)
class Speech:
    audio: Samples
    rate: int
    words: tuple[Word, ...]  # every written word of the text, in order, timed from the audio's start

    @property
    def duration_s(self) -> float:
        return len(self.audio) / self.rate


class Voice(Protocol):
    def speak(self, text: str, rate: float = 1.0) -> Speech:
        """One sentence or clause, with the pause that should follow it."""
