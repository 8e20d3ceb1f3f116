"""Which models exist, and where the installed ones are. Nothing here downloads."""

import functools
import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from heedful.config.places import xdg_home
from heedful.config.tables import closest, read_toml
from heedful.config.voice import ModelSettings
from heedful.errors import HeedfulError
from heedful.models.receipt import fault_in

Job = Literal["vad", "moonshine", "vosk", "voiceprint", "voice", "test"]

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


@dataclass(frozen=True)
class Model:
    job: Job
    summary: str
    licence: str
    needs: tuple[str, ...]
    download: tuple[Download, ...]
    language: str = ""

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
