"""A small recurrent network that tells a user's voice from what is left of the echo.

`training/echo` makes its weights.
"""

from functools import cache
from importlib.resources import files

import numpy as np

from heedful.audio.echo.canceller import Powers
from heedful.audio.echo.features import Features


@cache
def _weights() -> dict[str, Features]:
    with (files(__package__) / "suppressor.npz").open("rb") as stream, np.load(stream) as stored:
        return {name: stored[name].astype(np.float32) for name in stored.files}


class Suppressor:
    def __init__(self) -> None:
        self._weights = _weights()
        self._inputs = len(self._weights["enter"])
        self._joined = np.zeros(self._weights["gates"].shape[1], np.float32)  # inputs, then what is recalled
        self._cells = np.zeros(len(self._joined) - self._inputs, np.float32)

    def judge(self, features: Features) -> tuple[Powers, float]:
        """The user's share of each band's amplitude, and how likely it is that a user speaks."""
        np.maximum(self._layer("enter", features), 0, out=self._joined[: self._inputs])
        gates = self._layer("gates", self._joined).reshape(4, -1)
        admit, keep, _, show = _sigmoid(gates)
        self._cells = keep * self._cells + admit * np.tanh(gates[2])
        np.multiply(show, np.tanh(self._cells), out=self._joined[self._inputs :])
        outputs = _sigmoid(self._layer("leave", np.maximum(self._layer("mix", self._joined), 0)))
        return outputs[:-1], float(outputs[-1])

    def _layer(self, name: str, inputs: Features) -> Features:
        outputs: Features = self._weights[name].dot(inputs) + self._weights[f"{name}_bias"]
        return outputs


def _sigmoid(values: Features) -> Features:
    return np.asarray(0.5 + 0.5 * np.tanh(0.5 * values), np.float32)
