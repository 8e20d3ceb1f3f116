"""`[voice]` and `[models]`."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class VoiceSettings:
    model: str = ""  # a catalogue name or the path of a Piper voice; empty: the language's default


@dataclass(frozen=True)
class ModelSettings:
    directory: Path | None = None
