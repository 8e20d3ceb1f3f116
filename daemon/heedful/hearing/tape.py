"""The last stretch of cleaned audio, in memory only, so that an utterance is recognised from its start."""

import threading

import numpy as np

from heedful.audio.samples import RATE, Samples, silence

SECONDS = 40


class Tape:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._loop = silence(SECONDS * RATE)
        self._end = 0

    def write(self, audio: Samples, end: float) -> None:
        with self._lock:
            last = round(end * RATE)
            first = last - len(audio)
            if first > self._end:
                self._loop.put(np.arange(max(self._end, first - len(self._loop)), first), 0, mode="wrap")
            at = first % len(self._loop)
            head = audio[: len(self._loop) - at]
            self._loop[at : at + len(head)] = head
            self._loop[: len(audio) - len(head)] = audio[len(head) :]
            self._end = last

    def read(self, start: float, end: float) -> Samples:
        with self._lock:
            first = max(round(start * RATE), self._end - len(self._loop), 0)
            indices = np.arange(first, min(round(end * RATE), self._end))
            return self._loop[indices % len(self._loop)]

    def erase(self) -> None:
        with self._lock:
            self._loop[:] = 0
