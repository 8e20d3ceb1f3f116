"""`[languages.CODE]`: what a wake word's language has in place of the main one's voice, models and words."""

from dataclasses import dataclass, field
from pathlib import Path

from heedful.config.hearing import HearingSettings
from heedful.config.voice import VoiceSettings


@dataclass(frozen=True)
class LanguageSettings:
    voice: VoiceSettings = field(default_factory=VoiceSettings)
    hearing: HearingSettings = field(default_factory=HearingSettings)
    words: tuple[Path, ...] = ()
