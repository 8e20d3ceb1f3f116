"""A house shares its lists and timers, so a reply may name a thing in a script that its voice cannot read."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import groupby

from heedful.audio.samples import resample
from heedful.languages.speech import speech_facts
from heedful.speaking.readings import Reading, read_aloud
from heedful.speaking.speech import Speech, Voice, joined


class Polyglot(Voice):
    """Words in the script of another of the house's languages are said by that one's voice."""

    def __init__(self, language: str, voices: Mapping[str, Voice]) -> None:
        self.own = voices[language]
        self._language = language
        scripts = {code: speech_facts(code).letters for code in voices}
        self._others = [
            (re.compile(f"[{letters}]"), voices[code])
            for code, letters in scripts.items()
            if letters and letters != scripts[language]
        ]

    def speak(self, text: str, rate: float = 1.0) -> Speech:
        if self._voice_for(text) is self.own:
            return self.own.speak(text, rate)
        runs = groupby(read_aloud(text, self._language), lambda word: self._voice_for(word.text))
        parts = [_said(voice, list(words), rate) for voice, words in runs]
        best = max(part.rate for part in parts)
        return joined([replace(p, audio=resample(p.audio, p.rate, best), rate=best) for p in parts])

    def speak_promptly(self, text: str, rate: float = 1.0) -> Iterator[Speech]:
        if self._voice_for(text) is self.own:
            yield from self.own.speak_promptly(text, rate)
        else:
            yield self.speak(text, rate)

    def _voice_for(self, text: str) -> Voice:
        return next((voice for letters, voice in self._others if letters.search(text)), self.own)


def _said(voice: Voice, words: list[Reading], rate: float) -> Speech:
    speech = voice.speak("".join(word.text + word.space for word in words).strip(), rate)
    *earlier, last = speech.words
    return replace(speech, words=(*earlier, replace(last, space=words[-1].space)))
