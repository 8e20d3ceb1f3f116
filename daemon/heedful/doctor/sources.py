"""Tries the weather's source, each calendar and each recipe. What is not set up is passed over."""

from collections.abc import Iterator
from pathlib import Path

from heedful.config.settings import Settings
from heedful.doctor.finding import Finding
from heedful.replies.skills.agenda import sources
from heedful.replies.skills.recipes import shelf
from heedful.replies.skills.recipes.recipe import BadRecipe
from heedful.replies.skills.weather.asking import home_forecast
from heedful.replies.skills.weather.outlook import NoForecast, NoSuchTown
from heedful.system_clock import SystemClock


def check_sources(settings: Settings) -> Iterator[Finding]:
    if settings.weather.entity or settings.weather.uses_open_meteo:
        yield _check_weather(settings)
    yield from _check_calendars(settings)
    if settings.recipes.folder:
        yield from _check_recipes(settings.recipes.folder)


def _check_weather(settings: Settings) -> Finding:
    try:
        outlook = home_forecast(settings, SystemClock().now())
    except NoSuchTown as error:
        fix = "mend weather.place, or give weather.latitude and weather.longitude"
        return Finding("fault", "weather", f"{settings.weather.place!r}: {error}; {fix}")
    except NoForecast as error:
        return Finding("warning", "weather", f"no forecast: {error}; check the network and [weather]")
    source = settings.weather.entity or "Open-Meteo (https://open-meteo.com, CC BY 4.0)"
    return Finding("ok", "weather", f"{len(outlook.days)} days for {outlook.town or 'home'} from {source}")


def _check_calendars(settings: Settings) -> Iterator[Finding]:
    for number, calendar in enumerate(settings.calendars, 1):
        name = calendar.name or f"calendars[{number}]"
        try:
            found = sources.read(calendar, SystemClock().now().date())
        except sources.Unreadable as error:
            if calendar.file:
                yield Finding("fault", "calendars", f"{name}: {error}; export it again, or mend its path")
            else:
                yield Finding("warning", "calendars", f"{name}: {error}; check its address and login")
            continue
        if found["bad"]:
            text = f"{calendar.file or name}: {found['bad']} of its events cannot be read and are left out"
            yield Finding("warning", "calendars", f"{text}; mend their dates or repeats")
        else:
            yield Finding("ok", "calendars", f"{name}: {len(found['events'])} events in 14 months")


def _check_recipes(folder: Path) -> Iterator[Finding]:
    files, good = shelf.files_in(folder), 0
    for path in files[: shelf.MAX_FILES]:
        try:
            if not shelf.read(path).ingredients:
                yield Finding("warning", "recipes", f"{path}: it names no ingredients; see docs/recipes.md")
            good += 1
        except BadRecipe as error:
            yield Finding("fault", "recipes", f"{path}: {error}")
    if len(files) > shelf.MAX_FILES:
        yield Finding("warning", "recipes", f"only the first {shelf.MAX_FILES} files are read; move some out")
    if not files:
        text = f"{folder} is missing, unreadable, or has no {', '.join(shelf.SUFFIXES)} file"
        yield Finding("warning", "recipes", f"{text}; check recipes.folder")
    elif good:
        yield Finding("ok", "recipes", f"{good} in {folder}")
