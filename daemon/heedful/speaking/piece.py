"""A sentence or clause being synthesised: cut, levelled and timed, whole or as an opening and a rest."""

import time
from collections.abc import Callable
from itertools import takewhile

import numpy as np

from heedful.audio.samples import active_level_db, silence
from heedful.conversation.heard import Word, later, written
from heedful.speaking.loudness import FADE_S, at_speaking_level, sounding_span
from heedful.speaking.network import Sounding
from heedful.speaking.speech import Speech

_FIRST_FRAMES = 32  # 0.37 s
_SAFETY = 1.6  # the opening plays this many times as long as the rest should take to make
_HANDOVER_S = 0.08
_WORTH_SPLITTING = 0.75  # the largest share that the opening may have
_SPEECH_BELOW_USUAL_DB = 12.0


class Piece:
    def __init__(
        self,
        sounding: Sounding | None,
        ids: int,
        rate: int,
        time_words: Callable[[np.ndarray], tuple[Word, ...]],
        pause_s: float,
    ) -> None:
        """`time_words` is given the time at which each of the `ids` ends."""
        self._sounding = sounding
        self._ids = ids
        self._rate = rate
        self._time_words = time_words
        self._pause_s = pause_s
        self._opening: Speech | None = None
        self._first = 0
        self._assumed: tuple[int, float] | None = None
        self.level_db: float | None = None
        """As the network made it; known after `rest`."""

    def opening(self, usual_level_db: float | None) -> Speech | None:
        """As little as will play until the rest is ready, on this machine as busy as it is now."""
        sounding, rate = self._sounding, self._rate
        if not sounding or usual_level_db is None or _WORTH_SPLITTING * sounding.count < _FIRST_FRAMES:
            return None
        began, share = time.monotonic(), _FIRST_FRAMES / sounding.count
        while share <= _WORTH_SPLITTING:
            sounding.make(share)
            whole_s = len(sounding.audio) / sounding.share / rate
            cost = _SAFETY * (time.monotonic() - began) / sounding.share / whole_s
            first, _ = sounding_span(sounding.audio, rate)
            needed = (cost + (first / rate + _HANDOVER_S) / whole_s) / (1 + cost)
            speaks = active_level_db(sounding.audio, rate) > usual_level_db - _SPEECH_BELOW_USUAL_DB
            if speaks and sounding.share >= needed:
                return self._open(sounding, first, usual_level_db)
            share = max(1.1 * needed, sounding.share + _FIRST_FRAMES / 3 / sounding.count)
        return None

    def _open(self, sounding: Sounding, first: int, level_db: float) -> Speech | None:
        assumed = len(sounding.audio) - first, level_db
        audio = at_speaking_level(sounding.audio[first:], self._rate, assumed)[: -round(FADE_S * self._rate)]
        words = self._time_words((sounding.ends.clip(first) - first) / self._rate)
        ended = tuple(takewhile(lambda word: word.end * self._rate <= len(audio), words[:-1]))
        self._first, self._assumed = first, assumed
        self._opening = Speech(audio, self._rate, ended, written(words[len(ended) :]))
        return self._opening

    def rest(self) -> Speech:
        """All that the opening, if there was one, has left, and the closing pause."""
        audio, ends, rate = silence(0), np.zeros(self._ids), self._rate
        if self._sounding:
            self._sounding.make(1.0)
            audio, ends = self._sounding.audio, self._sounding.ends
            self.level_db = active_level_db(audio, rate)
        first, last = sounding_span(audio, rate)
        given = self._opening or Speech(silence(0), rate, ())
        if self._assumed:
            first, last = self._first, max(last, self._first + self._assumed[0])
        words = self._time_words((ends.clip(first, last) - first) / rate)
        levelled = at_speaking_level(audio[first:last], rate, self._assumed)
        return Speech(
            np.concatenate([levelled[len(given.audio) :], silence(int(rate * self._pause_s))]),
            rate,
            later(words[len(given.words) :], -given.duration_s),
        )
