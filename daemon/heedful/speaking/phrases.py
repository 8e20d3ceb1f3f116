"""Keeps the short phrases that were used last, in memory only, so that they start at once."""

from collections import OrderedDict
from collections.abc import Iterator

from heedful.speaking.speech import Speech, Voice, joined

_LONGEST_CACHED_S = 3.0


class Remembering(Voice):
    def __init__(self, voice: Voice, capacity_s: float) -> None:
        self._voice = voice
        self._capacity_s = capacity_s
        self._phrases: OrderedDict[tuple[str, float], Speech] = OrderedDict()

    def speak(self, text: str, rate: float = 1.0) -> Speech:
        speech = self._phrases.pop((text, rate), None) or self._voice.speak(text, rate)
        self._keep(text, rate, speech)
        return speech

    def speak_promptly(self, text: str, rate: float = 1.0) -> Iterator[Speech]:
        if (text, rate) in self._phrases:
            yield self.speak(text, rate)
            return
        parts = []
        for part in self._voice.speak_promptly(text, rate):
            parts.append(part)
            yield part
        self._keep(text, rate, joined(parts))

    def _keep(self, text: str, rate: float, speech: Speech) -> None:
        if speech.duration_s <= _LONGEST_CACHED_S:
            speech.audio.flags.writeable = False
            self._phrases[text, rate] = speech
            while sum(kept.duration_s for kept in self._phrases.values()) > self._capacity_s:
                self._phrases.popitem(last=False)
