"""A second Kalman filter, for the difference between the channels of stereo music.

Two loudspeakers play the sum plus and minus that difference, so the echo is the sum's and the difference's,
each through a path of its own. The sum's path is that of speech, which stereo therefore never upsets.
"""

from heedful.audio._native import PARTS, KalmanFilter, energy
from heedful.audio.echo.history import History
from heedful.audio.samples import BLOCK, Samples, silence

_SILENCE = silence(BLOCK)


class Side:
    """It rests while the music is mono or silent, and keeps its path."""

    def __init__(self, kept: int) -> None:
        self.filter = KalmanFilter()
        self.played = History(kept)
        self._rests_after = kept // BLOCK + PARTS
        self._silent_blocks = 0

    def add(self, block: Samples | None) -> bool:
        """Whether its echo may be in the air."""
        self._silent_blocks = 0 if block is not None and energy(block) else self._silent_blocks + 1
        if sounds := self._silent_blocks < self._rests_after:
            self.played.add(_SILENCE if block is None else block)
        return sounds
