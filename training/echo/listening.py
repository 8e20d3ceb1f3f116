"""The front end in the simulated room, with a reply that is fixed beforehand."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.random import Generator
from numpy.typing import NDArray

from heedful.audio.card import Captured, Reference
from heedful.audio.echo.front_end import FrontEnd
from heedful.audio.room import Acoustics, RoomCard
from heedful.audio.samples import BLOCK, RATE, Samples, silence
from heedful.bench.scene import lay
from heedful.config.echo import EchoSettings
from training.echo.sounds import pick

THRESHOLD, RUN = 0.6, 2
"""An onset is this many blocks in a row with `near_voice` at the threshold or above."""
_SAME_ONSET = RATE // 2 // BLOCK


@dataclass(frozen=True, eq=False)
class Heard:
    linear: Samples
    gated: Samples
    near_voice: NDArray[np.float64]

    def alarms(self, threshold: float = THRESHOLD, run: int = RUN) -> NDArray[np.intp]:
        """The sample at which each block that completes a run ends."""
        runs = sliding_window_view(self.near_voice >= threshold, run).all(axis=1)
        return (np.flatnonzero(runs) + run) * BLOCK

    def onsets(self, threshold: float = THRESHOLD, run: int = RUN) -> int:
        """Alarms within half a second of each other count once."""
        return int((np.diff(self.alarms(threshold, run), prepend=-RATE) > _SAME_ONSET * BLOCK).sum())


class Track:
    def __init__(self, audio: Samples) -> None:
        self._audio = np.pad(audio, (0, RATE))

    def attach(self, rate: int) -> None: ...

    def render(self, frames: int, heard_at: float) -> Samples:
        rendered, self._audio = self._audio[:frames], self._audio[frames:]
        return rendered


def clean(settings: EchoSettings, blocks: Iterable[Captured], reference: Reference) -> Heard:
    """From a cold start."""
    front_end = FrontEnd(settings)
    cleaned = [front_end.process(block, reference) for block in blocks]
    return Heard(
        np.concatenate([block.linear for block in cleaned]),
        np.concatenate([block.gated for block in cleaned]),
        np.array([block.near_voice or 0.0 for block in cleaned]),
    )


def capture(
    acoustics: Acoustics, reply: Samples, volume: Samples, sounds: Samples, seed: int
) -> list[Captured]:
    card = RoomCard(acoustics, sounds, reply[: 8 * RATE], seed, record=False)
    card.open(Track(reply * np.convolve(volume, np.full(80, 1 / 80, np.float32), "same")))
    return [card.read() for _ in range(len(reply) // BLOCK)]


def talk(random: Generator, sentences: list[Samples], count: int) -> Samples:
    reply, at = silence(count), 0
    while at < count:
        sentence = pick(random, sentences)
        lay(reply, sentence, at / RATE)
        at += len(sentence) + RATE // 10
    return reply
