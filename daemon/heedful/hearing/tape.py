"""The last stretch of cleaned audio, in memory only, so that an utterance is recognised from its start."""

import threading
from collections import deque

import numpy as np

from heedful.audio.samples import BLOCK, RATE, Samples, silence

SECONDS = 40
_TALK_NOTICED_AFTER = 4 * BLOCK


class Tape:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._loop = silence(SECONDS * RATE)
        self._end = 0
        self._talk_ends: deque[int] = deque(maxlen=SECONDS * RATE // BLOCK)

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

    def mark_talk(self) -> None:
        """Voice activity has found speech in the newest block."""
        with self._lock:
            self._talk_ends.append(self._end - _TALK_NOTICED_AFTER)

    def read_talk(self, start: float, end: float) -> Samples:
        """Only the blocks with speech in them, joined."""
        with self._lock:
            first = max(round(start * RATE), self._end - len(self._loop), 0)
            ends = np.array([at for at in self._talk_ends if first + BLOCK <= at <= end * RATE], np.int32)
            indices = np.add.outer(ends, np.arange(-BLOCK, 0, dtype=np.int32)).ravel()
            return np.asarray(self._loop[indices % len(self._loop)])

    def erase(self) -> None:
        with self._lock:
            self._talk_ends.clear()
            self._loop[:] = 0
