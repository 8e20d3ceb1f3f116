"""`[wake]`, `[hearing]` and `[conversation]`."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

from heedful.config.tables import Between, Invalid
from heedful.conversation.lexicon import tokens


@dataclass(frozen=True)
class WakeSettings:
    word: str = "hey jarvis"
    engine: Literal["auto", "porcupine", "microwakeword"] = "auto"
    sensitivity: Annotated[float, Between(0, 1)] = 0.9
    chime: bool = True
    second_opinion: bool = True

    def __post_init__(self) -> None:
        if not tokens(self.word):
            raise Invalid("word", 'is empty; use a wake word such as "hey jarvis"')


@dataclass(frozen=True)
class HearingSettings:
    recogniser: Literal["auto", "vosk", "moonshine"] = "auto"
    vosk_model: Path | None = None
    tell_voices_apart: bool = True


@dataclass(frozen=True)
class ConversationSettings:
    barge_in: Literal["eager", "balanced", "patient", "wake-word-only"] = "balanced"
    duck_db: Annotated[float, Between(0, 60)] = 15.0
    follow_up_s: Annotated[float, Between(0, 60)] = 5.0
    hold_s: Annotated[float, Between(1, 300)] = 12.0
    max_utterance_s: Annotated[float, Between(3, 30)] = 15.0
    max_turns: Annotated[int, Between(1, 100)] = 8
    words: tuple[Path, ...] = ()
