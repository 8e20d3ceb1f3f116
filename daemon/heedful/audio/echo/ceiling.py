"""How loud the echo alone can make the microphone. It goes by levels only, so it holds while the canceller
has lost its alignment."""

from collections import deque

import numpy as np
from numpy.typing import NDArray

_KEPT = 192  # blocks: 3 s
_LAGS = 24
_SLIP = 2  # blocks either way
_RINGING = 0.5  # the share of a block's echo that a room keeps for the next
_LEAST_KNOWN = 8  # blocks of plain echo
_LOUD_SHARE = 0.03  # of the loudest block played
_MARGIN, _NOISE_MARGIN = 2.0, 4.0


class EchoCeiling:
    def __init__(self) -> None:
        self._blocks = deque([(0.0, 0.0, False)] * (_KEPT + _LAGS), _KEPT + _LAGS)
        self._lag, self._unasked = 0, _KEPT
        self._coupling = self._noise = 0.0  # until they are known, any sound is above the ceiling

    def add(self, played: float, heard: float, plain: bool) -> None:
        """The energies of a block. `plain`: no voice was noticed in it."""
        self._blocks.append((max(played, _RINGING * self._blocks[-1][0]), heard, plain))
        self._unasked += 1

    def is_exceeded(self) -> bool:
        """By the block a slip before the newest, whose reference may have come that late."""
        played, heard, plain = np.array(self._blocks).T
        delayed = np.lib.stride_tricks.sliding_window_view(played, _KEPT)[::-1]
        if self._unasked >= _KEPT // 2 or not self._coupling:  # amid a voice, only the pauses are plain
            self._measure(delayed, heard[_LAGS:], plain[_LAGS:] > 0)
        self._unasked = 0
        loudest = delayed[self._lag : self._lag + 2 * _SLIP + 1, -1].max()
        return bool(heard[-1 - _SLIP] > _MARGIN * self._coupling * loudest + _NOISE_MARGIN * self._noise)

    def _measure(
        self, delayed: NDArray[np.float64], heard: NDArray[np.float64], plain: NDArray[np.bool_]
    ) -> None:
        """`delayed` has a row of what was played for each lag."""
        if plain.sum() < _LEAST_KNOWN:
            return
        levels = np.sqrt(heard[plain])
        lag = int((np.sqrt(delayed[: -2 * _SLIP, plain]) @ (levels - levels.mean())).argmax())
        loud = plain & (delayed[lag] > _LOUD_SHARE * delayed.max())
        if loud.sum() >= _LEAST_KNOWN:
            loudest = delayed[max(lag - _SLIP, 0) : lag + _SLIP + 1].max(axis=0)
            self._lag, self._coupling = lag, float(np.quantile(heard[loud] / loudest[loud], 0.9))
            self._noise = float(np.quantile(heard[plain], 0.1))
