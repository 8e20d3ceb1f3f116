"""Converts a live stream to `RATE`. soxr works in bursts, which would delay capture by up to 50 ms."""

import math

import numpy as np

from heedful.audio._native import polyphase
from heedful.audio.samples import RATE, Samples

_ZERO_CROSSINGS = 24
_CUTOFF = 0.94
_KAISER_BETA = 7.0


class Converter:
    """A polyphase windowed sinc. Output n is the input at time n / RATE; it comes `delay` samples late."""

    def __init__(self, rate: int) -> None:
        common = math.gcd(rate, RATE)
        self._up, self._down = RATE // common, rate // common
        band = min(1.0, RATE / rate)
        self._half = math.ceil(_ZERO_CROSSINGS / band)
        offsets = np.arange(1 - self._half, self._half + 1) - np.arange(self._up)[:, None] / self._up
        window = np.i0(_KAISER_BETA * np.sqrt(1 - (offsets / self._half) ** 2))
        taps = np.sinc(offsets * band * _CUTOFF) * window
        self._taps = (taps / taps.sum(axis=1, keepdims=True)).astype(np.float32)
        self.delay = 0 if rate == RATE else math.ceil(self._half * RATE / rate)
        self.restart(0)

    def restart(self, frame: int) -> int:
        """The next input is this frame, with silence before it. Returns the next output's number."""
        self._held: Samples | None = None
        self._held_from = frame - self._half
        self._next = -(-frame * self._up // self._down)
        return self._next

    def convert(self, audio: Samples) -> Samples:
        """Frames are rows; any columns are channels."""
        if self._up == self._down:
            return audio
        if self._held is None:
            self._held = np.zeros((self._half, *audio.shape[1:]), np.float32)
        held = self._held = np.concatenate((self._held, audio))
        end = -(-(self._held_from + len(held) - self._half) * self._up // self._down)
        if end <= self._next:
            return audio[:0]
        converted = self._filter(held, end)
        used = (end - 1) * self._down // self._up + 1 - self._half - self._held_from
        self._next, self._held, self._held_from = end, held[used:], self._held_from + used
        return converted

    def _filter(self, held: Samples, end: int) -> Samples:
        start = self._next * self._down + (1 - self._half - self._held_from) * self._up
        channels, count = held.size // len(held), end - self._next
        filtered = polyphase(held, channels, self._taps, self._up, self._down, start, count)
        return filtered.reshape(count, *held.shape[1:])
