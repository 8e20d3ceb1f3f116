"""The whole configuration, and which file holds it."""

import os
import re
from dataclasses import dataclass, field
from pathlib import Path

from heedful.config.audio import AudioSettings
from heedful.config.calendars import Calendar
from heedful.config.echo import EchoSettings
from heedful.config.hearing import ConversationSettings, HearingSettings, WakeSettings
from heedful.config.integrations import HomeAssistantSettings, LlmSettings, MqttSettings, WyomingSettings
from heedful.config.media import MediaSettings
from heedful.config.panel import PanelSettings
from heedful.config.places import xdg_home
from heedful.config.recipes import RecipeSettings
from heedful.config.routines import Routine
from heedful.config.skills import AlarmSettings, Command, HistorySettings, QuietHours, SkillSettings
from heedful.config.tables import read_toml
from heedful.config.voice import ModelSettings, VoiceSettings
from heedful.config.weather import WeatherSettings

SYSTEM_CONFIG = Path("/etc/heedful/heedful.toml")


@dataclass(frozen=True)
class Settings:
    language: str = "en"
    audio: AudioSettings = field(default_factory=AudioSettings)
    panel: PanelSettings = field(default_factory=PanelSettings)
    echo: EchoSettings = field(default_factory=EchoSettings)
    wake: WakeSettings = field(default_factory=WakeSettings)
    hearing: HearingSettings = field(default_factory=HearingSettings)
    conversation: ConversationSettings = field(default_factory=ConversationSettings)
    voice: VoiceSettings = field(default_factory=VoiceSettings)
    models: ModelSettings = field(default_factory=ModelSettings)
    skills: SkillSettings = field(default_factory=SkillSettings)
    alarms: AlarmSettings = field(default_factory=AlarmSettings)
    quiet_hours: QuietHours = field(default_factory=QuietHours)
    history: HistorySettings = field(default_factory=HistorySettings)
    commands: tuple[Command, ...] = ()
    weather: WeatherSettings = field(default_factory=WeatherSettings)
    calendars: tuple[Calendar, ...] = ()
    recipes: RecipeSettings = field(default_factory=RecipeSettings)
    routines: tuple[Routine, ...] = ()
    llm: LlmSettings = field(default_factory=LlmSettings)
    home_assistant: HomeAssistantSettings = field(default_factory=HomeAssistantSettings)
    mqtt: MqttSettings = field(default_factory=MqttSettings)
    wyoming: WyomingSettings = field(default_factory=WyomingSettings)
    media: MediaSettings = field(default_factory=MediaSettings)

    def __post_init__(self) -> None:
        # "en-GB" and "EN_us" are English too.
        object.__setattr__(self, "language", re.split("[-_]", self.language.strip().lower())[0])


def config_path(given: Path | None = None) -> Path | None:
    """The file in force, or None when every default applies."""
    if named := given or os.environ.get("HEEDFUL_CONFIG"):
        return Path(named)
    users = xdg_home("CONFIG", ".config") / "heedful.toml"
    return next((path for path in (users, SYSTEM_CONFIG) if os.access(path, os.F_OK)), None)


def load_settings(given: Path | None = None) -> Settings:
    path = config_path(given)
    return read_toml(path, Settings) if path else Settings()
