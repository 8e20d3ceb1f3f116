"""Snoozing."""

from heedful.replies import phrasing
from heedful.replies.matching.durations import DAY_S, Duration
from heedful.replies.skill import Answer, Context, Result, Skill, Step
from heedful.replies.skills import last_ring, scheduling
from heedful.store.schedule import Countdown, Scheduled

skill = Skill("snooze", keywords=("snooze",))


@skill.intent("snooze [alarm|timer|reminder] [for] [another] [{duration}] [more]", "(hit|press) snooze")
def snooze(context: Context, duration: Duration | None = None) -> Answer:
    return snooze_again(context, duration) or "There's nothing to snooze."


@skill.intent(
    "[give me|let me sleep [for]] [another] {duration} [more|longer]",
    "(remind|wake|tell) me [up] (again in {duration}|in {duration} again|later|again later)",
    in_context=True,
)
def snooze_again(context: Context, duration: Duration | None = None) -> Answer:
    ring = last_ring.snoozable(context)
    seconds = duration.seconds if duration else context.settings.alarms.snooze_minutes * 60
    if not ring or not 1 <= seconds <= DAY_S:
        return None
    arguments = {"kind": ring[0], "label": ring[1], "seconds": seconds}
    return Step("alarm.snooze", f"snooze for {phrasing.length(seconds)}", ring[0], arguments)


@skill.action("alarm.snooze")
def _snooze(context: Context, step: Step) -> Result:
    seconds = step.arguments["seconds"]
    entry = Scheduled(
        step.arguments["kind"], step.arguments["label"], Countdown.start(context.clock, seconds)
    )
    return scheduling.add(context, entry, f"Snoozing for {phrasing.length(seconds)}.")
