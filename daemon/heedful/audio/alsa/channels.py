"""Which captured channel is a working microphone and which carry the loudspeaker's signal.

A loopback is quiet while nothing plays and a near copy of what does, which finds it on boards whose
channels rotate, and shows when it is dead.
"""

import numpy as np
from numpy.typing import NDArray

from heedful.audio.alsa.wiring import Wiring
from heedful.audio.samples import BLOCK, RATE, Samples, level_db

_IDLE_BLOCKS = 16
_SOUND_BLOCKS = 12
_MAX_DELAY_BLOCKS = 12
_AUDIBLE_DB = -50.0
_ALIVE = 0.4
_SAME_LEVEL_DB = 6.0


def likeness(channels: Samples, played: Samples) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """For each column: its correlation with `played`, from 0 to 1, at the best delay; and that delay in s."""
    size = 2 * len(channels)
    channels = channels - channels.mean(axis=0)
    spectrum = np.fft.rfft(channels, size, axis=0) * np.fft.rfft(played, size).conj()[:, None]
    correlation = np.abs(np.fft.irfft(spectrum, size, axis=0))
    best = correlation.argmax(axis=0)
    delays = np.where(best < size // 2, best, best - size)
    scores = []
    for column, delay in enumerate(delays):
        overlap = channels[max(delay, 0) : max(delay + len(played), 0), column]
        scale = np.linalg.norm(overlap) * np.linalg.norm(played)
        scores.append(correlation[best[column], column] / (scale + 1e-9))
    return np.array(scores), delays / RATE


class ChannelMap:
    def __init__(self, wiring: Wiring) -> None:
        self._wiring = wiring
        self._rotations = range(wiring.input_channels if wiring.rotates else 1)
        self.microphone = wiring.microphones[0]
        self.loopback = list(wiring.loopback)
        self.dead = False
        self.reset()

    def reset(self) -> None:
        """Capture has restarted, so the channels may have moved."""
        self._idle: list[Samples] = []
        self._idle_db: NDArray[np.float64] | None = None
        self._heard: list[Samples] = []
        self._played: list[Samples] = []
        self._likeness: NDArray[np.float64] | None = None

    def observe(self, block: Samples, played: Samples, resting: bool) -> None:
        if self._idle_db is None and resting and self._wiring.input_channels > 1:
            self._idle.append(block)
            if len(self._idle) == _IDLE_BLOCKS:
                self._idle_db = 20 * np.log10(np.concatenate(self._idle).std(axis=0) + 1e-7)
                self._decide()
        if not self.loopback or (self._likeness is not None and not self.dead):
            return
        if self._heard or (not resting and level_db(played) > _AUDIBLE_DB):
            self._heard.append(block)
            self._played.append(played)
        if len(self._heard) == _SOUND_BLOCKS + _MAX_DELAY_BLOCKS:
            sound = np.concatenate(self._played)[: _SOUND_BLOCKS * BLOCK]
            self._likeness, _ = likeness(np.concatenate(self._heard), sound)
            self._heard, self._played = [], []
            self._decide()

    def _turned(self, channels: tuple[int, ...], by: int) -> list[int]:
        return [(channel + by) % self._wiring.input_channels for channel in channels]

    def _decide(self) -> None:
        wiring, idle, alike = self._wiring, self._idle_db, self._likeness
        rotations = list(self._rotations)
        if wiring.loopback and idle is not None:
            noise = {by: idle[self._turned(wiring.loopback, by)].max() for by in rotations}
            # A microphone beside the loudspeaker can resemble what is played, but it is never this quiet.
            rotations = [by for by in rotations if noise[by] <= min(noise.values()) + _SAME_LEVEL_DB]
            rotations.sort(key=lambda by: noise[by] - idle[self._turned(wiring.microphones, by)].mean())
        if wiring.loopback and alike is not None:
            rotations.sort(key=lambda by: -alike[self._turned(wiring.loopback, by)].mean())
            self.dead = bool(alike[self._turned(wiring.loopback, rotations[0])].max() < _ALIVE)
        self.loopback = self._turned(wiring.loopback, rotations[0])
        microphones = self._turned(wiring.microphones, rotations[0])
        if idle is not None:
            microphones = [m for m in microphones if idle[m] >= idle[microphones].max() - _SAME_LEVEL_DB]
        self.microphone = microphones[0]
