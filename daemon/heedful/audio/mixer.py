"""Mixes speech, the chime and the ring for the card, and knows how far a reply has really been played."""

import threading
from collections import deque
from typing import NamedTuple

import numpy as np
import soxr

from heedful.audio import tones
from heedful.audio.samples import RATE, Samples, gain, silence

_FALL_S = 0.004
_RISE_S = 0.03
_RING_UNDER_SPEECH = 0.2


def volume_gain(volume: int) -> float:
    return (volume / 100) ** 2


class _Stretch(NamedTuple):
    """Speech that has been handed to the card."""

    heard_at: float
    reply: int
    position: float
    seconds: float


class _Gain:
    """Moves to its target in a straight line, so that nothing clicks."""

    def __init__(self) -> None:
        self.target = 1.0
        self._now = 1.0

    def apply(self, audio: Samples, rate: int) -> Samples:
        if self._now == self.target:
            return audio * np.float32(self._now)
        slope = 1 / (rate * _RISE_S) if self.target > self._now else -1 / (rate * _FALL_S)
        line = self._now + slope * np.arange(1, len(audio) + 1)
        ramp = line.clip(min(self._now, self.target), max(self._now, self.target))
        self._now = float(ramp[-1])
        return np.asarray(audio * ramp, np.float32)

    def settle(self) -> None:
        self._now = self.target


class Mixer:
    """`render` runs in the card's callback, so the lock is never held over anything slow."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._rate = RATE
        self._clips: deque[Samples] = deque()
        self._resampler: soxr.ResampleStream | None = None
        self._reply = 0
        self._frames_rendered = 0
        self._stretches: deque[_Stretch] = deque(maxlen=512)
        self._chime = silence(0)
        self._ring_round = tones.ring(RATE)
        self._ring_at: int | None = None
        self._ring_gain = _Gain()
        self._gain = _Gain()
        self._volume = 1.0
        self._duck = 1.0
        self.next_heard_at = 0.0
        """When a change made now will reach the loudspeaker."""

    def attach(self, rate: int) -> None:
        ring_round = tones.ring(rate)
        with self._lock:
            if rate != self._rate:
                self._clips.clear()
            self._rate, self._ring_round = rate, ring_round

    def play(self, reply: int, audio: Samples, rate: int, goes_on: bool = False) -> None:
        """`goes_on`: the reply's next audio follows this with no seam."""
        if reply != self._reply or self._resampler is None:
            self._resampler = soxr.ResampleStream(rate, self._rate, 1) if rate != self._rate else None
        if self._resampler:
            audio = self._resampler.resample_chunk(audio, last=not goes_on)
        if not goes_on:
            self._resampler = None
        with self._lock:
            if reply != self._reply:
                self._clips.clear()  # only the last reply's closing pause can be left
                self._reply, self._frames_rendered = reply, 0
            self._clips.append(audio)

    def drop(self, reply: int) -> bool:
        """Play no more of the reply. Says whether any of it has gone to the card."""
        with self._lock:
            if reply == self._reply:
                self._clips.clear()
            return reply == self._reply and self._frames_rendered > 0

    def position(self, t: float) -> tuple[int, float]:
        """The reply that last sounded by `t`, and how many seconds of it had left the loudspeaker."""
        with self._lock:
            for stretch in reversed(self._stretches):
                if stretch.heard_at <= t:
                    return stretch.reply, stretch.position + min(t - stretch.heard_at, stretch.seconds)
        return 0, 0.0

    def chime(self) -> None:
        chime = tones.chime(self._rate)
        with self._lock:
            self._chime = chime

    def ring(self, on: bool) -> None:
        with self._lock:
            self._ring_at = 0 if on else None

    def set_volume(self, factor: float) -> None:
        self._volume = factor
        self._gain.target = self._volume * self._duck

    def duck(self, decibels: float) -> None:
        self._duck = gain(-decibels)
        self._gain.target = self._volume * self._duck

    def render(self, frames: int, heard_at: float) -> Samples:
        out = silence(frames)
        with self._lock:
            self.next_heard_at = heard_at + frames / self._rate
            if not (self._clips or len(self._chime) or self._ring_at is not None):
                self._gain.settle()
                return out
            speaking = self._add_speech(out, heard_at)
            chime, self._chime = self._chime[:frames], self._chime[frames:]
            out[: len(chime)] += chime
            if self._ring_at is not None:
                ring = self._ring_round.take(np.arange(self._ring_at, self._ring_at + frames), mode="wrap")
                self._ring_at = (self._ring_at + frames) % len(self._ring_round)
                self._ring_gain.target = _RING_UNDER_SPEECH if speaking else 1.0
                out += self._ring_gain.apply(ring, self._rate)
            return np.clip(self._gain.apply(out, self._rate), -1, 1)

    def _add_speech(self, out: Samples, heard_at: float) -> bool:
        filled = 0
        while self._clips and filled < len(out):
            clip = self._clips.popleft()
            part, rest = clip[: len(out) - filled], clip[len(out) - filled :]
            out[filled : filled + len(part)] = part
            filled += len(part)
            if len(rest):
                self._clips.appendleft(rest)
        if filled:
            position = self._frames_rendered / self._rate
            self._stretches.append(_Stretch(heard_at, self._reply, position, filled / self._rate))
            self._frames_rendered += filled
        return filled > 0
