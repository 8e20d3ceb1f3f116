"""espeak-ng's own robotic voice, for when a Piper voice is not installed. Piper carries the library."""

import ctypes
import threading
from collections.abc import Sequence
from functools import cache
from itertools import accumulate, pairwise
from typing import Any

import numpy as np

from heedful.audio.samples import Samples
from heedful.speaking.readings import read_aloud, said
from heedful.speaking.speech import Speech, Voice
from heedful.speaking.timed import finished

ESPEAK = threading.Lock()
"""The library has one state for the whole process."""

_RATE = 22_050
_WORDS_A_MINUTE = 175
_SET_RATE, _BY_CHARACTER, _UTF8, _WORD = 1, 1, 1, 1


class _Event(ctypes.Structure):
    _fields_ = (
        *((name, ctypes.c_int) for name in ("type", "message", "position", "length", "ms", "sample")),
        ("user_data", ctypes.c_void_p),
        ("id", ctypes.c_char * 8),
    )


_Callback = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p, ctypes.c_int, ctypes.POINTER(_Event))


@cache
def _library() -> ctypes.CDLL:
    from piper import espeakbridge
    from piper.phonemize_espeak import EspeakPhonemizer

    EspeakPhonemizer()  # starts the library with Piper's data
    return ctypes.CDLL(espeakbridge.__file__)


class Espeak(Voice):
    def __init__(self, name: str, language: str) -> None:
        self._name = name
        self._language = language

    def speak(self, text: str, rate: float = 1.0) -> Speech:
        readings = read_aloud(text, self._language)
        parts = [said([reading], self._language) for reading in readings]
        audio, starts = self._synthesise("".join(parts), rate)
        return finished(text, rate, audio, _RATE, readings, _spans(parts, starts, len(audio) / _RATE))

    def _synthesise(self, text: str, rate: float) -> tuple[Samples, dict[int, float]]:
        """Also when each of its words starts, by that word's place in the text."""
        blocks: list[bytes] = []
        starts: dict[int, float] = {}

        def take(samples: int | None, count: int, events: Any) -> int:
            blocks.append(ctypes.string_at(samples, 2 * count) if samples else b"")
            number = 0
            while (event := events[number]).type:
                if event.type == _WORD:
                    starts.setdefault(event.position - 1, event.ms / 1000)
                number += 1
            return 0

        callback, data = _Callback(take), text.encode() + b"\0"
        with ESPEAK:
            library = _library()
            if library.espeak_SetVoiceByName(self._name.encode()):
                raise ValueError(f"espeak-ng has no voice {self._name!r}")
            library.espeak_SetSynthCallback(callback)
            library.espeak_SetParameter(_SET_RATE, round(_WORDS_A_MINUTE * rate), 0)
            library.espeak_Synth(data, ctypes.c_size_t(len(data)), 0, _BY_CHARACTER, 0, _UTF8, None, None)
        return np.asarray(np.frombuffer(b"".join(blocks), np.int16) / 32768, np.float32), starts


def _spans(parts: Sequence[str], starts: dict[int, float], whole_s: float) -> list[tuple[float, float]]:
    """Written words that espeak-ng says as one, such as 银 and 行, share its time by their letters."""
    letters = list(accumulate((character.isalnum() for character in "".join(parts)), initial=0))
    known = {letters[min(place, len(letters) - 1)]: at_s for place, at_s in sorted(starts.items())[::-1]}
    counts, times = zip(*sorted(({0: 0.0} | known | {letters[-1]: whole_s}).items()), strict=True)
    edges = [letters[place] for place in accumulate(map(len, parts), initial=0)]
    return list(pairwise(np.interp(edges, counts, np.maximum.accumulate(times)).tolist()))
