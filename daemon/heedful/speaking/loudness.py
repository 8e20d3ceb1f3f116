"""Makes every sentence start at once and sound equally loud."""

import numpy as np

from heedful.audio.samples import Samples, active_level_db, gain

SPEAKING_LEVEL_DB = -16.0
_CEILING = 0.95
_FRAME_S = 0.005
_SOUNDING_BELOW_PEAK_DB = -42.0
_MARGIN_FRAMES = 3
_GLIDE_S = 0.3
FADE_S = 3 * _FRAME_S
"""How far from its end audio is changed by ending there."""


def _frames(audio: Samples, rate: int) -> Samples:
    size = int(rate * _FRAME_S)
    return np.pad(audio, (0, -len(audio) % size)).reshape(-1, size)


def sounding_span(audio: Samples, rate: int) -> tuple[int, int]:
    """The first and last sample worth playing."""
    if not audio.any():
        return 0, 0
    frames = _frames(audio, rate)
    levels = frames.std(axis=1)
    sounding = np.flatnonzero(levels >= levels.max() * gain(_SOUNDING_BELOW_PEAK_DB))
    first, last = int(sounding[0]) - _MARGIN_FRAMES, int(sounding[-1]) + 1 + _MARGIN_FRAMES
    return max(0, first * frames.shape[1]), min(len(audio), last * frames.shape[1])


def at_speaking_level(audio: Samples, rate: int, opening: tuple[int, float] | None = None) -> Samples:
    """Peaks are turned down smoothly instead of clipped, and both ends fade, so that nothing clicks.

    `opening` is a count of samples that must play before the level of the whole is known, and the level that
    is assumed for them.
    """
    if not audio.any():
        return audio
    level_db = active_level_db(audio, rate)
    count, assumed_db = opening or (0, level_db)
    gains = [gain(SPEAKING_LEVEL_DB - decibels) for decibels in (assumed_db, level_db)]
    audio = audio * np.interp(np.arange(len(audio)), [count, count + rate * _GLIDE_S], gains).astype(
        np.float32
    )
    frames = _frames(audio, rate)
    allowed = _CEILING / np.maximum(np.abs(frames).max(axis=1), _CEILING)
    at_edges = np.concatenate([[0], np.minimum(allowed[:-1], allowed[1:]), [0]])
    edges = np.minimum(np.arange(len(at_edges)) * frames.shape[1], len(audio))
    return np.asarray(audio * np.interp(np.arange(len(audio)), edges, at_edges), np.float32)
