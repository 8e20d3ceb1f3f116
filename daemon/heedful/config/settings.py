"""The whole configuration, and which file holds it."""

import logging
import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from heedful.config.audio import AudioSettings
from heedful.config.calendars import Calendar
from heedful.config.chosen import chosen_path, overlaid, read_chosen, save_chosen
from heedful.config.echo import EchoSettings
from heedful.config.hearing import ConversationSettings, HearingSettings, WakeSettings, language_code
from heedful.config.integrations import HomeAssistantSettings, LlmSettings, MqttSettings, WyomingSettings
from heedful.config.languages import LanguageSettings
from heedful.config.media import MediaSettings
from heedful.config.panel import PanelSettings
from heedful.config.places import xdg_home
from heedful.config.reach import SatelliteSettings, WebSettings
from heedful.config.recipes import RecipeSettings
from heedful.config.routines import Routine
from heedful.config.skills import AlarmSettings, Command, HistorySettings, QuietHours, SkillSettings
from heedful.config.tables import Invalid, from_table, read_table
from heedful.config.voice import ModelSettings, VoiceSettings
from heedful.config.weather import WeatherSettings
from heedful.errors import ConfigError, HeedfulError

log = logging.getLogger(__name__)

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
    llm: LlmSettings = field(default_factory=LlmSettings)
    home_assistant: HomeAssistantSettings = field(default_factory=HomeAssistantSettings)
    mqtt: MqttSettings = field(default_factory=MqttSettings)
    wyoming: WyomingSettings = field(default_factory=WyomingSettings)
    weather: WeatherSettings = field(default_factory=WeatherSettings)
    calendars: tuple[Calendar, ...] = ()
    recipes: RecipeSettings = field(default_factory=RecipeSettings)
    routines: tuple[Routine, ...] = ()
    media: MediaSettings = field(default_factory=MediaSettings)
    web: WebSettings = field(default_factory=WebSettings)
    satellite: SatelliteSettings = field(default_factory=SatelliteSettings)
    languages: Mapping[str, LanguageSettings] = field(default_factory=dict, hash=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "language", language_code(self.language))
        by_code = {language_code(written): own for written, own in self.languages.items()}
        if len(by_code) < len(self.languages):
            raise Invalid("languages", "has two tables for one language; merge them")
        object.__setattr__(self, "languages", by_code)
        for number, routine in enumerate(self.routines, 1):
            if routine.language and routine.language not in self.spoken:
                problem = f"no wake word opens {routine.language!r}; give it one under [wake.languages]"
                raise Invalid(f"routines[{number}].language", problem)
        for code in by_code:
            if code == self.language:
                raise Invalid(f"languages.{code}", "is the main language, which uses [voice] and [hearing]")
            if code not in self.spoken:
                fix = f'add a line such as "computer" = "{code}" under [wake.languages]'
                raise Invalid(f"languages.{code}", f"no wake word opens this language; {fix}")

    @property
    def spoken(self) -> tuple[str, ...]:
        """Every language of the house, the main one first."""
        return tuple(dict.fromkeys([self.language, *map(language_code, self.wake.languages.values())]))

    def language_of(self, wake_word: str) -> str:
        return self.wake.language_of(wake_word) or self.language

    def spoken_or_main(self, code: str) -> str:
        return code if code in self.spoken else self.language

    def checked_language(self, written: str) -> str:
        """The code of a language that a command asks for; the main one's if it names none."""
        if (code := language_code(written) or self.language) not in self.spoken:
            raise HeedfulError(
                f"{written[:40]!r} is not a language of this speaker, which has {', '.join(self.spoken)}; "
                "give it a wake word under [wake.languages]"
            )
        return code

    def in_language(self, code: str) -> "Settings":
        """The settings for one language: its voice, its recogniser, its word lists and its routines, with
        its own wake word first. Every wake word keeps its language."""
        if code == self.language:
            return self
        own, wake = self.languages.get(code, LanguageSettings()), self.wake
        if code in self.spoken:
            languages = {word: self.language_of(word) for word in wake.words}
            first = next(word for word, language in languages.items() if language == code)
            wake = replace(wake, word=first, also=wake.words, languages=languages)
        routines = tuple(routine for routine in self.routines if routine.language == code)
        return replace(
            self,
            language=code,
            languages={},
            wake=wake,
            routines=routines,
            voice=replace(own.voice, threads=max(own.voice.threads, self.voice.threads)),
            hearing=replace(
                own.hearing,
                tell_voices_apart=self.hearing.tell_voices_apart,
                whisper_threads=own.hearing.whisper_threads or self.hearing.whisper_threads,
            ),
            conversation=replace(self.conversation, words=own.words),
        )

    def each_language(self) -> list["Settings"]:
        return [self.in_language(code) for code in self.spoken]


@contextmanager
def naming_language(house: Settings, own: Settings) -> Iterator[None]:
    """A fault names keys such as `voice.file`, which for any but the main language are in its own table."""
    try:
        yield
    except HeedfulError as error:
        if own.language != house.language:
            text = str(error).replace("conversation.words", "words").removeprefix("language: ")
            error.args = (f"for {own.language}, whose settings go under [languages.{own.language}]: {text}",)
        raise


def config_path(given: Path | None = None) -> Path | None:
    """The file in force, or None when every default applies."""
    if named := given or os.environ.get("HEEDFUL_CONFIG"):
        return Path(named)
    users = xdg_home("CONFIG", ".config") / "heedful.toml"
    return next((path for path in (users, SYSTEM_CONFIG) if os.access(path, os.F_OK)), None)


def load_settings(given: Path | None = None) -> Settings:
    """The configuration, and over it the everyday settings that were chosen since."""
    path, table = _read(given)
    settings = from_table(table, Settings, path)
    try:
        return (
            from_table(overlaid(table, chosen), Settings, path)
            if (chosen := read_chosen(table))
            else settings
        )
    except ConfigError:
        log.warning("%s no longer fits the configuration, which alone applies", chosen_path())
        return settings


def propose_settings(given: Path | None, changes: Mapping[str, Any]) -> tuple[Settings, Callable[[], None]]:
    """The settings as they would be with these everyday ones changed, and a function that makes it so."""
    path, table = _read(given)
    from_table(table, Settings, path)
    chosen = {**read_chosen(table), **changes}
    try:
        return from_table(overlaid(table, chosen), Settings, path), lambda: save_chosen(table, chosen)
    except ConfigError as error:
        raise ConfigError(str(error).partition("\n")[2].strip()) from None  # it is not the file's fault


def _read(given: Path | None) -> tuple[Path, dict[str, Any]]:
    path = config_path(given)
    return (path, read_table(path)) if path else (Path("defaults"), {})
