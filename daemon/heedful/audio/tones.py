"""The chime and the ring, made at the card's own rate."""

import numpy as np

from heedful.audio.samples import Samples, silence


def _bell(rate: int, hertz: float, seconds: float, peak: float) -> Samples:
    t = np.arange(int(rate * seconds)) / rate
    envelope = np.minimum(t / 0.005, 1) * (1 - t / seconds) ** 2
    return np.asarray(peak * envelope * np.sin(2 * np.pi * hertz * t), np.float32)


def chime(rate: int) -> Samples:
    """Short and soft, because a request may already be under way."""
    return np.concatenate([_bell(rate, 880, 0.06, 0.15), _bell(rate, 1320, 0.1, 0.15)])


def ring(rate: int) -> Samples:
    """One round of the ring. Its gap leaves room for a "stop"."""
    return np.concatenate([_bell(rate, hertz, 0.2, 0.6) for hertz in (784, 988, 1175, 988)] + [silence(rate)])
