"""From a captured block to the signals that hearing needs."""

import numpy as np

from heedful.audio.card import Captured, Reference
from heedful.audio.echo.bands import Resynthesis
from heedful.audio.echo.canceller import Cancelled, energy
from heedful.audio.echo.cleaned import Cleaned
from heedful.audio.echo.features import FeatureTracker
from heedful.audio.echo.subtraction import Subtraction
from heedful.audio.echo.suppressor import Suppressor
from heedful.audio.samples import BLOCK, Samples, silence
from heedful.config.echo import EchoSettings

_OPENS_FROM, _OPEN_AT = 0.35, 0.7  # the chance of a user's voice
_CLOSING = 0.9  # a block
_RAMP = np.arange(1, BLOCK + 1, dtype=np.float32) / BLOCK


class FrontEnd:
    def __init__(self, settings: EchoSettings) -> None:
        self._subtraction = Subtraction(settings)
        self._features = FeatureTracker()
        self._suppressor = Suppressor()
        self._resynthesis = Resynthesis()
        self._openness = 0.0
        self._excess = 0.0
        self._bypassed = False

    def process(self, captured: Captured, reference: Reference) -> Cleaned:
        microphone, cancelled = self._subtraction.process(captured, reference)
        if cancelled is None:
            self._features.rest(microphone)
            self._openness = 0.0
            return Cleaned(microphone, self._resynthesis.unchanged(microphone), None)
        features, spectrum = self._features.measure(cancelled)
        gains, near_voice = self._suppressor.judge(features)
        # Voice activity takes the faintest echo for speech, so with no user nothing passes at all.
        wanted = min(1.0, (near_voice - _OPENS_FROM) / (_OPEN_AT - _OPENS_FROM))
        self._openness = max(wanted, self._openness * _CLOSING * (self._openness > 0.01))
        if self._openness:
            gated = self._resynthesis.weighted(spectrum, gains * self._openness)
        else:
            gated = self._resynthesis.unchanged(silence(BLOCK))
        return Cleaned(self._never_worse(cancelled), gated, near_voice)

    def _never_worse(self, block: Cancelled) -> Samples:
        """A wrong estimate adds echo. While it does, fade to the plain microphone."""
        self._excess = 0.7 * self._excess + energy(block.residue) - 1.5 * energy(block.residue + block.echo)
        was_bypassed, self._bypassed = self._bypassed, self._excess > 0
        if not (was_bypassed or self._bypassed):
            return block.residue
        share = was_bypassed + (self._bypassed - was_bypassed) * _RAMP
        return np.asarray(block.residue + share * block.echo, np.float32)
