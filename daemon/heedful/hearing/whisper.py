"""Whisper, for the languages that Moonshine lacks. It has no streaming mode, and it writes something for any
sound, so much of this is about what not to believe."""

import re
from functools import partial
from typing import Any

import numpy as np

from heedful.audio.samples import RATE, Samples, active_level_db, gain
from heedful.conversation.tokens import holds_any, tokens
from heedful.hearing.second_hearing import Hearing
from heedful.hearing.whisper_network import Guess, WhisperNetwork

# It has learnt from windows of 30 s. The shorter they are, the less it costs and the more it repeats itself.
REQUEST_WINDOW_S, INTERJECTION_WINDOW_S = 10.0, 5.0
_SILENCE_AFTER_S = 3.0
_LEVEL_DB = -23.0
_SILENT_DB = -70.0
_TOKENS_PER_S = 9
_SPARE_TOKENS = 6
_BEAM = 5
_NO_SPEECH = 0.3
_SENTENCE_WORDS = 5
# In log probability.
_SURE_OF_EACH_TOKEN = -0.5
_SURE_OF_A_LONE_WORD, _SURE_OF_A_SUGGESTED_WORD = -1.5, -0.8


class Whisper:
    name = "whisper"
    streaming = False

    def __init__(
        self, network: WhisperNetwork, prompt: str, inventions: tuple[str, ...], window_s: float
    ) -> None:
        self._network = network
        self._prompt = network.prompt(prompt)
        self._believed = partial(believed, prompt=prompt, inventions=inventions)
        self._window_s = window_s
        self._encoded: Any = None  # of the audio that was transcribed last, if that had words

    def transcribe(self, stream: object, audio: Samples, final: bool) -> str:
        self._encoded = None
        if not audio.any() or (level_db := active_level_db(audio)) < _SILENT_DB:
            return ""
        window_s = max(self._window_s, len(audio) / RATE + _SILENCE_AFTER_S)
        encoded = self._network.encode(audio * np.float32(gain(_LEVEL_DB - level_db)), window_s)
        (guess,) = self._network.decode(encoded, self._prompt, _most_tokens(audio))
        if text := self._believed(guess):
            self._encoded = encoded
        return text

    def other_hearings(self, audio: Samples, reach: float, settled_words: int = 0) -> list[Hearing]:
        if self._encoded is None:
            return []
        guesses = self._network.decode(self._encoded, self._prompt, _most_tokens(audio), _BEAM)
        hearings = [(self._believed(guess), guesses[0].odds - guess.odds) for guess in guesses]
        return [(text, behind) for text, behind in hearings if text and behind <= reach]


def believed(guess: Guess, prompt: str, inventions: tuple[str, ...]) -> str:
    text = guess.text if guess.finished else _repeated_phrase(guess.text)
    words = tokens(text)
    sure = (
        guess.finished and len(words) >= _SENTENCE_WORDS and guess.odds > _SURE_OF_EACH_TOKEN * guess.tokens
    )
    # Given noise, it may copy its prompt, and be sure of that.
    if guess.no_speech > _NO_SPEECH and (not sure or holds_any(prompt, [text])):
        return ""
    # A cough or a hum comes out as one syllable, which may well mean "stop" or "yes".
    suggested = holds_any(prompt, words[:1])
    times_written = len(re.findall(r"\w+", text))  # it often writes a lone word twice, and each has its odds
    floor = _SURE_OF_A_SUGGESTED_WORD if suggested or times_written > 1 else _SURE_OF_A_LONE_WORD
    if not words or (len(set(words)) == 1 and guess.odds / times_written < floor):
        return ""
    return "" if holds_any(text, inventions) else text


def _repeated_phrase(text: str) -> str:
    """It has run away. If it wrote one phrase again and again, that was said; else too much is unknown."""
    periods = (size for size in range(1, (len(text) + 1) // 2) if text[size:] == text[:-size])
    return text[: next(periods, 0)].strip()


def _most_tokens(audio: Samples) -> int:
    return _SPARE_TOKENS + int(_TOKENS_PER_S * len(audio) / RATE)
