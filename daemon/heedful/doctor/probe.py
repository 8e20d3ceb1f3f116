"""Plays test sounds through the card and records what comes back."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from heedful.audio.alsa.card import PyAudioCard
from heedful.audio.alsa.channels import likeness
from heedful.audio.card import Captured
from heedful.audio.mixer import Mixer
from heedful.audio.samples import BLOCK_S, RATE, Samples, gain, resample

HEARD = 0.1
"""A channel this much like the test noise has heard it. Chance gives about 0.04."""
_NOISE_DB = -26.0
_TAIL_S = 0.5


def noise(seconds: float, seed: int = 0) -> Samples:
    """Up to 4 kHz, which any small loudspeaker and every resampler passes."""
    white = np.random.default_rng(seed).normal(0, gain(_NOISE_DB), round(seconds * 8000))
    return resample(white.astype(np.float32), 8000, RATE)


@dataclass(frozen=True, eq=False)
class Recording:
    blocks: Sequence[Captured]
    channels: Samples

    @property
    def start(self) -> float:
        return self.blocks[0].end - BLOCK_S

    @property
    def microphone(self) -> Samples:
        return np.concatenate([block.microphone for block in self.blocks])


class Probe:
    """Opens the card."""

    def __init__(self, card: PyAudioCard) -> None:
        self.card = card
        self.mixer = Mixer()
        self.began_at = 0.0  # when the last sound began to leave the loudspeaker, by the card's word
        self._sounds = 0
        card.open(self.mixer)

    def close(self) -> None:
        self.card.close()

    def start(self, sound: Samples) -> None:
        self._sounds += 1
        self.mixer.play(self._sounds, sound, RATE)

    def _record(self, until: float) -> list[tuple[Captured, Samples]]:
        read = [self.card.read_channels()]
        while read[-1][0].end < until:
            read.append(self.card.read_channels())
        return read

    def listen(self, seconds: float) -> Recording:
        return _joined(self._record(self.card.now() + seconds))

    def _lead_in(self, sound: Samples) -> list[tuple[Captured, Samples]]:
        self._record(self.card.now())  # what was captured earlier is not part of this
        self.start(sound)
        read = []
        while True:
            read.append(self.card.read_channels())
            end = read[-1][0].end
            sounding, position = self.mixer.position(end)
            if sounding == self._sounds:
                self.began_at = end - position
                return read

    def play(self, sound: Samples) -> Recording:
        read = self._lead_in(sound)
        return _joined(read + self._record(self.began_at + len(sound) / RATE + _TAIL_S))

    def time_flush(self, channel: int, after_s: float = 0.6) -> float | None:
        """Seconds from a flush until the sound ends on that channel; None if it is not heard there."""
        sound = noise(after_s + 5.0)
        read = self._lead_in(sound)
        read += self._record(self.began_at + after_s)
        asked_at = self.card.now()
        self.mixer.drop(self._sounds)
        recording = _joined(read + self._record(self.card.flush() + _TAIL_S))
        heard = recording.channels[:, channel]
        (alike,), (delay,) = likeness(heard[:, None], sound[: round(after_s * RATE)])
        if alike < HEARD or delay < 0:
            return None
        # The product with the noise itself sums upward only while the direct sound lasts, so the
        # room's reverberation is not counted.
        heard = heard[round(delay * RATE) :][: len(sound)]
        product = heard * sound[: len(heard)]
        mean = product[: round(after_s * RATE)].mean()
        end = int(np.argmax(np.cumsum(product / mean - 0.5)))
        return max(recording.start + float(delay) + end / RATE - asked_at, 0.0)


def _joined(read: Sequence[tuple[Captured, Samples]]) -> Recording:
    return Recording([block for block, _ in read], np.concatenate([channels for _, channels in read]))
