"""Whisper, for the languages that Moonshine lacks. It has no streaming mode, and it writes something for any
sound, so much of this is about what not to believe."""

from typing import Any

import numpy as np

from heedful.audio.samples import RATE, Samples, active_level_db, gain
from heedful.conversation.tokens import holds_any, tokens
from heedful.hearing.second_hearing import Hearing
from heedful.hearing.whisper_network import Guess, WhisperNetwork

_LEVEL_DB = -23.0
_SILENT_DB = -70.0
_TOKENS_PER_S = 9
_SPARE_TOKENS = 6
_BEAM = 5
_SHORTEST_WINDOW_S, _SILENCE_AFTER_S = 10.0, 3.0
_NO_SPEECH = 0.3


class Whisper:
    name = "whisper"
    streaming = False

    def __init__(self, network: WhisperNetwork, prompt: str, inventions: tuple[str, ...]) -> None:
        self._network = network
        self._prompt = network.prompt(prompt)
        self._inventions = inventions
        self._encoded: Any = None  # of the audio that was transcribed last, if that had words

    def transcribe(self, stream: object, audio: Samples, final: bool) -> str:
        self._encoded = None
        if not audio.any() or (level_db := active_level_db(audio)) < _SILENT_DB:
            return ""
        window_s = max(_SHORTEST_WINDOW_S, len(audio) / RATE + _SILENCE_AFTER_S)
        encoded = self._network.encode(audio * np.float32(gain(_LEVEL_DB - level_db)), window_s)
        (guess,) = self._network.decode(encoded, self._prompt, _most_tokens(audio))
        if text := self._believed(guess, audio):
            self._encoded = encoded
        return text

    def other_hearings(self, audio: Samples, reach: float, settled_words: int = 0) -> list[Hearing]:
        if self._encoded is None:
            return []
        guesses = self._network.decode(self._encoded, self._prompt, _most_tokens(audio), _BEAM)
        hearings = [(self._believed(guess, audio), guesses[0].odds - guess.odds) for guess in guesses]
        return [(text, behind) for text, behind in hearings if text and behind <= reach]

    def _believed(self, guess: Guess, audio: Samples) -> str:
        invented = guess.no_speech > _NO_SPEECH or holds_any(guess.text, self._inventions)
        if invented or not tokens(guess.text):
            return ""
        if guess.tokens < _most_tokens(audio):
            return guess.text
        # It has run away. If all that it wrote is one phrase again and again, that phrase was said.
        text = guess.text
        periods = (size for size in range(1, len(text) // 2) if text[size:] == text[:-size])
        return text[: next(periods, 0)].strip()


def _most_tokens(audio: Samples) -> int:
    return _SPARE_TOKENS + int(_TOKENS_PER_S * len(audio) / RATE)
