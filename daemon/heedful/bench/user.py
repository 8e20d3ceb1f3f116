"""The voice that plays the user in scenes, in whichever of the household's languages a text is written."""

import re
from dataclasses import replace

from heedful.audio.samples import RATE, resample
from heedful.config.settings import Settings
from heedful.errors import HeedfulError
from heedful.languages import DEFAULT
from heedful.languages.speech import speech_facts
from heedful.models.catalogue import default_for, scene_voice
from heedful.speaking.kokoro_voice import Kokoro
from heedful.speaking.piper_voice import load_voice
from heedful.speaking.speech import Speech, Voice, joined


class User(Voice):
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._voices: dict[str, Voice] = {}
        words = "|".join(map(re.escape, settings.wake.words))
        self._call = re.compile(rf"\s*(?:{words})(?![a-z])[,.!，。！\s]*", re.IGNORECASE)
        self.speaker = 0  # of a voice that has several

    def speak(self, text: str, rate: float = 1.0) -> Speech:
        language = self._language_of(text)
        call = self._call.match(text)
        if language == DEFAULT or not call or self._language_of(call[0]) == language:
            return self._say(language, text, rate)
        # A wake engine knows an English wake word only as English.
        parts = (
            self._say(DEFAULT, f"{call[0].strip(',.!，。！ ')},", rate),
            self._say(language, text[call.end() :], rate),
        )
        return joined(
            [replace(part, audio=resample(part.audio, part.rate, RATE), rate=RATE) for part in parts]
        )

    def _language_of(self, text: str) -> str:
        scripts = (
            (each.language, speech_facts(each.language).letters) for each in self._settings.each_language()
        )
        return next(
            (code for code, letters in scripts if letters and re.search(f"[{letters}]", text)), DEFAULT
        )

    def _say(self, language: str, text: str, rate: float) -> Speech:
        if language not in self._voices:
            self._voices[language] = load_voice(self._settings, self._name(language), steady=True)
        if isinstance(voice := self._voices[language], Kokoro):
            voice.speaker = self.speaker
        return voice.speak(text, rate)

    def _name(self, language: str) -> str:
        name = user_voice(language)
        if not name:
            raise HeedfulError(f"no voice can play the user in {language!r}; use recordings")
        return name


def user_voice(language: str) -> str | None:
    """Where none is set aside for it, the speaker's own voice plays the user too."""
    return scene_voice(language) or default_for("voice", language)
