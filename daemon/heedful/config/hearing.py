"""`[wake]`, `[hearing]` and `[conversation]`."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Literal

from heedful.config.tables import Between, Invalid
from heedful.conversation.lexicon import tokens

MAX_WAKE_WORDS = 8


def language_code(written: str) -> str:
    """Both "en-GB" and "EN_us" are English too."""
    return re.split("[-_]", written.strip().lower())[0]


@dataclass(frozen=True)
class WakeSettings:
    word: str = "hey jarvis"
    engine: Literal["auto", "porcupine", "microwakeword"] = "auto"
    sensitivity: Annotated[float, Between(0, 1)] = 0.9
    chime: bool = True
    second_opinion: bool = True
    also: tuple[str, ...] = ()
    models: Mapping[str, Path] = field(default_factory=dict, hash=False)  # microWakeWord's, by their phrases
    languages: Mapping[str, str] = field(default_factory=dict, hash=False)  # by wake word

    def __post_init__(self) -> None:
        if not tokens(self.word):
            raise Invalid("word", 'is empty; use a wake word such as "hey jarvis"')
        for key, words in (("also", self.also), ("models", self.models), ("languages", self.languages)):
            if not all(map(tokens, words)):
                raise Invalid(key, 'has an empty wake word; write it as it is said, such as "hey luna"')
        if len(self.words) > MAX_WAKE_WORDS:
            raise Invalid("also", f"makes {len(self.words)} wake words; the limit is {MAX_WAKE_WORDS}")
        for word, language in self.languages.items():
            if not re.fullmatch("[a-z]{2,3}", language_code(language)):
                example = 'write the wake word first and then a code, as in "computer" = "ko"'
                raise Invalid(f"languages.{word}", f"{language!r} is no language code; {example}")
            if self.language_of(word) != language_code(language):
                raise Invalid(f"languages.{word}", "is given two languages; keep one")

    @property
    def words(self) -> tuple[str, ...]:
        """Every phrase that wakes it, once each, and `word` first."""
        distinct: dict[tuple[str, ...], str] = {}
        for word in (self.word, *self.also, *self.models, *self.languages):
            distinct.setdefault(tokens(word), word)
        return tuple(distinct.values())

    def language_of(self, word: str) -> str:
        """Empty for a word that opens the main language."""
        named = (language for name, language in self.languages.items() if tokens(name) == tokens(word))
        return language_code(next(named, ""))

    def model_of(self, word: str) -> Path | None:
        return next((path for name, path in self.models.items() if tokens(name) == tokens(word)), None)


@dataclass(frozen=True)
class HearingSettings:
    recogniser: Literal["auto", "vosk", "moonshine", "whisper"] = "auto"
    vosk_model: Path | None = None
    tell_voices_apart: bool = True
    whisper_model: str = ""  # a catalogue name; empty: the first there
    whisper_threads: Annotated[int, Between(0, 16)] = 0  # 0: half of the cores


@dataclass(frozen=True)
class ConversationSettings:
    barge_in: Literal["eager", "balanced", "patient", "wake-word-only"] = "balanced"
    duck_db: Annotated[float, Between(0, 60)] = 15.0
    follow_up_s: Annotated[float, Between(0, 60)] = 5.0
    hold_s: Annotated[float, Between(1, 300)] = 12.0
    max_utterance_s: Annotated[float, Between(3, 30)] = 15.0
    max_turns: Annotated[int, Between(1, 100)] = 8
    words: tuple[Path, ...] = ()
