"""What happened to a reply, read from the loudspeaker's samples and not from the daemon's account."""

from collections.abc import Sequence

import numpy as np

from heedful.audio.samples import RATE, Samples, gain, silence
from heedful.conversation.heard import ends_sentence
from heedful.speaking.speech import Speech

YIELD_DB = -10
_FULL_DB = -1
_STEEPEST_RAMP = 0.2  # gain per sample
_FADE_IN = RATE // 100


class Playout:
    """`pieces` have no sample that is zero, so each sounding sample is the reply's next, times the gain."""

    def __init__(self, speaker: Samples, pieces: Sequence[Speech], volume_gain: float) -> None:
        reply = np.concatenate([silence(0), *(piece.audio for piece in pieces)])
        sounding = np.flatnonzero(speaker)[: len(reply)]
        gains = speaker[sounding] / (reply[: len(sounding)] * volume_gain)
        count = _until_something_else(sounding, gains)
        self._at, self._gains = sounding[:count], gains[:count]
        self._pieces = pieces
        self._starts = np.cumsum([0, *(len(piece.audio) for piece in pieces)])
        # Silence after a whole piece may only be a wait for the next.
        is_cut = count not in self._starts and self._at[-1] + 1 < len(speaker)
        self.cut_at = float(self._at[-1] + 1) / RATE if is_cut else None

    def yielded_at(self, after: float) -> float | None:
        """When it was first well down from `after` on. A wait for synthesis just before that counts."""
        down = np.flatnonzero((self._gains <= gain(YIELD_DB)) & (self._at >= after * RATE))
        if not len(down):
            return None
        return max(after, float(self._at[down[0] - 1] + 1) / RATE) if down[0] else after

    def restored_at(self, after: float) -> float | None:
        """When the last duck from `after` on ended, if there was one."""
        down = self._at[(self._gains < gain(_FULL_DB)) & (self._at >= after * RATE)]
        return float(down[-1] + 1) / RATE if len(down) else None

    def words_played(self) -> int:
        return self._words_within(len(self._at))

    def words_before_last_duck(self) -> int:
        full = np.flatnonzero(self._gains >= gain(_FULL_DB))
        return self._words_within(int(full[-1]) + 1 if len(full) else 0)

    def gaps_in_sentences(self) -> int:
        resumed = set((np.flatnonzero(np.diff(self._at) > 1) + 1).tolist())
        ends = zip(self._pieces, self._starts[1:], strict=True)
        return len(
            resumed - {end for piece, end in ends if piece.words and ends_sentence(piece.words[-1].text)}
        )

    def _words_within(self, samples: int) -> int:
        timed = zip(self._pieces, self._starts, strict=False)
        return sum(
            int(start + word.end * RATE <= samples + 1) for piece, start in timed for word in piece.words
        )


def _until_something_else(at: np.ndarray, gains: np.ndarray) -> int:
    """How many samples are the reply's. Another sound shows as a gain that leaps from sample to sample."""
    after_gap = np.diff(at) > 1
    leaps = np.flatnonzero((np.abs(np.diff(gains)) > _STEEPEST_RAMP) & ~after_gap)
    if not len(leaps):
        return len(gains)
    gaps = np.flatnonzero(after_gap[: leaps[0]])
    return int(gaps[-1] if len(gaps) and leaps[0] - gaps[-1] < _FADE_IN else leaps[0]) + 1
