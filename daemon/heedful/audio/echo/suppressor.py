"""The second stage: a small recurrent network that tells a user's voice from what is left of the echo.

`training/echo` makes its weights.
"""

from functools import cache
from importlib.resources import files

import numpy as np

from heedful.audio._native import Suppressor
from heedful.audio.echo.bands import TABLES
from heedful.audio.echo.canceller import Powers

_LAYERS = ("enter", "gates", "mix", "leave")


@cache
def _weights() -> Powers:
    """As `Weights` in native/echo/network.h lays them out."""
    with (files(__package__) / "suppressor.npz").open("rb") as stream, np.load(stream) as stored:
        layers = [np.vstack([stored[name].T, stored[f"{name}_bias"]]) for name in _LAYERS]
    return np.concatenate(layers, axis=None, dtype=np.float32)


def load_suppressor() -> Suppressor:
    return Suppressor(TABLES, _weights())
