"""A forecast from any source, in Celsius, millimetres and kilometres an hour."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, NamedTuple

_POSSIBLE = {
    "high": (-90, 60), "low": (-90, 60), "feels": (-110, 80), "chance": (0, 100), "fall": (0, 2000),
    "wind": (0, 420), "humidity": (0, 100), "uv": (0, 25),
}  # fmt: skip


class NoForecast(Exception):
    """The message is for the log."""


class NoSuchTown(NoForecast):
    pass


class Spell(NamedTuple):
    """A moment, an hour or a day. Times are the place's own, in ISO form. None is for what is not known."""

    start: str
    sky: str = ""  # names a sentence of the catalogue
    high: float | None = None  # a moment's or an hour's only temperature
    low: float | None = None
    feels: float | None = None
    chance: float | None = None  # of rain or snow, in percent
    fall: float | None = None
    wind: float | None = None
    humidity: float | None = None
    uv: float | None = None
    sunrise: str = ""
    sunset: str = ""

    @property
    def at(self) -> datetime:
        return datetime.fromisoformat(self.start)


def spell(
    start: datetime, sky: str, numbers: Mapping[str, Any], sunrise: str = "", sunset: str = ""
) -> Spell:
    """Numbers that no weather on Earth has are left out."""
    sound: dict[str, Any] = {
        name: value
        for name, value in numbers.items()
        if type(value) in (int, float) and _POSSIBLE[name][0] <= value <= _POSSIBLE[name][1]
    }
    return Spell(start.replace(tzinfo=None).isoformat(), sky, **sound, sunrise=sunrise, sunset=sunset)


@dataclass(frozen=True)
class Outlook:
    fetched: float  # seconds since the epoch
    offset_s: float  # of the place's time from UTC
    units: str  # those that are usual there
    now: Spell
    hours: Sequence[Spell]
    days: Sequence[Spell]
    town: str = ""

    @staticmethod
    def from_json(fields: Mapping[str, Any]) -> "Outlook":
        spells: dict[str, Any] = {name: [Spell(*each) for each in fields[name]] for name in ("hours", "days")}
        return Outlook(**{**fields, **spells, "now": Spell(*fields["now"])})
