"""The first stage: run the chosen canceller while there is an echo to cancel."""

import math
from functools import partial

import numpy as np

from heedful.audio._native import PLAYING_ENERGY, REACH, energy, varying_energy
from heedful.audio.card import Captured, Reference
from heedful.audio.echo.aligned import AlignedKalman
from heedful.audio.echo.canceller import Cancelled, Canceller
from heedful.audio.echo.history import History
from heedful.audio.echo.speex import Speex
from heedful.audio.samples import BLOCK, Samples
from heedful.config.echo import EchoSettings

MICROPHONE_DELAY = 2 * REACH
"""Lets the reference be read between its samples, even if its echo comes at once."""
_REST_AFTER = 100  # silent blocks: longer than a room rings, or the longest delay


class Subtraction:
    def __init__(self, settings: EchoSettings) -> None:
        self._canceller = _canceller(settings)
        self._heard = History(BLOCK + MICROPHONE_DELAY)
        self._silent_blocks = _REST_AFTER
        self._realign = False

    def process(self, captured: Captured, reference: Reference) -> tuple[Samples, Cancelled | None]:
        """The delayed microphone, and what the canceller made of it unless it is resting."""
        self._heard.add(_finite(captured.microphone))
        microphone = self._heard.last(BLOCK + MICROPHONE_DELAY)[:BLOCK].copy()
        played = _finite(captured.reference)
        self._silent_blocks = 0 if varying_energy(played) > PLAYING_ENERGY else self._silent_blocks + 1
        if self._silent_blocks >= _REST_AFTER:
            self._realign = True  # clocks drift on unseen
            return microphone, None
        realign, self._realign = captured.realign or self._realign, False
        one_clock = reference == "loopback"
        cancel = self._canceller.cancel
        if captured.side is not None and isinstance(self._canceller, AlignedKalman):
            cancel = partial(self._canceller.cancel, side=_finite(captured.side))
        return microphone, cancel(microphone, played, one_clock=one_clock, realign=realign)


def _canceller(settings: EchoSettings) -> Canceller:
    if settings.canceller == "aec3":
        from heedful.audio.echo.aec3 import Aec3

        return Aec3()
    return Speex() if settings.canceller == "speex" else AlignedKalman()


def _finite(block: Samples) -> Samples:
    """One bad sample would stay in the filter for ever."""
    return block if math.isfinite(energy(block)) else np.nan_to_num(block).clip(-1, 1)
