"""The windows of a frame of two blocks, and the 32 bands of its spectrum."""

import numpy as np

from heedful.audio._native import BANDS, OVERLAP
from heedful.audio.echo.canceller import BINS
from heedful.audio.samples import BLOCK

# The window leans towards the newest samples, so that an onset shows at once.
_FADE = np.sin(np.pi / 2 * (np.arange(OVERLAP) + 0.5) / OVERLAP)
_RISE = np.sin(np.pi / 2 * (np.arange(2 * BLOCK - OVERLAP) + 0.5) / (2 * BLOCK - OVERLAP))
WINDOW = np.concatenate([_RISE**1.5, _FADE[::-1]]).astype(np.float32)
_CROSSFADE = np.concatenate([_FADE**2, np.ones(BLOCK - OVERLAP), _FADE[::-1] ** 2])
_SYNTHESIS = (_CROSSFADE / WINDOW[-len(_CROSSFADE) :]).astype(np.float32)

# Two bins apart at the bottom, where a voice's harmonics can be told from another's.
_CENTRES = 3 + 2 * np.arange(BANDS) + (BINS - 16 - 2 * BANDS) * np.linspace(0, 1, BANDS) ** 3.2
POOL = np.stack(
    [np.interp(np.arange(BINS), _CENTRES, row) for row in np.eye(BANDS)], axis=1, dtype=np.float32
)
"""Bins by bands, as overlapping triangles. Nothing below 60 Hz counts."""
POOL[:2] = 0

TABLES = WINDOW, _SYNTHESIS, POOL.T
