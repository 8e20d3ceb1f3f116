"""Converts a live stream to `RATE`. soxr works in bursts, which would delay capture by up to 50 ms."""

import math

import numpy as np

from heedful.audio._native import Polyphase
from heedful.audio.samples import RATE, Samples

_ZERO_CROSSINGS = 24
_CUTOFF = 0.94
_KAISER_BETA = 7.0


class Converter:
    """A polyphase windowed sinc. Output n is the input at time n / RATE; it comes `delay` samples late."""

    def __init__(self, rate: int) -> None:
        common = math.gcd(rate, RATE)
        up, down = RATE // common, rate // common
        band = min(1.0, RATE / rate)
        half = math.ceil(_ZERO_CROSSINGS / band)
        offsets = np.arange(1 - half, half + 1) - np.arange(up)[:, None] / up
        window = np.i0(_KAISER_BETA * np.sqrt(1 - (offsets / half) ** 2))
        taps = np.sinc(offsets * band * _CUTOFF) * window
        self.filter = Polyphase(taps / taps.sum(axis=1, keepdims=True), up, down)
        self.delay = 0 if rate == RATE else math.ceil(half * RATE / rate)

    def restart(self, frame: int) -> int:
        """The next input is this frame, with silence before it. Returns the next output's number."""
        return self.filter.restart(frame)

    def convert(self, audio: Samples) -> Samples:
        """Frames are rows; any columns are channels."""
        if not self.delay:
            return audio
        return self.filter.convert(audio, math.prod(audio.shape[1:])).reshape(-1, *audio.shape[1:])
