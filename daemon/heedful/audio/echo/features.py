"""What the suppressor's network is told about each block."""

import numpy as np
from numpy.typing import NDArray

from heedful.audio.echo.bands import BANDS, POOL, WINDOW
from heedful.audio.echo.canceller import BINS, Cancelled, Spectra, power, spectrum_of
from heedful.audio.samples import BLOCK, Samples

Features = NDArray[np.float32]

# The rows of a block's features. Levels are in bels, and those from ECHO to NOISE relative to the residue.
RESIDUE, PLAYED, ECHO, HEARD, DOUBT, NOISE, LIKE_ECHO, LIKE_DOUBT, IN_PHASE = range(9)
ROWS = IN_PHASE + 1
FEATURES = ROWS * BANDS + 2

_FLOOR = 1e-7
_RANGE = 5.0
_NOISE_RISE = 1.015  # a block: 4 dB a second
_LOOK_EVERY = 8  # blocks, while resting


class FeatureTracker:
    def __init__(self) -> None:
        self._frames = np.zeros((3, 2 * BLOCK), np.float32)
        self._bins = np.zeros((ROWS, BINS), np.float32)
        self._smoothed = np.zeros(BANDS, np.float32)
        self._noise = np.full(BANDS, 1e6, np.float32)
        self._rested = 0
        self._freshness = 1.0

    def rest(self, microphone: Samples) -> None:
        """Keep an eye on the room's noise, so that it isn't news when a reply begins."""
        self._slide(microphone)
        self._freshness = 1.0
        self._rested += 1
        if self._rested % _LOOK_EVERY == 2:
            self._smoothed = power(spectrum_of(self._frames[0] * WINDOW)) @ POOL
            self._noise = np.minimum(self._noise * _NOISE_RISE**_LOOK_EVERY, self._smoothed + _FLOOR)

    def measure(self, block: Cancelled) -> tuple[Features, Spectra]:
        """The features, and the residue's spectrum."""
        self._slide(block.residue)
        self._frames[1, BLOCK:] = block.reference
        self._frames[2, BLOCK:] = block.echo
        spectra: Spectra = spectrum_of(self._frames * WINDOW)
        sizes, bins = np.abs(spectra), self._bins
        np.multiply(sizes, sizes, out=bins[:HEARD])
        bins[IN_PHASE] = (spectra[RESIDUE] * spectra[ECHO].conj()).real
        bins[HEARD] = power(spectra[RESIDUE] + spectra[ECHO])
        bins[DOUBT] = block.doubt
        bins[LIKE_ECHO] = sizes[RESIDUE] * sizes[ECHO]
        bins[LIKE_DOUBT] = sizes[RESIDUE] * np.sqrt(block.doubt)

        features = np.empty(FEATURES, np.float32)
        rows = features[:-2].reshape(ROWS, BANDS)
        np.matmul(bins, POOL, out=rows)
        rows[:NOISE] += _FLOOR
        self._smoothed += 0.4 * (rows[RESIDUE] - self._smoothed)
        rows[NOISE] = self._noise = np.minimum(self._noise * _NOISE_RISE, self._smoothed)
        rows[LIKE_ECHO:] /= np.sqrt(rows[RESIDUE] * rows.take((ECHO, DOUBT, ECHO), axis=0))
        np.log10(rows[:LIKE_ECHO], out=rows[:LIKE_ECHO])
        relative = rows[ECHO:LIKE_ECHO]
        np.minimum(np.maximum(relative - rows[RESIDUE], -_RANGE), _RANGE, out=relative)
        features[-2:] = block.unsure, self._freshness
        self._freshness *= 0.97 * (self._freshness > 1e-3)
        return features, spectra[RESIDUE]

    def _slide(self, residue: Samples) -> None:
        self._frames[:, :BLOCK] = self._frames[:, BLOCK:]
        self._frames[0, BLOCK:] = residue
