"""Gives a wake word two more chances: played a little faster and higher, and a little slower and lower.

The voices that Porcupine misses are mostly just outside the range that it learnt.
"""

from collections import deque
from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np
import soxr

from heedful.audio.samples import BLOCK_S, RATE, Samples

if TYPE_CHECKING:
    from heedful.hearing.wake_word import WakeWord

_STRETCHES = (0.88, 1.11)
_STRICTER = 0.8  # each listener adds false wakes of its own
_RUN_UP_BLOCKS = round(0.5 / BLOCK_S)  # voice activity notices a word only after it has begun
_BATCH_BLOCKS = 4  # an engine that has just run is much quicker
_ONE_CALL = RATE  # samples within which all three report the same word


class AtThreePaces:
    def __init__(self, make_engine: Callable[[float], "WakeWord"], sensitivity: float) -> None:
        self._engine = make_engine(sensitivity)
        self.name = self._engine.name
        self._others = [
            (make_engine(sensitivity * _STRICTER), soxr.ResampleStream(RATE, RATE * stretch, 1, quality="LQ"))
            for stretch in _STRETCHES
        ]
        self._run_up: deque[Samples] = deque(maxlen=_RUN_UP_BLOCKS)
        self._since_call = _ONE_CALL

    def hear(self, audio: Samples, opening: bool = True) -> bool:
        woke = self._engine.hear(audio)
        self._run_up.append(audio)
        if opening and len(self._run_up) >= _BATCH_BLOCKS:
            unheard = np.concatenate(self._run_up)
            self._run_up.clear()
            for engine, stretcher in self._others:
                woke |= engine.hear(stretcher.resample_chunk(unheard))
        self._since_call += len(audio)
        if not woke or self._since_call < _ONE_CALL:
            return False
        self._since_call = 0
        return True

    def reset(self) -> None:
        self._engine.reset()
        for engine, stretcher in self._others:
            engine.reset()
            stretcher.clear()
        self._run_up.clear()
        self._since_call = _ONE_CALL
