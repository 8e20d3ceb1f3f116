"""What the first stage of the front end does: subtract an estimate of the echo."""

from dataclasses import dataclass
from typing import Protocol, cast

import numpy as np
from numpy.typing import NDArray

from heedful.audio.samples import BLOCK, Samples

BINS = BLOCK + 1
"""Spectra are taken over two blocks."""
Spectra = NDArray[np.complex64]
Powers = NDArray[np.float32]

RADIANS: Powers = np.linspace(0, np.pi, BINS, dtype=np.float32)
"""The frequency of each bin, in radians a sample."""
NO_DOUBT: Powers = np.zeros(BINS, np.float32)
PLAYING_ENERGY = BLOCK * 1e-6
"""A reference block below -60 dBFS counts as silent."""


@dataclass(frozen=True, eq=False)
class Cancelled:
    """One block. `residue + echo` is what the microphone heard."""

    residue: Samples
    echo: Samples
    reference: Samples  # delayed to meet its echo, as far as the delay is known
    doubt: Powers  # how much echo the canceller expects to have missed; `NO_DOUBT` if it can't tell
    unsure: bool = False  # the echo's delay may have changed


class Canceller(Protocol):
    def cancel(self, microphone: Samples, reference: Samples, *, one_clock: bool, realign: bool) -> Cancelled:
        """`one_clock` says that the reference was captured beside the microphone, so it cannot drift."""


def spectrum_of(frames: Samples) -> Spectra:
    """numpy keeps single precision here, though its type hints say otherwise."""
    return cast("Spectra", np.fft.rfft(frames))


def sound_of(spectra: Spectra) -> Samples:
    return cast("Samples", np.fft.irfft(spectra))


def power(spectra: Spectra) -> Powers:
    magnitudes: Powers = np.abs(spectra)
    magnitudes *= magnitudes
    return magnitudes


def energy(samples: Samples) -> float:
    return float(samples.dot(samples))


def varying_energy(samples: Samples) -> float:
    """Without the constant offset that some converters have."""
    return max(0.0, energy(samples) - float(samples.sum()) ** 2 / len(samples))
