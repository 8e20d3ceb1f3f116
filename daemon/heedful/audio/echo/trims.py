"""The few numbers that bear on the whole echo at once: its gain, the loudspeaker's curve, its lag.

Each is seen in every bin, so a small Kalman filter of their own finds them far sooner than the taps could.
"""

import numpy as np
from numpy.typing import NDArray

from heedful.audio.echo.canceller import Powers, Spectra
from heedful.audio.echo.excitation import SHAPES

GAIN = 0
CURVE = slice(1, SHAPES)
LAG = SHAPES  # samples

_INDEPENDENT_SHARE = 0.2  # neighbouring bins repeat each other's evidence
_VARIANCE_AT_START = np.array([0, 0.3, 0.3, 0.3, 0.01, 0])
_WANDER = np.diag([1e-4, 1e-6, 1e-6, 1e-6, 1e-6, 0])  # variance a block
_IDENTITY = np.eye(LAG + 1)


class Trims:
    def __init__(self) -> None:
        self._covariance = np.diag(_VARIANCE_AT_START)

    def doubt_lag(self, variance: float) -> None:
        self._covariance[LAG, LAG] += variance

    def correct(self, effects: Spectra, error: Spectra, trust: Powers, blocks: int) -> NDArray[np.float32]:
        """How far to move each trim. `effects` is what each would add to the echo."""
        covariance = self._covariance + blocks * _WANDER
        weighted = (effects * (trust * _INDEPENDENT_SHARE)).view(np.float32).astype(np.float64)
        information = weighted @ effects.view(np.float32).T
        covariance = np.linalg.solve(_IDENTITY + covariance @ information, covariance)
        self._covariance = (covariance + covariance.T) / 2
        return np.asarray(covariance @ (weighted @ error.view(np.float32)), np.float32)
