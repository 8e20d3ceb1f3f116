"""Alarms."""

from dataclasses import replace
from datetime import datetime, timedelta

from heedful.replies import phrasing
from heedful.replies.matching.durations import DAY_S, Duration
from heedful.replies.matching.repeats import next_occurrence
from heedful.replies.matching.slots import one_of
from heedful.replies.matching.tokens import words_of
from heedful.replies.matching.when import When
from heedful.replies.skill import ActionFailed, Answer, Context, Plan, Result, Skill, Step
from heedful.replies.skills import last_ring, scheduling
from heedful.replies.skills.schedule_words import (
    RULES,
    ask_which,
    clock_warning,
    coming,
    select,
    wants_all,
    when_due,
)
from heedful.store.schedule import Appointment, Scheduled

skill = Skill(
    "alarm",
    "set alarms",
    keywords=("alarm", "alarms", "wake"),
    subject="alarm",
    slot_types={"way": one_of("later earlier sooner back forward")},
    rules={
        **RULES,
        "alarm": "(alarm [clock]|wake up (call|alarm))",
        "the_alarm": "[next] [{when}] [{name}] <alarm> [[that] [is|i] [have|just] set]"
        " [{when}|(called|named|for) {name}]",
        "named": "(called|named|labeled|labelled|for) {name}",
        "to_ring": "[on|set] [to (go off|ring|sound|wake me [up])|that (goes off|rings)] [to]",
        "repeat": "[and] (repeat|repeating|that repeats) [it] {when}",
        "rise": "(wake up|get up|be up|be awake|be woken [up]|wake)",
    },
)


@skill.intent(
    "[{when}] [<set>] [repeating|recurring] [{when}] [{name}] <alarm> <to_ring> ({when};[<named>])"
    " [<repeat>]",
    "[<set>] {when} [{name}] <alarm> [<named>] [<repeat>]",
    "{when} <set> [{when}] [{name}] <alarm> [<named>]",
    "[<set>] [repeating|recurring] <alarm> <to_ring> [<named>]",
    "[{when}] (wake|get) (me|us) up [{when}] [with an alarm]",
    "[{when}] wake (me|us) [{when}]",
    "[{when}] (i|we) (need|have|want|have got|would like|must) [to] <rise> {when}",
    "make sure (i|we) [am|are] (up|awake|<rise>) {when}",
    "[{when}] (i|we) (need|have|want|have got|must) [to] <rise> {when} [so] <set> <alarm>",
    "do not let me (sleep|lie in|stay in bed) (past|after|beyond|later than) {when}",
    asks={"when": "For what time?"},
    gists=[
        "((wake|waking|woken|awake|rouse|out of bed|get up|getting up|up and about);{when})",
        "({when};<alarm>;[(go|goes|going) off])",
    ],
)
def set_alarm(context: Context, when: When, name: str = "") -> Answer:
    """Set an alarm, once or repeating."""
    waking = not {"wake", "woken", "awake", "get", "be"}.isdisjoint(words_of(context.text))
    # Those who ask to be woken mean the morning, unless it is a nap that is only a few hours off.
    soonest = when.appointment(context.now, "waking")
    nap = soonest and soonest.left_s(context.clock) < 3 * 3600
    return scheduling.set_step(
        context, "alarm.set", "alarm", name.casefold(), when, "morning" if waking and not nap else "waking"
    )


@skill.intent("<set> [two] (alarms|alarm) [one] {when:first} and [one|another] {when:second}")
def set_two(context: Context, first: When, second: When) -> Answer:
    if first.hour is None or second.hour is None:
        return None
    # "For six and six thirty tomorrow": a day or a half of the day said once goes for both.
    steps = [set_alarm(context, when) for when in (second.amended(first), first.amended(second))]
    refusal = next((answer for answer in steps if not isinstance(answer, Step)), None)
    return refusal or Plan(tuple(step for step in steps if isinstance(step, Step)))


@skill.intent(
    "(<tell>|what|which|any|how many|is there|are there|do i have|did i set|have i [got|set]|is|are) [all]"
    " <the_alarm> [are|is] [set|on|active] [for]",
    "(when|what time) [is|are|does|will|did i set|have i set] <the_alarm> [going to]"
    " [set|go off|going off|ring|due]",
    "how long (until|before) <the_alarm> [goes off|rings]",
    "(when|what time) (am i|do i) (waking|getting|wake|get) up [{when}]",
    "[my] alarms",
    "next <alarm>",
    "<alarm> status",
    "(check|see|know|tell me) (if|whether) [i have|there is] <the_alarm> [is] [set|on]",
    "what is <the_alarm> set (for|to|at)",
    "(am i [going to be|being]|will i be) woken [up] [{when}]",
    "(when|what time) (are you|will you) [going to] [be] (waking|wake|getting|get) (me|us) [up] [{when}]",
    manner="question",
    gists=[
        "<asks> <the_alarm>",
        "[my] alarms",
    ],
)
def list_alarms(context: Context, when: When | None = None, name: str = "") -> Answer:
    """Say which alarms are set."""
    alarms = coming(context, "alarm")
    chosen = select(context, alarms, name, when=when)
    if not chosen:
        return None if name else _none(alarms)
    times = [
        phrasing.joined(when_due(context, alarm), alarm.label and f"called {alarm.label}") for alarm in chosen
    ]
    if "next" in words_of(context.text) and not when:
        return f"Your next alarm is at {times[0]}."
    lead = "Your alarm is set for" if len(times) == 1 else f"You have {len(times)} alarms:"
    return phrasing.joined(f"{lead} {phrasing.listing(times)}.", clock_warning(context))


@skill.intent(
    "<cancel> [<all>] <the_alarm> [any more]",
    "(turn|switch|shut) [<all>] <the_alarm> off",
    "<the_alarm> (off|cancel|stop)",
    "do not wake me [up] {when}",
    "no [need for] <the_alarm>",
    "(no need to|do not [bother|need to|have to]) (wake|waking|get) (me|us) [up] {when}",
    "(stop|prevent|keep) <the_alarm> [from] (going off|ringing|sounding) [{when}]",
    "<cancel> [{when}] wake up [{when}]",
    manner="careful",
    gists=["(<drop>;[<all>] <the_alarm>;[any more])"],
)
def cancel(context: Context, when: When | None = None, name: str = "", which: str = "") -> Answer:
    """Cancel an alarm. The user is asked first."""
    alarms, everything = coming(context, "alarm"), wants_all(which or context.text)
    if not (everything or when or which) and last_ring.means_the_ring(context, name):
        return "Okay."
    chosen = select(context, alarms, name, when=when, which=which)
    if not chosen:
        return None if name else _none(alarms)  # a house alarm is for someone else
    if len(chosen) > 1 and not everything and "next" not in words_of(context.text):
        return ask_which(context, chosen)
    return scheduling.cancel_step(context, chosen if everything else chosen[:1], ask=True)


@skill.intent(
    "(change|move|reschedule|switch|shift|push|update|reset|adjust) <the_alarm> [back|forward] [from {when}]"
    " (to|until|for) {when:new}",
    "(make|set|put) (my|the) <the_alarm> [to] {when:new} instead",
    manner="careful",
    gists=["((change|move|reschedule|switch|shift|instead);<the_alarm>;[to] {when:new})"],
)
def move(context: Context, new: When, when: When | None = None, name: str = "", which: str = "") -> Answer:
    alarms = coming(context, "alarm")
    chosen = select(context, alarms, name, when=when, which=which)
    return scheduling.move_step(context, chosen, new, "waking") if chosen else _none(alarms)


@skill.intent(
    "(make|move|set|put|push|bring|shift|change) <the_alarm> [for|by|to] {duration:by} {way}",
    "(move|set|put|push|bring|shift|pull) (<the_alarm>;{way}) [by] {duration:by}",
    "(delay|postpone) <the_alarm> [by|for] {duration:by}",
)
def shift(
    context: Context, by: Duration, way: str = "", when: When | None = None, name: str = "", which: str = ""
) -> Answer:
    alarms = coming(context, "alarm")
    chosen = select(context, alarms, name, when=when, which=which)
    if len(chosen) != 1:
        return ask_which(context, chosen) if chosen else _none(alarms)
    old = chosen[0].due(context.clock)
    seconds = min(by.seconds, DAY_S) * (-1 if way in ("earlier", "sooner", "forward") else 1)
    if (due := old + timedelta(seconds=seconds)).date() != old.date():
        return "That would be on another day. Tell me the new time instead."
    return scheduling.move_step(
        context, chosen, When(hour=due.hour, minute=due.minute, full_hour=True), "waking"
    )


@skill.intent("skip <the_alarm> [once]", manner="careful")
def skip(context: Context, when: When | None = None, name: str = "", which: str = "") -> Answer:
    chosen = select(context, coming(context, "alarm"), name, when=when, which=which)
    timing = chosen[0].timing if len(chosen) == 1 else None
    if not isinstance(timing, Appointment) or not timing.repeats:
        return cancel(context, when, name, which) if len(chosen) < 2 else ask_which(context, chosen)
    due = datetime.fromisoformat(timing.local)
    if when and when.names_day and due.date() not in when.days(context.now.date())[:2]:
        return "I can skip only the next time that an alarm rings."
    what = f"alarm at {phrasing.moment(due, context.now)}"
    return Step(
        "alarm.skip",
        f"skip your {what}",
        what,
        {"id": chosen[0].id, "local": timing.local},
        f"Skip your {what}?",
        "Your alarm is still set.",
    )


@skill.action("alarm.skip")
def _skip(context: Context, step: Step) -> Result:
    alarm = context.store.schedule.get(step.arguments["id"])
    if (
        not alarm
        or not isinstance(alarm.timing, Appointment)
        or alarm.timing.local != step.arguments["local"]
    ):
        raise ActionFailed(f"Your {step.target} had already gone.")
    following = next_occurrence(alarm.timing, datetime.fromisoformat(alarm.timing.local))
    timing = replace(alarm.timing, local=following.isoformat(), last=alarm.timing.local)
    context.store.schedule.put(replace(alarm, timing=timing))
    say = f"It will next ring at {phrasing.moment(following, context.now)}."
    return scheduling.undoable(say, [alarm], f"Your {step.target} is set again.")


def _none(alarms: list[Scheduled]) -> str:
    return "You have no alarm like that." if alarms else "You have no alarms."
