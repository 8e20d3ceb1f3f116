"""The built-in skills. Their wordings and sentences are in `languages/*/requests` and `replies`."""

from collections.abc import Iterable
from functools import cache

from heedful.config.settings import Settings
from heedful.languages import DEFAULT, in_force
from heedful.replies.skill import Skill
from heedful.replies.skills import (
    agenda,
    alarms,
    announce,
    arithmetic,
    calendar,
    chance,
    habits,
    lists,
    measures,
    media,
    notes,
    phone,
    recipes,
    reminders,
    routines,
    scheduling,
    snooze,
    sound,
    stopwatch,
    system,
    talk,
    timers,
    trash,
    units,
    weather,
    words,
)

BUILT_IN = tuple(
    module.skill
    for module in (
        timers,
        alarms,
        reminders,
        scheduling,
        snooze,
        notes,
        trash,
        lists,
        agenda,
        calendar,
        weather,
        recipes,
        arithmetic,
        units,
        measures,
        stopwatch,
        habits,
        chance,
        words,
        routines,
        sound,
        media,
        system,
        phone,
        announce,
        talk,
    )
)
"""Of two that match equally well, the earlier one is tried first."""


@cache
def built_in(language: str) -> tuple[Skill, ...]:
    """Without those that the language has no requests for."""
    with in_force(language):
        return BUILT_IN if language == DEFAULT else tuple(_translated(BUILT_IN))


def set_up(settings: Settings) -> list[Skill]:
    """The built-in skills that are not even loaded until the owner sets them up."""
    if not settings.recipes.folder:
        return []
    with in_force(DEFAULT):
        from heedful.replies.skills.recipes.intents import skill

    return _translated([skill])


def _translated(skills: Iterable[Skill]) -> list[Skill]:
    return [skill.translated() for skill in skills if skill.is_translated]
