"""What the first stage of the front end does: subtract an estimate of the echo."""

from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from heedful.audio.samples import BLOCK, Samples

BINS = BLOCK + 1
"""Spectra are taken over two blocks."""
Powers = NDArray[np.float32]

NO_DOUBT: Powers = np.zeros(BINS, np.float32)


class Cancelled(NamedTuple):
    """One block. `residue + echo` is what the microphone heard."""

    residue: Samples
    echo: Samples
    reference: Samples  # delayed to meet its echo, as far as the delay is known
    doubt: Powers  # how much echo the canceller expects to have missed; `NO_DOUBT` if it can't tell
    unsure: bool = False  # the echo's delay may have changed


class Canceller(Protocol):
    def cancel(self, microphone: Samples, reference: Samples, *, one_clock: bool, realign: bool) -> Cancelled:
        """`one_clock` says that the reference was captured beside the microphone, so it cannot drift."""
