"""Frames of two blocks, their spectra in 32 bands, and the way back to sound."""

import numpy as np

from heedful.audio.echo.canceller import BINS, Powers, Spectra, sound_of
from heedful.audio.samples import BLOCK, Samples, silence

BANDS = 32
OVERLAP = BLOCK // 2
"""How many samples late the resynthesised sound is."""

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


class Resynthesis:
    def __init__(self) -> None:
        self._overlap = silence(OVERLAP)

    def weighted(self, spectrum: Spectra, gains: Powers) -> Samples:
        frame: Samples = sound_of(spectrum * (POOL @ gains))[-len(_SYNTHESIS) :] * _SYNTHESIS
        frame[:OVERLAP] += self._overlap
        self._overlap = frame[BLOCK:]
        return frame[:BLOCK]

    def unchanged(self, block: Samples) -> Samples:
        """With the same delay, so that there is no seam between the two ways."""
        late = np.concatenate([self._overlap, block[:-OVERLAP]])
        self._overlap = block[-OVERLAP:]
        return late
