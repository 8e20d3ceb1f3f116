"""How fast two sound cards' clocks walk apart, read from how the learnt echo path slides."""

import numpy as np

from heedful.audio.echo.canceller import RADIANS, Powers, Spectra, power
from heedful.audio.samples import BLOCK

_MAX_RATE = BLOCK * 1e-3
_SPAN = 6  # blocks between two looks
_VARIANCE_AT_START = (BLOCK * 1.5e-4) ** 2
_RATE_WANDER = 1e-6
_STEADY_LAG_WANDER = 2e-4
_SLIDE_VARIANCE = 4e-4  # of one look, however clear


class Drift:
    def __init__(self) -> None:
        self.rate = 0.0
        """Samples a block by which the reference's delay must grow."""
        self._variance = _VARIANCE_AT_START
        self._trend = 0.0
        self._earlier: Spectra | None = None
        self._blocks = 0

    @property
    def wander(self) -> float:
        """The variance, in samples a block, of the slide that `rate` doesn't yet account for."""
        return _STEADY_LAG_WANDER + 40 * (self._variance + 4 * self._trend**2)

    def look_away(self) -> None:
        """The path has been moved on purpose."""
        self._earlier = None

    def watch(self, taps: Spectra, variance: Powers) -> None:
        self._blocks += 1
        if self._earlier is not None:
            if self._blocks < _SPAN:
                return
            turn = (taps * self._earlier).sum(axis=0)
            evidence = float(np.abs(turn) @ RADIANS**2) + 1e-9
            slide = -float((np.abs(turn) * np.angle(turn)) @ RADIANS) / evidence / self._blocks
            noise = 10 / (evidence * _SPAN**2) + _SLIDE_VARIANCE
            self._variance += _RATE_WANDER + 0.3 * self._trend**2
            share = self._variance / (self._variance + noise)
            self._variance *= 1 - share
            self._trend += 0.2 * (slide - self._trend)
            self.rate = min(max(self.rate + share * slide, -_MAX_RATE), _MAX_RATE)
        self._earlier = np.divide(taps.conj(), variance + 0.01 * power(taps))
        self._blocks = 0
