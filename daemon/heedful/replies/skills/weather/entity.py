"""The forecast of a weather entity in Home Assistant."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import datetime, timedelta
from itertools import groupby
from typing import Any

from heedful.config.settings import Settings
from heedful.network import Link
from heedful.replies.home_assistant.client import Session, Unavailable, dig
from heedful.replies.skills.weather.outlook import NoForecast, Outlook, Spell, spell

_SKIES = {
    "clear-night": "clear", "sunny": "clear", "partlycloudy": "partly_cloudy", "cloudy": "overcast",
    "fog": "fog", "hail": "hail", "lightning": "thunder", "lightning-rainy": "thunder",
    "pouring": "heavy_rain", "rainy": "rain", "snowy": "snow", "snowy-rainy": "sleet",
    "windy": "windy", "windy-variant": "windy",
}  # fmt: skip
_FIELDS = {
    "high": "temperature", "low": "templow", "feels": "apparent_temperature", "fall": "precipitation",
    "chance": "precipitation_probability", "wind": "wind_speed", "humidity": "humidity", "uv": "uv_index",
}  # fmt: skip
_KM_AN_HOUR = {"km/h": 1.0, "mph": 1.609344, "m/s": 3.6, "kn": 1.852, "ft/s": 1.09728}
_FEATURES = {"daily": 1, "hourly": 2, "twice_daily": 4}
_SUN = "sun.sun"


class _WeatherSession(Session):
    def states(self, *entities: str) -> Any:
        self._command("subscribe_entities", entity_ids=entities)
        return dig(self._await("event"), "event", "a")

    def forecast(self, entity: str, kind: str) -> list[Any]:
        answer = self._command(
            "call_service",
            domain="weather",
            service="get_forecasts",
            target={"entity_id": entity},
            service_data={"type": kind},
            return_response=True,
        )
        return list(dig(answer, "response", entity, "forecast") or ())


def forecast(link: Link, settings: Settings, now: datetime) -> Outlook:
    entity = settings.weather.entity
    if not settings.home_assistant.url:
        raise NoForecast("weather.entity needs home_assistant.url")
    as_patient = replace(settings.home_assistant, timeout_s=settings.weather.timeout_s)
    try:
        session = _WeatherSession(replace(settings, home_assistant=as_patient), link)
        states = session.states(entity, _SUN)
        about = dig(states, entity, "a")
        if not about or dig(states, entity, "s") == "unavailable":
            raise NoForecast(f"Home Assistant has no {entity}, or it is unavailable")
        kinds = {
            kind: [_spell(row, about, now) for row in session.forecast(entity, kind)]
            for kind, bit in _FEATURES.items()
            if about.get("supported_features", 0) & bit
        }
        kinds = {kind: [each for each in spells if each.high is not None] for kind, spells in kinds.items()}
        current = _spell({**about, "condition": dig(states, entity, "s"), "datetime": str(now)}, about, now)
        days = _by_day(kinds.get("daily") or kinds.get("twice_daily") or kinds.get("hourly") or [current])
        days = [_with_sun(day, dig(states, _SUN, "a") or {}, now) for day in days]
    except Unavailable as error:
        raise NoForecast(str(error)) from None
    except (ValueError, TypeError, LookupError, AttributeError, OverflowError):
        raise NoForecast("Home Assistant's forecast makes no sense") from None
    in_miles = "uk" if about.get("wind_speed_unit") == "mph" else "metric"
    units = "us" if about.get("temperature_unit") == "°F" else in_miles
    offset_s = (now.utcoffset() or timedelta()).total_seconds()
    return Outlook(now.timestamp(), offset_s, units, current, kinds.get("hourly", []), days)


def _spell(row: Mapping[str, Any], about: Mapping[str, Any], now: datetime) -> Spell:
    numbers = {name: row[key] for name, key in _FIELDS.items() if type(row.get(key)) in (int, float)}
    if about.get("temperature_unit") == "°F":
        numbers |= {name: (numbers[name] - 32) / 1.8 for name in ("high", "low", "feels") if name in numbers}
    if "fall" in numbers and about.get("precipitation_unit") == "in":
        numbers["fall"] *= 25.4
    if "wind" in numbers:
        numbers["wind"] *= _KM_AN_HOUR.get(about.get("wind_speed_unit", ""), float("nan"))
    start = datetime.fromisoformat(row["datetime"]).astimezone(now.tzinfo)
    return spell(start, _SKIES.get(row.get("condition", ""), ""), numbers)


def _by_day(spells: list[Spell]) -> list[Spell]:
    days = []
    for day, group in groupby(spells, lambda each: each.at.date()):
        parts = list(group)
        known = [value for each in parts for value in (each.high, each.low) if value is not None]
        wettest = max(parts, key=lambda each: (each.chance or 0, each.fall or 0))
        low = min(known) if len(known) > 1 else None
        days.append(wettest._replace(start=f"{day}T00:00:00", high=max(known, default=None), low=low))
    return days


def _with_sun(day: Spell, sun: Mapping[str, Any], now: datetime) -> Spell:
    """Home Assistant tells only the next rising and setting."""
    times: dict[str, Any] = {}
    for name, key in (("sunrise", "next_rising"), ("sunset", "next_setting")):
        if (
            sun.get(key)
            and (at := datetime.fromisoformat(sun[key]).astimezone(now.tzinfo)).date() == day.at.date()
        ):
            times[name] = at.replace(tzinfo=None).isoformat()
    return day._replace(**times)
