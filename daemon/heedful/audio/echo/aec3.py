"""WebRTC's AEC3. It has a suppressor of its own, which also cuts into the user's words."""

import numpy as np
from pywebrtc_audio import EchoCanceller

from heedful.audio.echo.canceller import NO_DOUBT, Cancelled
from heedful.audio.echo.history import History
from heedful.audio.samples import BLOCK, RATE, Samples, silence

_FRAME = RATE // 100
_REFRAMING_DELAY = 128  # the most that is left over when blocks are cut into frames
_OWN_DELAY = 128


class Aec3:
    def __init__(self) -> None:
        self._canceller = EchoCanceller(RATE)
        self._waiting = np.zeros((2, 0), np.float32)
        self._ready = silence(_REFRAMING_DELAY)
        self._heard = History(BLOCK + _REFRAMING_DELAY + _OWN_DELAY)

    def cancel(self, microphone: Samples, reference: Samples, *, one_clock: bool, realign: bool) -> Cancelled:
        self._heard.add(microphone)
        waiting = np.concatenate([self._waiting, [microphone, reference]], axis=1)
        whole = waiting.shape[1] // _FRAME * _FRAME
        done = self._canceller.process(waiting[0, :whole], waiting[1, :whole])
        self._waiting = waiting[:, whole:]
        residue, self._ready = np.split(np.concatenate([self._ready, done]), [BLOCK])
        heard = self._heard.last(BLOCK + _REFRAMING_DELAY + _OWN_DELAY)[:BLOCK]
        return Cancelled(residue, heard - residue, reference, NO_DOUBT)
