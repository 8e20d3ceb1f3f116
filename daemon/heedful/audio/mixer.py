"""Mixes speech, the chime, the ring and music for the card, and knows how far a reply has been played."""

import soxr

from heedful.audio import tones
from heedful.audio._native import Mix
from heedful.audio.music import MusicQueue
from heedful.audio.samples import RATE, Samples, gain


def volume_gain(volume: int) -> float:
    return (volume / 100) ** 2


class Mixer:
    """The card's callback renders `mix`, in C, and so never waits for the interpreter."""

    def __init__(self) -> None:
        self.mix = Mix()
        self.music = MusicQueue(self.mix)
        self._resampler: soxr.ResampleStream | None = None
        self._reply = 0
        self._volume = 1.0
        self._duck = 1.0
        self.attach(RATE)

    @property
    def next_heard_at(self) -> float:
        """When a change made now will reach the loudspeaker."""
        return self.mix.next_heard_at()

    def attach(self, rate: int) -> None:
        self._rate = rate
        self.mix.attach(rate, tones.ring(rate))

    def play(self, reply: int, audio: Samples, rate: int, goes_on: bool = False) -> None:
        """`goes_on`: the reply's next audio follows this with no seam."""
        if reply != self._reply or self._resampler is None:
            self._resampler = soxr.ResampleStream(rate, self._rate, 1) if rate != self._rate else None
        if self._resampler:
            audio = self._resampler.resample_chunk(audio, last=not goes_on)
        if not goes_on:
            self._resampler = None
        self._reply = reply
        self.mix.play(reply, audio)

    def drop(self, reply: int) -> bool:
        """Play no more of the reply. Says whether any of it has gone to the card."""
        return self.mix.drop(reply)

    def position(self, t: float) -> tuple[int, float]:
        """The reply that last sounded by `t`, and how many seconds of it had left the loudspeaker."""
        return self.mix.position(t)

    def chime(self) -> None:
        self.mix.chime(tones.chime(self._rate))

    def ring(self, on: bool) -> None:
        self.mix.ring(on)

    def set_volume(self, factor: float) -> None:
        self._volume = factor
        self.mix.set_gain(self._volume * self._duck)

    def duck(self, decibels: float) -> None:
        self._duck = gain(-decibels)
        self.mix.set_gain(self._volume * self._duck)

    def render(self, frames: int, heard_at: float) -> Samples:
        return self.mix.render(frames, heard_at)

    def render_stereo(self, frames: int, heard_at: float) -> Samples:
        return self.mix.render(frames, heard_at, True).reshape(2, frames)
