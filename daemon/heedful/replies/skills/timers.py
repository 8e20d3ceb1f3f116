"""Timers."""

from collections.abc import Sequence
from dataclasses import replace

from heedful.languages import current, say
from heedful.languages.values import Duration
from heedful.languages.when import When
from heedful.replies import phrasing
from heedful.replies.plan import Call
from heedful.replies.skill import ActionFailed, Answer, Ask, Context, Plan, Result, Skill, Step
from heedful.replies.skills import last_ring, scheduling
from heedful.replies.skills.schedule_words import ask_which, coming, select, time_left, title, wants_all
from heedful.replies.skills.scheduling import MAX_COUNTDOWN_S, undoable
from heedful.replies.skills.snooze import snooze_again
from heedful.store.schedule import Countdown, Scheduled

skill = Skill.from_language("timer")


@skill.intent(needs=["duration"])
def start(context: Context, duration: Duration, name: str = "", purpose: str = "") -> Answer:
    """Start a countdown timer."""
    if not duration.unit_s and context.says("timers"):
        return say("timer.one_at_a_time")
    if not 1 <= duration.seconds <= MAX_COUNTDOWN_S:
        return say("timer.out_of_range")
    running = any(timer.label == name.casefold() for timer in coming(context, "timer"))
    if name and running and context.says("adding_time"):
        return extend(context, duration, name)  # "five extra minutes on my pasta timer"
    name = (name or purpose).casefold().rstrip("!")
    step = context.start_timer(duration.seconds, name)
    return Plan((step,), unsure=bool(purpose) and current().dictation.is_doubtful(purpose))


@skill.intent()
def start_two(context: Context, first: Duration, second: Duration) -> Answer:
    return start_several(context, (second.amended(first), second))


@skill.intent()
def start_several(context: Context, durations: Sequence[Duration]) -> Answer:
    plans = [start(context, replace(length, unit_s=length.unit_s or 60)) for length in durations]
    return scheduling.all_or_none(plan.steps[0] if isinstance(plan, Plan) else plan for plan in plans)


@skill.intent()
def start_until(context: Context, when: When, name: str = "") -> Answer:
    timing = when.appointment(context.now, "soonest") if not (when.repeats or when.also) else None
    return start(context, Duration(round(timing.left_s(context.clock)), 1), name) if timing else None


@skill.intent()
def start_either(context: Context, first: Duration, second: Duration, name: str = "") -> Answer:
    if first.unit_s and context.says("adding"):
        return None  # "add an hour to 5 minute timer"
    options = tuple(phrasing.length(each.seconds) for each in (second.amended(first), second))
    return Ask(
        phrasing.which(options), "duration", options, Call("timer_start", {"name": name} if name else {})
    )


@skill.action("timer.start")
def _start(context: Context, step: Step) -> Result:
    seconds = step.arguments["seconds"]
    what = say("timer.named", name=step.target) if step.target else say("timer.title")
    text = phrasing.sentence(say("timer.started", title=what, length=phrasing.length(seconds)))
    return scheduling.add(
        context, Scheduled("timer", step.target, Countdown.start(context.clock, seconds)), text
    )


@skill.intent(manner="question")
def left(context: Context, name: str = "", duration: Duration | None = None, which: str = "") -> Answer:
    """Say which timers there are and how long each has left."""
    timers = coming(context, "timer")
    chosen = select(context, timers, name, duration, which=which)
    if not chosen:
        return phrasing.joined(_none(name, timers), *(_status(context, timer) for timer in timers))
    return phrasing.joined(*(_status(context, timer) for timer in chosen))


@skill.intent(manner="question", in_context=True)
def left_for(context: Context, name: str = "") -> Answer:
    return left(context, name) if select(context, coming(context, "timer"), name) else None


@skill.intent()
def extend(
    context: Context,
    more: Duration | None = None,
    name: str = "",
    duration: Duration | None = None,
    minutes: float = 0,
    which: str = "",
) -> Answer:
    if more and not more.unit_s and context.says("at_first"):
        return None  # "at seven" is a time of day, though "add" is often heard as "at"
    timers = select(context, coming(context, "timer"), name, duration)
    if not timers and name and not context.says("timer"):
        return None
    if more and not name and (again := last_ring.just_rang(context) and snooze_again(context, more)):
        return again
    if timers and not more and not minutes:
        return Ask(say("timer.ask_more"), "more")
    return _change(context, "extend", name, duration, which, seconds=more.seconds if more else minutes * 60)


@skill.intent()
def shorten(
    context: Context, less: Duration, name: str = "", duration: Duration | None = None, which: str = ""
) -> Answer:
    return _change(context, "extend", name, duration, which, seconds=-less.seconds)


@skill.intent()
def reset(
    context: Context,
    name: str = "",
    duration: Duration | None = None,
    new: Duration | None = None,
    which: str = "",
) -> Answer:
    if not new and context.says("paused"):
        return resume(context, name, duration, which)
    if not new and context.says("changing") and select(context, coming(context, "timer"), name, duration):
        return Ask(say("timer.ask_duration"), "new")
    return _change(context, "reset", name, duration, which, seconds=new.seconds if new else None)


@skill.intent()
def pause(context: Context, name: str = "", duration: Duration | None = None, which: str = "") -> Answer:
    return _change(context, "pause", name, duration, which)


@skill.intent()
def resume(context: Context, name: str = "", duration: Duration | None = None, which: str = "") -> Answer:
    return _change(context, "resume", name, duration, which)


@skill.intent(manner="careful")
def rename(
    context: Context, new: str, name: str = "", duration: Duration | None = None, which: str = ""
) -> Answer:
    timers = coming(context, "timer")
    chosen = select(context, timers, name, duration, which=which)
    if len(chosen) != 1:
        return ask_which(context, chosen) if chosen else _none(name, timers)
    summary = say("timer.rename", title=title(chosen[0]))
    return Step("timer.rename", summary, new.casefold(), {"id": chosen[0].id})


@skill.action("timer.rename")
def _rename(context: Context, step: Step) -> Result:
    if (before := context.store.schedule.get(step.arguments["id"])) is None:
        raise ActionFailed(say("timer.gone"))
    context.store.schedule.put(after := replace(before, label=step.target))
    undone = say("timer.renamed_back", title=title(before))
    return undoable(say("timer.renamed", title=title(after)), [before], undone)


@skill.intent(manner="careful")
def cancel(context: Context, name: str = "", duration: Duration | None = None, which: str = "") -> Answer:
    """Cancel a timer."""
    timers = coming(context, "timer")
    everything = wants_all(which or context.text)
    if not (everything or duration or which) and last_ring.means_the_ring(context, name):
        return say("talk.okay")
    chosen = select(context, timers, name, duration, which=which)
    if not chosen:
        return _none(name, timers)
    if len(chosen) > 1 and not everything:
        return ask_which(context, chosen)
    return scheduling.cancel_step(context, chosen, ask=len(chosen) > 1 and not which)


@skill.intent(manner="careful")
def cancel_but(context: Context, kept: str) -> Answer:
    timers = coming(context, "timer")
    keeping = [select(context, timers, which=part) for part in current().dictation.split_items(kept)]
    if not all(keeping):
        return _none("", timers)
    others = [timer for timer in timers if not any(timer in found for found in keeping)]
    return scheduling.cancel_step(context, others, ask=len(others) > 1) if others else say("timer.no_other")


@skill.intent(manner="question")
def run_for(context: Context, name: str = "", duration: Duration | None = None, which: str = "") -> Answer:
    timers = coming(context, "timer")
    lines = [
        say(
            "timer.has_run",
            title=title(timer),
            length=phrasing.length(
                max(0, timer.timing.length_s + timer.timing.added_s - timer.timing.left_s(context.clock))
            ),
        )
        for timer in select(context, timers, name, duration, which=which)
        if isinstance(timer.timing, Countdown)
    ]
    return phrasing.joined(*lines) or _none(name, timers)


def _change(
    context: Context,
    verb: str,
    name: str,
    duration: Duration | None,
    which: str,
    seconds: float | None = None,
) -> Answer:
    timers = coming(context, "timer")
    chosen = select(context, timers, name, duration)
    # Running timers are the likely ones, unless it is about resuming.
    likely = [timer for timer in chosen if timer.paused == (verb == "resume")] or chosen
    chosen = select(context, likely, which=which) or select(context, chosen, which=which)
    if not chosen:
        return _none(name, timers)
    if len(chosen) > 1 and not wants_all(which or context.text):
        return ask_which(context, chosen)
    key, length = (
        "timer.shorten" if (seconds or 0) < 0 else f"timer.{verb}",
        phrasing.length(abs(seconds or 0)),
    )
    return scheduling.all_or_none(
        Step(
            f"timer.{verb}",
            say(key, title=title(timer), length=length),
            timer.label,
            {"id": timer.id, "seconds": seconds},
        )
        for timer in chosen
    )


@skill.action("timer.extend", "timer.reset", "timer.pause", "timer.resume")
def _apply(context: Context, step: Step) -> Result:
    before = context.store.schedule.get(step.arguments["id"])
    if before is None or not isinstance(before.timing, Countdown):
        raise ActionFailed(say("timer.gone"))
    length_s, left_s, paused = before.timing.length_s, before.timing.left_s(context.clock), before.paused
    seconds, lead, added_s = step.arguments["seconds"], "", before.timing.added_s
    match step.action:
        case "timer.extend":
            left_s, added_s = left_s + seconds, added_s + seconds
            length = phrasing.length(abs(seconds))
            lead = say("timer.added", length=length) if seconds > 0 else say("timer.took_off", length=length)
        case "timer.reset":
            length_s = left_s = length_s if seconds is None else seconds
            paused, added_s = False, 0.0
        case _:
            paused = step.action == "timer.pause"
            lead = "" if paused else say("timer.resumed")
    if not 0 < left_s <= MAX_COUNTDOWN_S:
        raise ActionFailed(phrasing.joined(say("timer.cannot"), _status(context, before)))
    timing = replace(
        Countdown.start(context.clock, length_s, left_s),
        paused_left_s=left_s if paused else None,
        added_s=added_s,
    )
    context.store.schedule.put(after := replace(before, timing=timing))
    undone = say("timer.as_it_was", title=title(before))
    return undoable(phrasing.joined(lead, _status(context, after)), [before], undone)


def _status(context: Context, timer: Scheduled) -> str:
    if timer.paused:
        return say("timer.paused", title=title(timer), left=time_left(context, timer))
    return say("timer.running", title=title(timer), left=time_left(context, timer))


def _none(name: str, timers: list[Scheduled]) -> str:
    if not timers:
        return say("timer.none")
    return say("timer.none_named", name=name) if name else say("timer.none_like_that")
