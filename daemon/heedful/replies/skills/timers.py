"""Timers."""

import re
from dataclasses import replace
from math import ceil

from heedful.replies import phrasing
from heedful.replies.matching.durations import Duration
from heedful.replies.matching.tokens import words_of
from heedful.replies.skill import ActionFailed, Answer, Ask, Context, Plan, Result, Skill, Step
from heedful.replies.skills import last_ring, scheduling
from heedful.replies.skills.schedule_words import (
    RULES,
    ask_which,
    coming,
    select,
    title,
    wants_all,
)
from heedful.replies.skills.scheduling import MAX_COUNTDOWN_S, undoable
from heedful.replies.skills.snooze import snooze_again
from heedful.store.schedule import Countdown, Scheduled

_ADDING = re.compile(
    r"\b((more|extra|another|additional|further) ((?!timer)\w+ ){0,2}(second|minute|hour)|longer|timer up)"
)

skill = Skill(
    "timer",
    "set timers",
    keywords=("timer", "timers"),
    subject="timer",
    rules={
        **RULES,
        "timer": "(timer|count down [timer])",
        "named": "(for|called|named|labeled|labelled|and call it|call it|name it|and name it|with the name)"
        " {name}",
        "the_timer": "[paused|running|active|last] [{duration}] [{name}] <timer>"
        " [[that] i [just] (set|started)] [(for|called|named) {name}|for {duration}] [running]",
        "lasting": "[set] [for|of|to|lasting|that lasts|to (go off|ring) (in|after)|in] {duration}"
        " [from now|long]",
        "more": "(add|added|extend|extended|increase|longer|more|extra|another|additional|further|plus)",
        "left": "(left|remaining|remains|to go|still to go)",
    },
)


@skill.intent(
    "[<set>] [second|third] [{name}] <timer> [on|going|running] (<lasting>;[<named>])",
    "(<set>|new|i need|i want) [{name}] <timer> [on|going|running] [<named>]",
    "timer",
    "[<set>] {duration} [long] [{name}] <timer> [on|going|running] [<named>]",
    "[<set>] {name} {duration} <timer>",
    "[<set>] {duration} on <timer> [<named>]",
    "[<set>] {duration} on the clock [<named>]",
    "(count down|time) [me|from] {duration} [<named>]",
    "time {name} for {duration}",
    "(let me know|tell me|alert me|notify me|ping me|buzz me|beep|ring) (in|after) {duration}",
    "(let me know|tell me|alert me|notify me|(buzz|beep|ring|ping|shout) [me]) (when|once)"
    " [it has been|it is been] {duration} [(is|are|has|have) (up|over|passed|gone [by]|elapsed)]",
    "[<set>] <timer> for {duration} (to|so) {text:purpose}",
    "[<set>] {duration} <timer> (to|so) {text:purpose}",
    "[<set>] <timer> (for|on) the {name} [for] {duration}",
    "{name} (needs|need|takes|take) {duration} <set> <timer>",
    "start (counting [down]|timing|the clock) [for|from] {duration}",
    "(how|what) about {duration} [{name}] <timer>",
    asks={"duration": "For how long?"},
    gists=[
        "({duration};[one more] [{name}] <timer>;[<named>];[(go|goes|going) off])",
        "((count|counting|count down|timing|track|clock);{duration};[<named>])",
        "(shout|nudge|buzz|ping|bell|beep|holler|yell|ring|chime|heads up|let (me|us) know|warn) (in|after)"
        " {duration}",
    ],
)
def start(context: Context, duration: Duration, name: str = "", purpose: str = "") -> Answer:
    """Start a countdown timer."""
    if not duration.unit_s and "timers" in context.text.casefold():
        return "Ask me for them one at a time, each with its length."
    if not 1 <= duration.seconds <= MAX_COUNTDOWN_S:
        return "A timer can run for between a second and 30 days."
    said = " ".join(words_of(context.text))
    running = any(timer.label == name.casefold() for timer in coming(context, "timer"))
    if name and running and _ADDING.search(said):
        return extend(context, duration, name)  # "five extra minutes on my pasta timer"
    name = (name or purpose).casefold()
    summary = f"start the {phrasing.joined(name, 'timer')} for {phrasing.length(duration.seconds)}"
    return Step("timer.start", summary, name, {"seconds": duration.seconds})


@skill.intent("<set> [two] timers [one] for {duration:first} and [one|another] [for] {duration:second}")
def start_two(context: Context, first: Duration, second: Duration) -> Answer:
    steps = [
        start(context, replace(length, unit_s=length.unit_s or 60))
        for length in (second.amended(first), second)
    ]
    refusal = next((answer for answer in steps if isinstance(answer, str)), None)
    return refusal or Plan(tuple(step for step in steps if isinstance(step, Step)))


@skill.action("timer.start")
def _start(context: Context, step: Step) -> Result:
    seconds = step.arguments["seconds"]
    say = phrasing.sentence(phrasing.joined(step.target, "timer set for", phrasing.length(seconds)))
    return scheduling.add(
        context, Scheduled("timer", step.target, Countdown.start(context.clock, seconds)), say
    )


@skill.intent(
    "(how (much [more] time|long|much longer|much|many (minutes|seconds|hours))) [more]"
    " [is|are|do i have|have i got|has] [<left>] [on|for|in|until|before] <the_timer> [have|got]"
    " [<left>|(goes|go) off|is (done|up|finished)|ends|rings|finishes|been running]",
    "how (much [more] time|long|much longer|much|many (minutes|seconds)) [is|are|do i have|have i got]"
    " <left>",
    "how much (longer|more time)",
    "[the] (time <left>|remaining time) [<the_timer>]",
    "what is <left> on <the_timer>",
    "(<tell>|what|which|any|how many|is there|are there|do i have|did i set|have i set) [all]"
    " [active|running] <the_timer> [are|is] [running|going|active|set|left|on]",
    "(when|what time) (will|does|is) <the_timer> [going to] [be] (go off|end|ring|finish|done|up|finished|due"
    "|over)",
    "(how|where) (is|are) <the_timer> [doing|going|looking]",
    "is <the_timer> (done|up|finished|over|running|going|paused|on)",
    "[(status|state) of] <the_timer> (status|check|update)",
    "(status|state) of <the_timer>",
    "[my|active|running] timers",
    "how [much] (long|time) (has|does) <the_timer> [got|have] [<left>]",
    "(time|how long) on <the_timer>",
    "what is <the_timer> (at|on|down to)",
    "how (far along|close) is <the_timer>",
    manner="question",
    gists=[
        "<asks> <the_timer>",
        "(<left>;<the_timer>)",
        "[my] timers",
    ],
)
def left(context: Context, name: str = "", duration: Duration | None = None) -> Answer:
    """Say which timers there are and how long each has left."""
    timers = coming(context, "timer")
    chosen = select(context, timers, name, duration)
    if not chosen:
        return phrasing.joined(_none(name, timers), *(_status(context, timer) for timer in timers))
    return phrasing.joined(*(_status(context, timer) for timer in chosen))


@skill.intent(
    "how (long|much time|much longer|many minutes) [is|do i have] [<left>] (for|on|until|before) {name}"
    " [(is|are) (done|ready)]",
    "(is|are) {name} (done|ready)",
    "(when|what time) (will|is|are|does) {name} [going to] [be] (done|ready|finished|finish)",
    "how long [is it] now",
    "how long [does|do] {name} (have|need|got) [<left>]",
    "how (long|much longer) (until|before) [it|that] (goes off|rings|is (done|up))",
    manner="question",
    in_context=True,
)
def left_for(context: Context, name: str = "") -> Answer:
    return left(context, name) if select(context, coming(context, "timer"), name) else None


@skill.intent(
    "(add|put) [on] [another|an extra] {duration:more} [more] (to|onto) <the_timer>",
    "(add [another|an extra]|put (another|an extra)) {duration:more} [more] on <the_timer>",
    "put {number:minutes} more minutes on <the_timer>",
    "(add|give it) [on] [another|an extra] {duration:more} [more]",
    "give it [another|an extra] {duration:more} [more] on <the_timer>",
    "give <the_timer> [another|an extra] {duration:more} [more]",
    "(extend|increase|lengthen|prolong) [<the_timer>] [by|for|with] [another] {duration:more}",
    "(add [more|some] time to|extend) <the_timer>",
    "make <the_timer> {duration:more} longer",
    "(another {duration:more}|{duration:more} more) on <the_timer>",
    "(add|put) [another] {duration:more} (to|on) {name}",
    "{number:minutes} more minutes (on|for|to) (<the_timer>|{name})",
    "(<the_timer>|{name}) needs (another {duration:more}|{number:minutes} more minutes|{duration:more} more)",
    "give {name} (another {duration:more}|{number:minutes} more minutes)",
    "(bump|push|put|turn|top) [up] <the_timer> [up|back] by {duration:more}",
    "<the_timer> (plus|add) {duration:more}",
    "(tack|stick|throw) [on] [another] {duration:more} (on|onto|to) <the_timer>",
    "{duration:more} to the <the_timer>",
    "<the_timer> (need|needs) [another] {duration:more} [more]",
    gists=[
        "(<more>;[<more>];{duration:more};<the_timer>)",
        "({number:minutes} (more|extra) minutes;[<more>];<the_timer>)",
    ],
)
def extend(
    context: Context,
    more: Duration | None = None,
    name: str = "",
    duration: Duration | None = None,
    minutes: float = 0,
    which: str = "",
) -> Answer:
    if more and not more.unit_s and words_of(context.text)[:1] == ["at"]:
        return None  # "at seven" is a time of day, though "add" is often heard as "at"
    timers = select(context, coming(context, "timer"), name, duration)
    if not timers and name and "timer" not in context.text.casefold():
        return None
    if more and not name and (again := last_ring.just_rang(context) and snooze_again(context, more)):
        return again
    if timers and not more and not minutes:
        return Ask("By how long?", "more")
    return _change(context, "extend", name, duration, which, seconds=more.seconds if more else minutes * 60)


@skill.intent(
    "(take|remove|subtract|knock|cut|shave) [off|away] {duration:less} (off|from|away from) <the_timer>",
    "(shorten|reduce|decrease|cut) <the_timer> by {duration:less}",
    "make <the_timer> {duration:less} shorter",
    gists=["((less|fewer|shorter|shorten|reduce|off|subtract|minus|cut);{duration:less};<the_timer>)"],
)
def shorten(
    context: Context, less: Duration, name: str = "", duration: Duration | None = None, which: str = ""
) -> Answer:
    return _change(context, "extend", name, duration, which, seconds=-less.seconds)


@skill.intent(
    "(restart|reset) <the_timer> [from the (top|start|beginning)]",
    "(start|begin|run) <the_timer> [again] (over|from the (beginning|start))",
    "(change|reset|restart|update|adjust|switch) <the_timer> (to|for) {duration:new}",
    "(set|put|take) <the_timer> back to (start|beginning|top|{duration:new})",
    "(make|set) <the_timer> [to|for] {duration:new} instead",
    gists=[
        "((reset|restart|from (scratch|the top|the start|the beginning)|all over again);<the_timer>"
        ";[again|back])",
    ],
)
def reset(
    context: Context,
    name: str = "",
    duration: Duration | None = None,
    new: Duration | None = None,
    which: str = "",
) -> Answer:
    if not new and "paused" in context.text.casefold():
        return resume(context, name, duration, which)
    return _change(context, "reset", name, duration, which, seconds=new.seconds if new else None)


@skill.intent(
    "(pause|hold|freeze|suspend|halt) [<all>] <the_timer> [for (now|a (moment|second|minute|bit|sec))]",
    "put <the_timer> on (hold|pause)",
    "<the_timer> pause",
    "stop <the_timer> for a (moment|second|minute|bit|sec|while)",
    "(pause|hold|freeze|stop) <the_timer> a (moment|second|minute|bit|sec)",
    "stop <the_timer> (temporarily|briefly|for now)",
    gists=["((pause|hold|freeze|suspend|break|temporarily stop);<the_timer>)"],
)
def pause(context: Context, name: str = "", duration: Duration | None = None, which: str = "") -> Answer:
    return _change(context, "pause", name, duration, which)


@skill.intent(
    "(resume|unpause|un pause|continue|unfreeze|carry on|keep going with) [<all>] <the_timer>",
    "(start|run|get|set) the <the_timer> [going|back up|up] again",
    "<the_timer> resume",
    "start paused <timer>",
    "(take|get) <the_timer> off (hold|pause)",
    "(let|keep) <the_timer> (run|continue|going|running)",
    "start <the_timer> back up",
    gists=[
        "((resume|continue|carry on|unpause|keep going|back on|(going|running|run|go|start|started) again)"
        ";<the_timer>)",
    ],
)
def resume(context: Context, name: str = "", duration: Duration | None = None, which: str = "") -> Answer:
    return _change(context, "resume", name, duration, which)


@skill.intent("(call|name|rename|label) <the_timer> [to|as] {name:new}", manner="careful")
def rename(
    context: Context, new: str, name: str = "", duration: Duration | None = None, which: str = ""
) -> Answer:
    timers = coming(context, "timer")
    chosen = select(context, timers, name, duration, which=which)
    if len(chosen) != 1:
        return ask_which(context, chosen) if chosen else _none(name, timers)
    return Step("timer.rename", f"rename the {title(chosen[0])}", new.casefold(), {"id": chosen[0].id})


@skill.action("timer.rename")
def _rename(context: Context, step: Step) -> Result:
    if (before := context.store.schedule.get(step.arguments["id"])) is None:
        raise ActionFailed("That timer has gone.")
    context.store.schedule.put(after := replace(before, label=step.target))
    return undoable(f"It's now the {title(after)}.", [before], f"It's the {title(before)} again.")


@skill.intent(
    "<cancel> [<all>] <the_timer> [any more]",
    "(turn|switch|shut) [<all>] <the_timer> off",
    "<the_timer> (off|cancel|stop)",
    "never mind <the_timer>",
    "i am (done|finished) with <the_timer>",
    "no need for <the_timer> [any more]",
    manner="careful",
    gists=["(<drop>;[<all>] <the_timer>;[any more])"],
)
def cancel(context: Context, name: str = "", duration: Duration | None = None, which: str = "") -> Answer:
    """Cancel a timer."""
    timers = coming(context, "timer")
    everything = wants_all(which or context.text)
    if not (everything or duration or which) and last_ring.means_the_ring(context, name):
        return "Okay."
    chosen = select(context, timers, name, duration, which=which)
    if not chosen:
        return _none(name, timers)
    if len(chosen) > 1 and not everything:
        return ask_which(context, chosen)
    return scheduling.cancel_step(context, chosen, ask=len(chosen) > 1 and not which)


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
    chosen = [timer for timer in chosen if timer.paused == (verb == "resume")] or chosen
    chosen = select(context, chosen, which=which)
    if not chosen:
        return _none(name, timers)
    if len(chosen) > 1 and not wants_all(which or context.text):
        return ask_which(context, chosen)
    return Plan(
        tuple(
            Step(
                f"timer.{verb}",
                f"{verb} the {title(timer)}",
                timer.label,
                {"id": timer.id, "seconds": seconds},
            )
            for timer in chosen
        )
    )


@skill.action("timer.extend", "timer.reset", "timer.pause", "timer.resume")
def _apply(context: Context, step: Step) -> Result:
    before = context.store.schedule.get(step.arguments["id"])
    if before is None or not isinstance(before.timing, Countdown):
        raise ActionFailed("That timer has gone.")
    length_s, left_s, paused = before.timing.length_s, before.timing.left_s(context.clock), before.paused
    seconds, lead = step.arguments["seconds"], ""
    match step.action:
        case "timer.extend":
            left_s += seconds
            lead = f"I {'added' if seconds > 0 else 'took off'} {phrasing.length(abs(seconds))}."
        case "timer.reset":
            length_s = left_s = length_s if seconds is None else seconds
            paused = False
        case _:
            paused = step.action == "timer.pause"
            lead = "" if paused else "Running again."
    if not 0 < left_s <= MAX_COUNTDOWN_S:
        raise ActionFailed(f"I can't do that. {_status(context, before)}")
    timing = replace(
        Countdown.start(context.clock, length_s, left_s), paused_left_s=left_s if paused else None
    )
    context.store.schedule.put(after := replace(before, timing=timing))
    return undoable(
        phrasing.joined(lead, _status(context, after)), [before], f"The {title(before)} is as it was."
    )


def _status(context: Context, timer: Scheduled) -> str:
    left_s = ceil(timer.timing.left_s(context.clock) - 0.05)
    time = phrasing.length(left_s if left_s < 3600 else round(left_s / 60) * 60)
    return (
        f"The {title(timer)} is paused with {time} left."
        if timer.paused
        else f"The {title(timer)} has {time} left."
    )


def _none(name: str, timers: list[Scheduled]) -> str:
    if not timers:
        return "You have no timers."
    return f"You have no {name} timer." if name else "You have no timer like that."
