"""The two streams' callbacks. They copy and keep time; the work is done by whoever reads the card."""

import math
import queue
from collections import deque
from collections.abc import Mapping
from time import monotonic
from typing import NamedTuple

import numpy as np
import pyaudio

from heedful.audio.card import Playback
from heedful.audio.samples import BLOCK_S, Samples, to_pcm16

MAX_BACKLOG_S = 2.0
_ORIGIN_WINDOW_S = 1.0


class Origin:
    """When a stream's frame 0 passed the converter, on the monotonic clock.

    A callback can only run late, so the earliest recent estimate is the best, and it follows drift too.
    """

    def __init__(self) -> None:
        self._lows: deque[tuple[float, float]] = deque()

    def update(self, now: float, estimate: float) -> float:
        lows = self._lows
        while lows and lows[-1][1] >= estimate:
            lows.pop()
        lows.append((now, estimate))
        while lows[0][0] < now - _ORIGIN_WINDOW_S:
            lows.popleft()
        return lows[0][1]


class CaptureClock:
    """Follows the microphone's samples while there are any, and the monotonic clock between openings."""

    def __init__(self) -> None:
        self.origin = monotonic()

    def now(self) -> float:
        return monotonic() - self.origin


class Recorded(NamedTuple):
    start: float  # on the capture clock
    data: bytes
    after_gap: bool


class Recorder:
    def __init__(self, clock: CaptureClock, rate: int) -> None:
        self._clock = clock
        self._rate = rate
        self._origin = Origin()
        self._start: float | None = None
        self._frames = 0
        self._gap = True
        self.periods: queue.SimpleQueue[Recorded] = queue.SimpleQueue()
        self.overruns = 0

    def __call__(self, data: bytes, frames: int, times: Mapping[str, float], flags: int) -> tuple[None, int]:
        now = monotonic()
        began = now - max(times["current_time"] - times["input_buffer_adc_time"], frames / self._rate)
        if self._start is None or flags & pyaudio.paInputOverflow:
            # Nobody counts the lost frames, so the clock steps over the gap by the time it took.
            resumed = began - self._clock.origin
            if self._start is not None:
                self.overruns += 1
                resumed = max(resumed, self._start + self._frames / self._rate)
            self._start = math.ceil(resumed / BLOCK_S) * BLOCK_S
            self._frames, self._origin, self._gap = 0, Origin(), True
        start = self._start + self._frames / self._rate
        self._frames += frames
        self._clock.origin = self._origin.update(now, began - start)
        if self.periods.qsize() * BLOCK_S < MAX_BACKLOG_S:
            self.periods.put(Recorded(start, data, self._gap))
            self._gap = False
        elif not self._gap:
            self.overruns += 1
            self._gap = True
        return None, pyaudio.paContinue


class Played(NamedTuple):
    frame: int  # since playback last started
    heard_at: float
    audio: Samples


class Player:
    def __init__(self, clock: CaptureClock, source: Playback, rate: int, channels: int, hiss: bool) -> None:
        self._clock = clock
        self._source = source
        self._channels = channels
        # Two steps of the converter, 84 dB down: amplifiers that sleep on digital silence stay awake.
        self._hiss = np.random.default_rng(0).uniform(-1e-4, 1e-4, rate).astype(np.float32) if hiss else None
        self.rate = rate
        self.played: deque[Played] = deque(maxlen=1024)
        self.underruns = 0
        self.failure: Exception | None = None
        self.restart()

    def restart(self) -> None:
        """Call while the stream is stopped."""
        self._origin = Origin()
        self._frames = 0
        self.queued_until = self._clock.now()

    def __call__(self, _: bytes, frames: int, times: Mapping[str, float], flags: int) -> tuple[bytes, int]:
        if self._frames and flags & pyaudio.paOutputUnderflow:
            self.underruns += 1
            self.restart()
        now = monotonic()
        elapsed = self._frames / self.rate
        due = now + max(times["output_buffer_dac_time"] - times["current_time"], 0.0)
        heard_at = max(self._origin.update(now, due - elapsed) + elapsed, now) - self._clock.origin
        self.queued_until = heard_at + frames / self.rate
        try:
            audio = self._source.render(frames, heard_at)
        except Exception as error:  # PyAudio would raise it in the main thread, at any point
            self.failure = error
            return b"", pyaudio.paAbort
        self.played.append(Played(self._frames, heard_at, audio))
        self._frames += frames
        if self._hiss is not None:
            start = self._frames % (len(self._hiss) - frames)
            audio = audio + self._hiss[start : start + frames]
        elif not np.count_nonzero(audio):
            return bytes(2 * frames * self._channels), pyaudio.paContinue
        return to_pcm16(audio).repeat(self._channels).tobytes(), pyaudio.paContinue
