"""The software reference: what was played, laid on the capture clock by the card's timestamps."""

import math
from typing import NamedTuple

from heedful.audio._native import energy
from heedful.audio.alsa.converter import Converter
from heedful.audio.samples import BLOCK, RATE, Samples, silence

LEAD_S = 0.016
"""The reference is given this much early, since a canceller can model a delay but never an advance."""

# Any move costs the canceller what it has learned, so jitter is ignored, and drift waits for a pause.
_SLACK_IN_PAUSE_S = 0.004
_SLACK_IN_SOUND_S = 0.012
_SETTLING_S = 1.5
_PAUSE_S = 0.3
_SPAN = 512 * BLOCK
_NOTHING = silence(BLOCK)
_NOTHING.flags.writeable = False


class Played(NamedTuple):
    frame: int  # since playback last started
    heard_at: float
    audio: Samples


class SoftwareReference:
    def __init__(self, rate: int) -> None:
        self._rate = rate
        self._ring = silence(_SPAN)
        self._taken = 0  # positions count samples of the capture clock
        self._written = 0
        self._origin = 0.0  # when playback's frame 0 was heard
        self._used_origin: float | None = None
        self._converter = Converter(rate)
        self._made = 0  # samples at `RATE` since frame 0
        self._pause_s = math.inf
        self._moved = False

    @property
    def resting(self) -> bool:
        """Nothing is playing or about to."""
        return self._pause_s >= _PAUSE_S and self._written <= self._taken

    def add(self, played: Played) -> None:
        if not played.frame:
            self._pause_s = math.inf
        was_paused = self._pause_s >= _PAUSE_S
        elapsed = played.frame / self._rate
        slack = _SLACK_IN_SOUND_S
        if was_paused:
            slack = _SLACK_IN_PAUSE_S if elapsed > _SETTLING_S else 0.0
        if abs(played.heard_at - elapsed - self._origin) > slack:
            self._origin = played.heard_at - elapsed
        self._pause_s = 0.0 if energy(played.audio) else self._pause_s + len(played.audio) / self._rate
        if self._pause_s >= _PAUSE_S:
            return
        if was_paused:
            self._made = self._converter.restart(played.frame)
        self._moved |= self._used_origin not in (None, self._origin)
        self._used_origin = self._origin
        self._write(self._converter.convert(played.audio))

    def _write(self, audio: Samples) -> None:
        start = round((self._origin - LEAD_S) * RATE) + self._made
        self._made += len(audio)
        late = max(self._taken - start, 0)
        if late < len(audio):
            self._put(start + late, audio[late:])
            self._written = max(self._written, start + len(audio))

    def _put(self, start: int, audio: Samples) -> None:
        at = start % _SPAN
        if at + len(audio) <= _SPAN:
            self._ring[at : at + len(audio)] = audio
        else:
            self._ring.put(range(at, at + len(audio)), audio, mode="wrap")

    def cut(self, at: float) -> None:
        """What was due after `at` has been dropped."""
        start = max(round((at - LEAD_S) * RATE), self._taken)
        self._put(start, silence(max(self._written - start, 0)))

    def take(self, start: int) -> tuple[Samples, bool]:
        """The block from this sample on, and whether the alignment has moved since the last one."""
        skipped_from, self._taken = self._taken, start + BLOCK
        if self._written <= skipped_from:
            return _NOTHING, False
        moved, self._moved = self._moved, False
        if start >= self._written or self._written - start > _SPAN:
            self._ring[:] = 0
            return _NOTHING, moved
        block = self._ring[start % _SPAN :][:BLOCK].copy()
        spent = max(skipped_from, self._written - _SPAN)
        self._put(spent, silence(max(self._taken - spent, 0)))
        return block, moved
