"""`[weather]`. It is off until it has a place, coordinates or an entity."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

from heedful.config.tables import Between, Invalid
from heedful.network import Address

_OPEN_METEO = "https://api.open-meteo.com"
_OPEN_METEO_PLACES = "https://geocoding-api.open-meteo.com"


@dataclass(frozen=True)
class WeatherSettings:
    place: str = ""
    latitude: Annotated[float, Between(-90, 90)] | None = None
    longitude: Annotated[float, Between(-180, 180)] | None = None
    entity: str = ""  # Home Assistant's
    units: Literal["auto", "metric", "uk", "us"] = "auto"
    url: str = _OPEN_METEO
    geocoding_url: str = ""
    ca_file: Path | None = None
    timeout_s: Annotated[float, Between(0.1, 20)] = 4.0

    def __post_init__(self) -> None:
        object.__setattr__(self, "place", self.place.strip())
        object.__setattr__(self, "entity", self.entity.strip().lower())
        if (self.latitude is None) != (self.longitude is None):
            raise Invalid(
                "latitude" if self.latitude is None else "longitude", "missing; give both or neither"
            )
        if self.entity and not re.fullmatch(r"weather\.\w+", self.entity):
            raise Invalid("entity", 'must be a weather entity, such as "weather.forecast_home"')
        for key, url in (("url", self.url), ("geocoding_url", self.geocoding_url or self.url)):
            try:
                Address.parse(url, ("https", "http"))
            except ValueError as problem:
                raise Invalid(key, f'{problem}; write it like "{_OPEN_METEO}"') from None

    @property
    def uses_open_meteo(self) -> bool:
        return bool(self.place) or self.latitude is not None

    @property
    def forecasts(self) -> str:
        return _endpoint(self.url, "forecast")

    @property
    def places(self) -> str:
        """An owner who has a server of their own is never sent to the public one unasked."""
        is_public = self.forecasts.startswith(f"{_OPEN_METEO}/")
        server = self.forecasts.removesuffix("/forecast")
        return _endpoint(self.geocoding_url or (_OPEN_METEO_PLACES if is_public else server), "search")


def _endpoint(url: str, name: str) -> str:
    return f"{url.strip().rstrip('/').removesuffix(f'/{name}').removesuffix('/v1')}/v1/{name}"
