"""Snoozing."""

from heedful.languages import say
from heedful.languages.values import DAY_S, Duration
from heedful.replies import phrasing
from heedful.replies.skill import Answer, Context, Result, Skill, Step
from heedful.replies.skills import last_ring, scheduling
from heedful.replies.skills.habits import snooze_minutes
from heedful.store.schedule import Countdown, Scheduled

skill = Skill.from_language("snooze")


@skill.intent()
def snooze(context: Context, duration: Duration | None = None) -> Answer:
    return snooze_again(context, duration) or say("snooze.nothing")


@skill.intent(in_context=True)
def snooze_again(context: Context, duration: Duration | None = None) -> Answer:
    ring = last_ring.snoozable(context)
    seconds = duration.seconds if duration else snooze_minutes(context) * 60
    if not ring or not 1 <= seconds <= DAY_S:
        return None
    arguments = {"kind": ring[0], "label": ring[1], "seconds": seconds}
    arguments["language"] = last_ring.language_of_ring(context)  # it is still the alarm of whoever set it
    return Step("alarm.snooze", say("snooze.step", length=phrasing.length(seconds)), ring[0], arguments)


@skill.action("alarm.snooze")
def _snooze(context: Context, step: Step) -> Result:
    seconds = step.arguments["seconds"]
    timing, language = Countdown.start(context.clock, seconds), step.arguments.get("language", "")
    entry = Scheduled(step.arguments["kind"], step.arguments["label"], timing, language=language)
    return scheduling.add(context, entry, say("snooze.done", length=phrasing.length(seconds)))
