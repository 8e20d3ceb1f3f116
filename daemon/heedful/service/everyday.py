"""The everyday settings as a form, and the way in which a change reaches the daemon's main thread."""

from collections.abc import Callable, Mapping
from concurrent.futures import Future
from dataclasses import dataclass, field
from datetime import time
from functools import reduce
from typing import Any

from heedful.config.chosen import EVERYDAY
from heedful.config.settings import Settings
from heedful.errors import HeedfulError
from heedful.hearing.micro_wake_word import BUILT_IN
from heedful.models.catalogue import catalogue, installed

_STATIONS = "media.stations"
_EAGERNESS = ("eager", "balanced", "patient", "wake-word-only")


@dataclass(frozen=True)
class Change:
    """`done` fails with the reason if the speaker could not run so. Otherwise a reload follows."""

    values: Mapping[str, Any]
    done: "Future[None]" = field(default_factory=Future)


Reconfigure = Callable[[Change], None]


def wake_words(settings: Settings) -> list[str]:
    return list(dict.fromkeys([*settings.wake.words, *sorted(BUILT_IN)]))


def form(settings: Settings) -> dict[str, Any]:
    """The values in force, and the choices where there is a fixed set."""
    voices = {
        name: model.language
        for name, model in catalogue().items()
        if model.job == "voice" and installed(name, settings.models)
    }
    values = {key: _plain(reduce(getattr, key.split("."), settings)) for key in EVERYDAY}
    values[_STATIONS] = dict.fromkeys(settings.media.stations, "")  # an address may hold a password
    choices = {
        "wake.word": wake_words(settings),
        "language": sorted({settings.language, *filter(None, voices.values())} - set(settings.languages)),
        "voice.model": [] if settings.voice.file else ["", *voices],
        "conversation.barge_in": _EAGERNESS,
    }
    return {"values": values, "choices": choices}


def checked_change(values: Mapping[str, Any], settings: Settings) -> Change:
    """A station with an empty address keeps the one that it has."""
    if others := sorted(set(values) - set(EVERYDAY)):
        raise HeedfulError(f"{others[0][:60]} can only be set in the configuration file")
    if isinstance(stations := values.get(_STATIONS), dict):
        known = settings.media.stations
        values = {**values, _STATIONS: {name: url or known.get(name, "") for name, url in stations.items()}}
    return Change(values)


def _plain(value: Any) -> Any:
    return f"{value:%H:%M}" if isinstance(value, time) else value
