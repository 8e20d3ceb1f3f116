"""Gets a forecast from the cache or its source, and owns up to its age."""

import logging
from datetime import UTC, datetime, timedelta

from heedful.config.settings import Settings
from heedful.languages import current, say
from heedful.languages.when import When
from heedful.network import Link
from heedful.replies import phrasing
from heedful.replies.skill import Answer, Context, Plan
from heedful.replies.skills.stretches import age
from heedful.replies.skills.weather.outlook import NoForecast, NoSuchTown, Outlook
from heedful.replies.skills.weather.telling import Teller
from heedful.store.memory import CONVERSATION

FRESH_S = 1800
_RETRY_S = 60  # so that a dead server is waited for once, and not at each question
_HOME, _AWAY, _SPOT = (f"{CONVERSATION}weather.{name}" for name in ("home", "away", "spot"))
_FAILED = "weather.failed"

log = logging.getLogger(__name__)


def answer(context: Context, when: When | None, town: str) -> Answer:
    settings = context.settings.weather
    if context.says("not_forecast"):
        return say("weather.only_forecasts")
    if town.casefold() in (settings.place.casefold(), settings.place.partition(",")[0].casefold()):
        town = ""
    if town and not settings.uses_open_meteo:
        return say("weather.only_home")
    outlook, apology = _cached(context, town), ""
    if not (outlook and 0 <= context.now.timestamp() - outlook.fetched < FRESH_S):
        if context.recent.get(_FAILED, _RETRY_S) == [town]:
            fresh = None
        elif not context.may_look_up:
            return Plan(looks_up=True)
        else:
            try:
                fresh = _fetched(context, town)
            except NoSuchTown:
                return say("weather.no_such_town", town=town) if town else say("weather.no_such_home")
        if fresh:
            outlook = fresh
        elif outlook and _local(context, outlook).date() <= outlook.days[-1].at.date():
            apology = say("weather.old", age=age(abs(context.now.timestamp() - outlook.fetched)))
        else:
            return say("weather.unreachable")
    teller = Teller(context, outlook, _local(context, outlook), _units(context, outlook), bool(apology))
    return phrasing.joined(apology, teller.tell(when))


def home_forecast(settings: Settings, now: datetime) -> Outlook:
    """With no cache, for `heedful doctor`."""
    from heedful.replies.skills.weather import open_meteo

    weather = settings.weather
    with Link(weather.timeout_s) as link:
        if weather.entity:
            from heedful.replies.skills.weather import entity

            return entity.forecast(link, settings, now)
        if weather.latitude is not None and weather.longitude is not None:
            spot = open_meteo.Spot(weather.latitude, weather.longitude)
        else:
            spot = open_meteo.locate(link, weather, weather.place, settings.language)
        return open_meteo.forecast(link, weather, spot, now)


def _source(context: Context, town: str) -> list[object]:
    """What a cached forecast must have been fetched for."""
    settings = context.settings.weather
    return [town, settings.place, settings.latitude, settings.longitude, settings.entity]


def _cached(context: Context, town: str) -> Outlook | None:
    source, fields = context.recall(_AWAY if town else _HOME, (None, None))
    return Outlook.from_json(fields) if source == _source(context, town) else None


def _fetched(context: Context, town: str) -> Outlook | None:
    settings = context.settings
    try:
        if settings.weather.entity and not town:
            outlook = home_forecast(settings, context.now)
        else:
            outlook = _from_open_meteo(context, town)
        if outlook.days[-1].at.date() < _local(context, outlook).date():
            raise NoForecast("the forecast is for days gone by")
    except NoSuchTown:
        raise
    except NoForecast as error:
        log.warning("no weather forecast: %s", error)
        context.recent.put(_FAILED, [town])
        return None
    context.remember(_AWAY if town else _HOME, [_source(context, town), vars(outlook)])
    return outlook


def _from_open_meteo(context: Context, town: str) -> Outlook:
    from heedful.replies.skills.weather.open_meteo import Spot, forecast, locate

    settings, language = context.settings.weather, current().code
    with Link(settings.timeout_s) as link:
        place, known = context.recall(_SPOT, (None, None))
        if settings.latitude is not None and settings.longitude is not None:
            home = Spot(settings.latitude, settings.longitude)
        elif place == settings.place:
            home = Spot(*known)
        else:
            try:
                home = locate(link, settings, settings.place, language)
                context.remember(_SPOT, [settings.place, home])
            except NoSuchTown:
                if not town:
                    raise
                home = Spot(0, 0)
        spot = locate(link, settings, town, language, home.country) if town else home._replace(name="")
        return forecast(link, settings, spot._replace(country=home.country), context.now)


def _local(context: Context, outlook: Outlook) -> datetime:
    return context.now.astimezone(UTC).replace(tzinfo=None) + timedelta(seconds=outlook.offset_s)


def _units(context: Context, outlook: Outlook) -> str:
    settings = context.settings.weather
    if context.says("fahrenheit") != context.says("celsius"):
        return "us" if context.says("fahrenheit") else "metric"
    if settings.units != "auto":
        return settings.units
    return ((settings.entity and _cached(context, "")) or outlook).units
