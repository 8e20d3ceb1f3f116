"""Which models exist, and where the installed ones are. Nothing here downloads."""

import functools
import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from heedful.config.places import xdg_home
from heedful.config.settings import Settings
from heedful.config.tables import closest, read_toml
from heedful.config.voice import ModelSettings
from heedful.errors import ConfigError, HeedfulError
from heedful.models.receipt import NOT_INSTALLED, fault_in

Job = Literal["vad", "moonshine", "whisper", "vosk", "voiceprint", "voice", "test"]

SCENE_VOICE = "en_US-john-medium"
"""The voice that plays the user in the demo and in scenes."""

_PACKAGED = Path(__file__).parents[1] / "data" / "catalogue.toml"
_CHECKOUT = Path(__file__).parents[3] / "models"


@dataclass(frozen=True)
class Download:
    file: str
    bytes: int
    sha256: str
    url: str = ""
    wheel: str = ""
    unpack: str = ""
    npm: str = ""


@dataclass(frozen=True)
class Model:
    job: Job
    summary: str
    licence: str
    needs: tuple[str, ...]
    download: tuple[Download, ...]
    language: str = ""
    engine: Literal["piper", "kokoro"] = "piper"  # of a voice
    espeak: str = ""  # espeak-ng's name for a voice's language, if that may speak in its absence
    plays_the_user: bool = False

    @property
    def megabytes(self) -> int:
        return round(sum(download.bytes for download in self.download) / 1e6)


@dataclass(frozen=True)
class _Catalogue:
    model: Mapping[str, Model]


@functools.cache
def catalogue() -> Mapping[str, Model]:
    return read_toml(_PACKAGED if _PACKAGED.exists() else _CHECKOUT / "catalogue.toml", _Catalogue).model


def entry(name: str) -> Model:
    if name not in catalogue():
        raise HeedfulError(
            f"no model is called {name!r}; the closest is {closest(name, catalogue())} "
            "(`heedful models` lists them all)"
        )
    return catalogue()[name]


def default_for(job: Job, language: str) -> str | None:
    fitting = ("", language)
    return next(
        (n for n, model in catalogue().items() if model.job == job and model.language in fitting), None
    )


def whisper_for(settings: Settings) -> str:
    name = settings.hearing.whisper_model or default_for("whisper", settings.language) or ""
    if entry(name).job != "whisper":
        raise ConfigError(f"hearing.whisper_model: {name} is not a Whisper; `heedful models` lists them")
    return name


def scene_voice(language: str) -> str | None:
    """The voice that plays the user in that language."""
    return next(
        (n for n, model in catalogue().items() if model.plays_the_user and model.language == language), None
    )


def language_of(espeak_voice: str) -> str:
    name = espeak_voice.partition("-")[0]
    return next((model.language for model in catalogue().values() if model.espeak == name), name)


def stands_in(settings: Settings) -> str | None:
    """The language's own voice, if it is absent and espeak-ng speaks in its place."""
    name = None if settings.voice.file or settings.voice.model else default_for("voice", settings.language)
    return name if name and entry(name).espeak and fault(name, settings.models) == NOT_INSTALLED else None


def directory(settings: ModelSettings) -> Path:
    if named := settings.directory or os.environ.get("HEEDFUL_MODELS_DIR"):
        return Path(named)
    return xdg_home("DATA", ".local/share") / "models" if _PACKAGED.exists() else _CHECKOUT


def fault(name: str, settings: ModelSettings, *, thorough: bool = False) -> str | None:
    """What is wrong with the installed model, if anything. Only a thorough check reads the files."""
    return fault_in(directory(settings) / name, entry(name).needs, thorough=thorough)


def installed(name: str, settings: ModelSettings) -> bool:
    return fault(name, settings) is None


def locate(name: str, settings: ModelSettings) -> Path:
    folder = directory(settings) / name
    if problem := fault(name, settings):
        raise HeedfulError(f"model {name} in {folder.parent}: {problem}; run `heedful models fetch {name}`")
    return folder
