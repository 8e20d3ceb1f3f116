"""From a captured block to the signals that hearing needs."""

import numpy as np

from heedful.audio.card import Captured, Reference
from heedful.audio.echo.cleaned import Cleaned
from heedful.audio.echo.speex import Speex
from heedful.audio.samples import BLOCK, silence
from heedful.config.echo import EchoSettings

_REST_AFTER = 90
_EDGES = np.array([0, 6, 10, 14, 20, 28, 38, 50, 66, 86, 112, 146, 190])
_WINDOW = np.sin(np.pi * (np.arange(2 * BLOCK) + 0.5) / (2 * BLOCK)).astype(np.float32)


class FrontEnd:
    def __init__(self, settings: EchoSettings) -> None:
        self._canceller = Speex()
        self._quiet = _REST_AFTER
        self._frames = np.zeros((2, 2 * BLOCK), np.float32)
        self._overlap = silence(BLOCK)
        self._leak = np.full(len(_EDGES), 1.0)
        self._held = np.zeros(len(_EDGES))
        self._noise = np.full(len(_EDGES), 1e-2)
        self._played = 0

    def process(self, captured: Captured, reference: Reference) -> Cleaned:
        self._quiet = 0 if np.abs(captured.reference).max() > 1e-3 else self._quiet + 1
        if self._quiet >= _REST_AFTER or reference == "none":
            return Cleaned(captured.microphone, captured.microphone, None)
        self._played += self._quiet == 0
        linear = self._canceller.cancel(captured.microphone, captured.reference)
        self._frames[:, :BLOCK] = self._frames[:, BLOCK:]
        self._frames[:, BLOCK:] = linear, captured.microphone - linear
        spectra = np.fft.rfft(self._frames * _WINDOW)
        error, echo = np.add.reduceat(np.abs(spectra) ** 2, _EDGES, axis=1)
        self._held = np.maximum(echo, 0.8 * self._held)
        self._noise = np.minimum(self._noise * 1.01, 0.9 * self._noise + 0.1 * error) + 1e-9
        gains = np.clip(1 - 8 * (self._leak * self._held + self._noise) / (error + 1e-9), 0, 1)
        gains *= self._played > 60
        near = float(gains @ error / (error.sum() + 1e-3))
        if near < 0.2 and self._quiet == 0:
            self._leak *= np.where(error > self._leak * self._held + self._noise, 1.12, 0.96)
        widths = np.diff(_EDGES, append=BLOCK + 1)
        frame = (np.fft.irfft(spectra[0] * np.repeat(gains, widths)) * _WINDOW).astype(np.float32)
        gated, self._overlap = self._overlap + frame[:BLOCK], frame[BLOCK:]
        return Cleaned(linear, gated, min(1.0, 2 * near))
