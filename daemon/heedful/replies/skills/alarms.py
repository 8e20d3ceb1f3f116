"""Alarms."""

from dataclasses import replace

from heedful.languages import current, say
from heedful.languages.values import Duration
from heedful.languages.when import When
from heedful.replies import phrasing
from heedful.replies.skill import Answer, Context, Skill
from heedful.replies.skills import last_ring, scheduling
from heedful.replies.skills.schedule_words import (
    ask_which,
    clock_warning,
    coming,
    one_day_of,
    select,
    wants_all,
    when_due,
)
from heedful.store.schedule import Appointment, Scheduled

_NAP_S = 3 * 3600

skill = Skill.from_language("alarm")


@skill.intent(needs=["when"])
def set_alarm(context: Context, when: When, name: str = "", **more: str) -> Answer:
    """Set an alarm, once or repeating."""
    if context.says("instead") and when.names_day and (old := _in_the_way(context, when)):
        return scheduling.move_step(context, old, when, "waking")
    # Those who ask to be woken mean the morning, unless it is a nap that is only a few hours off.
    soonest = when.appointment(context.now, "waking")
    morning = context.says("being_woken") and not (soonest and soonest.left_s(context.clock) < _NAP_S)
    label = (name or more.get("purpose", "")).casefold().rstrip("!")
    answer = scheduling.set_step(
        context, "alarm.set", "alarm", label, when, "morning" if morning else "waking"
    )
    return scheduling.in_doubt(answer, current().dictation.is_doubtful(label))


def _in_the_way(context: Context, when: When) -> list[Scheduled]:
    """The alarms of that day, or of that half of it if there are several."""
    that_day = select(
        context, coming(context, "alarm"), when=replace(when, hour=None, minute=None, period=None)
    )
    new = when.times("waking")
    return [
        alarm for alarm in that_day if new and (alarm.due(context.clock).hour < 12) == (new[0].hour < 12)
    ] or that_day


@skill.intent()
def set_two(context: Context, first: When, second: When) -> Answer:
    return set_alarm(context, replace(first, also=[second.said()]))


@skill.intent(manner="question")
def list_alarms(context: Context, when: When | None = None, name: str = "", **more: str) -> Answer:
    """Say which alarms are set."""
    alarms = coming(context, "alarm")
    chosen = select(context, alarms, name, when=when, which=more.get("which", ""))
    if not chosen:
        return None if name and context.says("house_alarm") else _none(alarms)
    times = [_described(context, alarm) for alarm in chosen]
    if context.says("next") and not when:
        return say("alarm.next", time=times[0])
    text = say("alarm.list", count=len(times), times=phrasing.listing(times))
    return phrasing.joined(text, clock_warning(context))


@skill.intent(manner="careful")
def cancel(context: Context, when: When | None = None, name: str = "", which: str = "") -> Answer:
    """Cancel an alarm. The user is asked first."""
    alarms, everything = (
        coming(context, "alarm"),
        wants_all(which or context.text) or bool(when and when.also),
    )
    if not (everything or when or which) and last_ring.means_the_ring(context, name):
        return say("talk.okay")
    chosen = select(context, alarms, name, when=when, which=which)
    if not chosen:
        return None if name and context.says("house_alarm") else _none(alarms)
    if len(chosen) > 1 and not everything and not (context.says("next") and not when):
        return ask_which(context, chosen)
    return scheduling.cancel_or_skip(context, chosen if everything else chosen[:1], when, ask=True)


@skill.intent(manner="careful")
def move(
    context: Context, new: When | None = None, when: When | None = None, name: str = "", which: str = ""
) -> Answer:
    alarms = coming(context, "alarm")
    chosen = select(context, alarms, name, when=when, which=which)
    return scheduling.move_step(context, chosen, new, "waking", when) if chosen else _none(alarms)


@skill.intent()
def shift(
    context: Context, by: Duration, way: str = "", when: When | None = None, name: str = "", which: str = ""
) -> Answer:
    alarms = coming(context, "alarm")
    chosen = select(context, alarms, name, when=when, which=which)
    return scheduling.shift_step(context, chosen, by, way, when) if chosen else _none(alarms)


@skill.intent(manner="careful")
def skip(context: Context, when: When | None = None, name: str = "", which: str = "") -> Answer:
    chosen = select(context, coming(context, "alarm"), name, when=when, which=which)
    timing = chosen[0].timing if len(chosen) == 1 else None
    if not isinstance(timing, Appointment) or not timing.repeats:
        return cancel(context, when, name, which) if len(chosen) < 2 else ask_which(context, chosen)
    day = one_day_of(context, chosen[0], when) or chosen[0].due(context.clock).date()
    return scheduling.skip_step(context, chosen[0], day, ask=True)


@skill.intent(manner="question")
def until(context: Context, when: When | None = None, name: str = "", which: str = "") -> Answer:
    alarms = coming(context, "alarm")
    if not (chosen := select(context, alarms, name, when=when, which=which)):
        return _none(alarms)
    left = phrasing.length(max(60, round(chosen[0].timing.left_s(context.clock) / 60) * 60))
    return say("calendar.until", length=left, time=phrasing.moment(chosen[0].due(context.clock), context.now))


def _described(context: Context, alarm: Scheduled) -> str:
    time = when_due(context, alarm)
    return say("alarm.time_and_name", time=time, name=alarm.label) if alarm.label else time


def _none(alarms: list[Scheduled]) -> str:
    return say("alarm.none_like_that") if alarms else say("alarm.none")
