"""Keeps the short phrases that were used last, in memory only, so that they start at once."""

from collections import OrderedDict

from heedful.speaking.speech import Speech, Voice

_LONGEST_CACHED_S = 3.0


class Remembering:
    def __init__(self, voice: Voice, capacity_s: float) -> None:
        self._voice = voice
        self._capacity_s = capacity_s
        self._phrases: OrderedDict[tuple[str, float], Speech] = OrderedDict()

    def speak(self, text: str, rate: float = 1.0) -> Speech:
        speech = self._phrases.pop((text, rate), None) or self._voice.speak(text, rate)
        if speech.duration_s <= _LONGEST_CACHED_S:
            speech.audio.flags.writeable = False
            self._phrases[text, rate] = speech
            while sum(kept.duration_s for kept in self._phrases.values()) > self._capacity_s:
                self._phrases.popitem(last=False)
        return speech
