"""Quiet hours and the length of a snooze, set by voice. Each stands until its setting is next edited."""

from datetime import time
from typing import Any

from heedful.config.skills import QuietHours
from heedful.languages import say
from heedful.languages.values import Duration
from heedful.languages.when import When
from heedful.replies import phrasing
from heedful.replies.skill import Answer, Context, Result, Skill, Step

_MAX_SNOOZE_MINUTES = 120

skill = Skill.from_language("habits")


def quiet_hours(context: Context) -> QuietHours:
    return QuietHours(*_in_force(context, "quiet_hours"))


def forget_quiet_hours(context: Context) -> None:
    context.remember("habits.quiet_hours", None)


def snooze_minutes(context: Context) -> float:
    return float(_in_force(context, "snooze_minutes"))


@skill.intent()
def set_quiet(context: Context, start: When, end: When) -> Answer:
    if start.hour is None or end.hour is None:
        return None
    # With no AM or PM, they begin in the evening and end in the morning.
    times = [max(start.without_day().times()), min(end.without_day().times())]
    times[0] = (
        time(0, times[0].minute) if start.hour == 12 and not (start.period or start.full_hour) else times[0]
    )
    summary = say("habits.set_quiet", start=phrasing.clock_time(times[0]), end=phrasing.clock_time(times[1]))
    return Step("habits.set", summary, "quiet_hours", {"value": [each.isoformat() for each in times]})


@skill.intent(manner="careful")
def end_quiet(context: Context) -> Answer:
    return Step("habits.set", say("habits.end_quiet"), "quiet_hours", {"value": []})


@skill.intent(manner="question")
def read_quiet(context: Context) -> Answer:
    hours = quiet_hours(context)
    if hours.start is None:
        return say("habits.no_quiet")
    return say("habits.quiet", start=phrasing.clock_time(hours.start), end=phrasing.clock_time(hours.end))


@skill.intent(needs=["duration"])
def set_snooze(context: Context, duration: Duration) -> Answer:
    if not 60 <= duration.seconds <= 60 * _MAX_SNOOZE_MINUTES:
        return say("habits.snooze_limit", count=_MAX_SNOOZE_MINUTES)
    summary = say("habits.set_snooze", length=phrasing.length(duration.seconds))
    return Step("habits.set", summary, "snooze_minutes", {"value": duration.seconds / 60})


@skill.intent(manner="question")
def read_snooze(context: Context) -> Answer:
    return say("habits.snooze", length=phrasing.length(60 * snooze_minutes(context)))


@skill.action("habits.set", "undo.habits")
def _set(context: Context, step: Step) -> Result:
    undo = Step("undo.habits", say("talk.undo"), step.target, {"value": _in_force(context, step.target)})
    context.remember(f"habits.{step.target}", [_configured(context, step.target), step.arguments["value"]])
    text = (read_quiet if step.target == "quiet_hours" else read_snooze)(context)
    return Result(str(text), None if step.is_undo else undo)


def _in_force(context: Context, name: str) -> Any:
    configured = _configured(context, name)
    instead_of, value = context.recall(f"habits.{name}", (None, None))
    return value if instead_of == configured else configured


def _configured(context: Context, name: str) -> Any:
    if name == "snooze_minutes":
        return context.settings.alarms.snooze_minutes
    hours = context.settings.quiet_hours
    return (
        []
        if hours.start is None
        else [each.isoformat(timespec="seconds") for each in (hours.start, hours.end)]
    )
