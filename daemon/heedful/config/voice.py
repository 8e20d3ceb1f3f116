"""`[voice]` and `[models]`."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from heedful.config.tables import Between


@dataclass(frozen=True)
class VoiceSettings:
    model: str = ""  # a catalogue name; empty: the language's default
    file: Path | None = None  # any other Piper voice
    speaker: Annotated[int, Between(0, 10_000)] = 0
    threads: Annotated[int, Between(1, 16)] = 1
    cache_s: Annotated[float, Between(0, 600)] = 60.0


@dataclass(frozen=True)
class ModelSettings:
    directory: Path | None = None
