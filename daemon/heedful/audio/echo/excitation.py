"""The reference as the Kalman filter sees it: distorted, pre-emphasised, one spectrum a block."""

import numpy as np

from heedful.audio.echo.canceller import BINS, Powers, Spectra, power, spectrum_of
from heedful.audio.samples import BLOCK, Samples

EMPHASIS = 0.8
"""Flattening speech keeps its strong low notes from leaking into the other bins."""
SHAPES = 5
"""The loudspeaker's curve is a weighted sum of x, x|x|, x³, x³|x| and x²."""


class Excitation:
    def __init__(self, blocks: int) -> None:
        self._blocks = blocks
        self.curve = np.eye(SHAPES, dtype=np.float32)[0]
        self._frame = np.zeros((SHAPES, 2 * BLOCK + 1), np.float32)
        # Each ring is stored twice over, so that any run of blocks is one slice, newest first.
        self._newest = 0
        self._shapes = np.zeros((SHAPES, 2 * blocks, BINS), np.complex64)
        self._spectra = np.zeros((2 * blocks, BINS), np.complex64)
        self._powers = np.zeros((2 * blocks, BINS), np.float32)

    def add(self, block: Samples) -> None:
        frame = self._frame
        frame[:, : BLOCK + 1] = frame[:, BLOCK:]
        _fill_shapes(frame[:, BLOCK + 1 :], block)
        shapes = spectrum_of(frame[:, 1:] - EMPHASIS * frame[:, :-1])
        self._newest = (self._newest - 1) % self._blocks
        both = slice(self._newest, None, self._blocks)
        self._shapes[:, both] = shapes[:, None]
        self._spectra[both] = spectrum = self._mix(shapes)
        self._powers[both] = power(spectrum)

    def rewrite(self, past: Samples) -> None:
        """Replace what is held by `past`, which is one block and one sample longer than that."""
        shaped = np.empty((SHAPES, len(past)), np.float32)
        _fill_shapes(shaped, past)
        self._frame[:] = shaped[:, -2 * BLOCK - 1 :]
        blocks = (shaped[:, 1:] - EMPHASIS * shaped[:, :-1]).reshape(SHAPES, -1, BLOCK)
        frames = np.concatenate([blocks[:, :-1], blocks[:, 1:]], axis=2)[:, ::-1]
        self._newest = 0
        self._shapes[:] = np.tile(spectrum_of(frames), (1, 2, 1))
        self._spectra[:] = self._mix(self._shapes)
        self._powers[:] = power(self._spectra)

    def shapes(self, count: int) -> Spectra:
        return self._shapes[:, self._newest : self._newest + count]

    def spectra(self, count: int) -> Spectra:
        return self._spectra[self._newest : self._newest + count]

    def powers(self, count: int) -> Powers:
        return self._powers[self._newest : self._newest + count]

    def earlier(self, blocks_ago: int, count: int) -> Spectra:
        """`spectra` as they were then, but through the curve as it is known now."""
        return self._mix(self.shapes(blocks_ago + count)[:, blocks_ago:])

    def _mix(self, shapes: Spectra) -> Spectra:
        mixed: Powers = self.curve @ shapes.view(np.float32).reshape(SHAPES, -1)
        return mixed.view(np.complex64).reshape(shapes.shape[1:])


def _fill_shapes(rows: Samples, audio: Samples) -> None:
    size = np.abs(audio)
    rows[0] = audio
    for order in (1, 2, 3):
        np.multiply(rows[order - 1], size, out=rows[order])
    np.multiply(audio, audio, out=rows[4])
