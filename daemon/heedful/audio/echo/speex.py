"""libspeexdsp's echo canceller: the cheapest, for a loopback reference and a short delay."""

import ctypes
import weakref

import numpy as np

from heedful.audio.echo.canceller import NO_DOUBT, Cancelled
from heedful.audio.samples import BLOCK, RATE, Samples, to_pcm16
from heedful.errors import ConfigError

_TAIL = 16 * BLOCK
_SET_SAMPLING_RATE = 24


class Speex:
    def __init__(self) -> None:
        try:
            library = ctypes.CDLL("libspeexdsp.so.1")
        except OSError as error:
            raise ConfigError(
                'echo.canceller is "speex", but libspeexdsp is missing: sudo apt install libspeexdsp1'
            ) from error
        library.speex_echo_state_init.restype = ctypes.c_void_p
        self._state = ctypes.c_void_p(library.speex_echo_state_init(BLOCK, _TAIL))
        weakref.finalize(self, library.speex_echo_state_destroy, self._state).atexit = False
        library.speex_echo_ctl(self._state, _SET_SAMPLING_RATE, ctypes.byref(ctypes.c_int(RATE)))
        self._cancel = library.speex_echo_cancellation

    def cancel(self, microphone: Samples, reference: Samples, *, one_clock: bool, realign: bool) -> Cancelled:
        if not len(microphone) == len(reference) == BLOCK:
            raise ValueError("libspeexdsp reads exactly one block")
        near, far, result = to_pcm16(microphone), to_pcm16(reference), np.empty(BLOCK, np.int16)
        self._cancel(self._state, near.ctypes, far.ctypes, result.ctypes)
        residue = np.divide(result, 32768, dtype=np.float32)
        return Cancelled(residue, microphone - residue, reference, NO_DOUBT)
