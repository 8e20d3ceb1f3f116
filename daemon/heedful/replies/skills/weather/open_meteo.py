"""Forecasts and places from Open-Meteo, or a server like it."""

import re
import unicodedata
from collections.abc import Mapping
from datetime import datetime
from typing import Any, NamedTuple
from urllib.parse import urlencode

from heedful.config.weather import WeatherSettings
from heedful.fetching import FetchFailed, fetch
from heedful.languages import say
from heedful.network import Link
from heedful.replies.skills.weather.outlook import NoForecast, NoSuchTown, Outlook, Spell, spell
from heedful.unicode import read_json

_MAX_BYTES = 500_000
_DAYS = 14
_CURRENT = {
    "high": "temperature_2m", "feels": "apparent_temperature", "humidity": "relative_humidity_2m",
    "fall": "precipitation", "wind": "wind_speed_10m",
}  # fmt: skip
_HOURLY = {**_CURRENT, "chance": "precipitation_probability"}
_DAILY = {
    "high": "temperature_2m_max", "low": "temperature_2m_min", "fall": "precipitation_sum",
    "chance": "precipitation_probability_max", "wind": "wind_speed_10m_max", "uv": "uv_index_max",
}  # fmt: skip
_CODES = {
    "clear": (0, 1), "partly_cloudy": (2,), "overcast": (3,), "fog": (45, 48), "drizzle": (51, 53, 55),
    "freezing_rain": (56, 57, 66, 67), "light_rain": (61,), "rain": (63,), "heavy_rain": (65,),
    "snow": (71, 73, 75, 77), "showers": (80, 81, 82), "snow_showers": (85, 86), "thunder": (95,),
    "hail": (96, 99),
}  # fmt: skip
_SKIES = {code: sky for sky, codes in _CODES.items() for code in codes}
_NONSENSE = (ValueError, TypeError, LookupError, AttributeError, RecursionError, OverflowError)
_NEARER_IF_A_SHARE_OF = 0.2  # of the largest namesake's people, for one in the home country to be meant


class Spot(NamedTuple):
    latitude: float
    longitude: float
    country: str = ""  # its ISO code
    name: str = ""


def locate(link: Link, settings: WeatherSettings, place: str, language: str, home_country: str = "") -> Spot:
    """`place` is a name, perhaps with a region or a country after it."""
    name, _, region = (part.strip() for part in place.partition(","))
    try:
        found = _search(link, settings, name, language)
        if not found and not region and " " in name:  # "Augusta GA"
            name, _, region = name.rpartition(" ")
            found = _search(link, settings, name, language)
        for part in filter(str.strip, region.split(",")):
            found = [each for each in found if _is_in(each, part, False)] or [
                each for each in found if _is_in(each, part, True)
            ]
        if not found:
            raise NoSuchTown("the geocoder knows no such place")
        enough = _NEARER_IF_A_SHARE_OF * (found[0].get("population") or 0)
        at_home = (
            each
            for each in found
            if each.get("country_code") == home_country
            and each["name"] == found[0]["name"]
            and (each.get("population") or 0) >= enough
        )
        best = next(at_home, found[0])
        latitude, longitude = float(best["latitude"]), float(best["longitude"])
        if not (abs(latitude) <= 90 and abs(longitude) <= 180):
            raise ValueError
        country = str(best.get("country_code", ""))[:2]
        # The region shows which namesake was taken. A server's words must look like a name to be said.
        where = str(best.get("admin1" if country == home_country or region else "country", ""))
        is_needed = len(found) > 1 or region or _plain(best["name"]) != _plain(name)
        if (
            is_needed
            and _is_a_name(where)
            and _is_a_name(best["name"])
            and not where.startswith(best["name"])
        ):
            name = say("weather.town_and_region", town=best["name"], region=where)
        return Spot(latitude, longitude, country, name)
    except _NONSENSE:
        raise NoForecast("the geocoder's answer makes no sense") from None


def forecast(link: Link, settings: WeatherSettings, spot: Spot, now: datetime) -> Outlook:
    query = {
        "latitude": round(spot.latitude, 2),  # about a kilometre: finer would only tell which house it is
        "longitude": round(spot.longitude, 2),
        "timezone": "auto",
        "forecast_days": _DAYS,
        "current": ",".join(["weather_code", *_CURRENT.values()]),
        "hourly": ",".join(["weather_code", *_HOURLY.values()]),
        "daily": ",".join(["weather_code", "sunrise", "sunset", *_DAILY.values()]),
    }
    try:
        answer = _get(link, settings, settings.forecasts, query)
        offset_s = answer["utc_offset_seconds"]
        current = _spell(answer["current"], _CURRENT)
        hours, days = _spells(answer.get("hourly"), _HOURLY), _spells(answer["daily"], _DAILY)
        if not (days and abs(offset_s) <= 15 * 3600):
            raise ValueError
    except _NONSENSE:
        raise NoForecast("the forecast makes no sense") from None
    units = {"US": "us", "GB": "uk"}.get(spot.country, "metric")
    return Outlook(now.timestamp(), offset_s, units, current, hours, days, spot.name)


def _get(link: Link, settings: WeatherSettings, url: str, query: Mapping[str, object]) -> Any:
    try:
        return read_json(
            fetch(link, f"{url}?{urlencode(query, safe=',')}", _MAX_BYTES, settings.ca_file).body
        )
    except FetchFailed as error:
        raise NoForecast(str(error)) from None


def _search(link: Link, settings: WeatherSettings, name: str, language: str) -> list[Any]:
    answer = _get(link, settings, settings.places, {"name": name, "count": 30, "language": language})
    return list(answer.get("results") or ())


def _plain(name: object) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", str(name)).casefold()))


def _is_a_name(text: str) -> bool:
    return bool(re.fullmatch(r"[\w'’.-]{1,24}( [\w'’.-]{1,24}){0,2}", text))


def _is_in(result: Mapping[str, Any], region: str, abbreviated: bool) -> bool:
    """An abbreviation has its name's first letter, and some of the others in order: "TX", "UK"."""
    wanted = _plain(region)
    names = [_plain(result.get(key, "")) for key in ("admin1", "country", "admin2", "country_code")]
    if not abbreviated:
        return wanted in names
    if len(wanted) > 3:
        return any(wanted in name for name in names)
    return any(re.match(".*".join(wanted), name) for name in names[:2])


def _spells(columns: Mapping[str, list[Any]] | None, fields: Mapping[str, str]) -> list[Spell]:
    rows = (dict(zip(columns or (), row, strict=True)) for row in zip(*(columns or {}).values(), strict=True))
    return [each for row in rows if (each := _spell(row, fields)).high is not None]


def _spell(row: Mapping[str, Any], fields: Mapping[str, str]) -> Spell:
    sun = (
        datetime.fromisoformat(row[key]).replace(tzinfo=None).isoformat() if row.get(key) else ""
        for key in ("sunrise", "sunset")
    )
    numbers = {name: row.get(field) for name, field in fields.items()}
    return spell(
        datetime.fromisoformat(row["time"]), _SKIES.get(row.get("weather_code", -1), ""), numbers, *sun
    )
