"""The built-in skills."""

from heedful.replies.skills import (
    alarms,
    arithmetic,
    calendar,
    lists,
    notes,
    reminders,
    scheduling,
    snooze,
    sound,
    system,
    talk,
    timers,
    trash,
    units,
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
        sound,
        system,
        talk,
    )
)
"""Of two that match equally well, the earlier one is tried first."""
