"""The recent past of a stream."""

import numpy as np

from heedful.audio.samples import Samples


class History:
    """The last `size` samples as one array, without moving them all for each block."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._store = np.zeros(2 * size, np.float32)
        self._end = size

    def add(self, block: Samples) -> None:
        if self._end + len(block) > len(self._store):
            self._store[: self._size] = self.last(self._size)
            self._end = self._size
        self._store[self._end : self._end + len(block)] = block
        self._end += len(block)

    def last(self, count: int) -> Samples:
        """A view, good until the next `add`."""
        return self._store[self._end - count : self._end]
