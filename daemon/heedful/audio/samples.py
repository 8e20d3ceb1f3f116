"""The one audio format inside the daemon: mono float32, full scale at 1."""

import math

import numpy as np
import soxr
from numpy.typing import NDArray

from heedful.audio._native import energy

Samples = NDArray[np.float32]

RATE = 16_000
"""Everything that is heard runs at this rate."""
BLOCK = 256
BLOCK_S = BLOCK / RATE
SILENCE_DB = -100.0


def silence(count: int) -> Samples:
    return np.zeros(count, np.float32)


def gain(decibels: float) -> float:
    return math.pow(10, decibels / 20)


def level_db(audio: Samples) -> float:
    """RMS level in dBFS."""
    power = energy(audio) / max(len(audio), 1)
    return max(SILENCE_DB, 10 * math.log10(power + 1e-12))


def active_level_db(audio: Samples, rate: int = RATE) -> float:
    """RMS level over the 20 ms frames within 30 dB of the loudest, so that pauses don't count."""
    size = rate // 50
    if len(audio) < size:
        return level_db(audio)
    frames = audio[: len(audio) // size * size].reshape(-1, size)
    power = (frames**2).mean(axis=1)
    return level_db(frames[power >= power.max() / 1000].ravel())


def resample(audio: Samples, rate: float, new_rate: float) -> Samples:
    if rate == new_rate:
        return audio
    return np.asarray(soxr.resample(audio, rate, new_rate), np.float32)


def to_pcm16(audio: Samples) -> NDArray[np.int16]:
    return np.clip(audio * 32768, -32768, 32767).astype(np.int16)
