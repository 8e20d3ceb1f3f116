"""The built-in skills. Their wordings and sentences are in `languages/*/requests` and `replies`."""

from functools import cache

from heedful.languages import DEFAULT, in_force
from heedful.replies.skill import Skill
from heedful.replies.skills import (
    alarms,
    arithmetic,
    calendar,
    chance,
    habits,
    lists,
    measures,
    media,
    notes,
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
        calendar,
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
        talk,
    )
)
"""Of two that match equally well, the earlier one is tried first."""


@cache
def built_in(language: str) -> tuple[Skill, ...]:
    with in_force(language):
        return BUILT_IN if language == DEFAULT else tuple(skill.translated() for skill in BUILT_IN)
