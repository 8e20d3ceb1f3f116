"""What timers, alarms and reminders have in common: naming, choosing, storing, cancelling and snoozing."""

import re
from collections.abc import Sequence
from dataclasses import asdict, replace
from datetime import datetime

from heedful.replies import phrasing
from heedful.replies.matching.durations import DAY_S, Duration
from heedful.replies.matching.picking import place_named
from heedful.replies.matching.repeats import falls_on
from heedful.replies.matching.slots import SLOT_TYPES
from heedful.replies.matching.sounds import alike
from heedful.replies.matching.tokens import singular, words_of
from heedful.replies.matching.vocabulary import SOFT
from heedful.replies.matching.when import Lean, When
from heedful.replies.skill import ActionFailed, Answer, Ask, Context, Result, Skill, Step
from heedful.store.schedule import MAX_SCHEDULED, Appointment, Countdown, Kind, Scheduled

_LAST_RING = "ring"
_NOTHING_SET_SINCE_RING = "ring.latest"
MAX_COUNTDOWN_S = 30 * DAY_S
_JUST_RANG_S = 20.0
_SNOOZABLE_S = 600.0
_ENDS = {
    **dict.fromkeys(("shorter", "shortest", "earlier", "earliest", "sooner", "soonest", "next"), 0),
    **dict.fromkeys(("longer", "longest", "later"), -1),
}

RULES = {
    "set": "(set|start|create|make|add|put|begin|give me|get me|do|run|schedule|program|turn on|switch on"
    "|book|have|kick off|fire off|set off) [up|on]",
    "cancel": "(cancel|delete|remove|clear|stop|end|kill|dismiss|scrap|drop|erase|abort|disable|deactivate"
    "|forget [about]"
    "|get rid of|turn off|switch off|shut off|call off|unset|silence|ditch|get rid off|take off|wipe|clear"
    " out"
    "|i do not (need|want)|no more"
    "|i no longer need)",
    "drop": "(<cancel>|lose|bin|trash|scratch|discard|not (need|needing|want|bother)|no (need|use)"
    "|no longer (need|want|needed)|not needed|(done|finished|through) with|do without|can go)",
    "asks": "((is|are|am|has|have|do|does|did|will) (i|you|there|the|my|any|a|an|anything)|how|what|which"
    "|when|where|any|tell|know|check|confirm|update|status|progress|see|hear|remind me|read|list|show)",
    "all": "(all|every|both|each) [of] [the|my]",
    "tell": "(list|show|read|tell|give|check|name|review) [me|out] [about|on]",
}

skill = Skill("scheduling", keywords=("snooze",))


def title(entry: Scheduled) -> str:
    """To follow "your": "pasta timer", "reminder to call mum"."""
    if entry.kind == "reminder":
        return f"reminder {entry.label}"
    if entry.kind == "timer" and not entry.label and isinstance(entry.timing, Countdown):
        seconds = round(entry.timing.length_s)
        length = f"{seconds} second" if seconds < 120 and seconds != 60 else phrasing.length(seconds)
        return re.sub(r"s\b|,| and", "", length) + " timer"
    return phrasing.joined(entry.label, entry.kind)


def when_due(context: Context, entry: Scheduled) -> str:
    if isinstance(entry.timing, Appointment):
        return phrasing.appointment(entry.timing, context.now)
    return phrasing.moment(entry.due(context.clock), context.now)


def full_title(context: Context, entry: Scheduled) -> str:
    return f"{title(entry)} for {when_due(context, entry)}" if entry.kind == "alarm" else title(entry)


def clock_warning(context: Context) -> str:
    trusted = context.settings.alarms.trust_clock or context.clock.synchronised()
    return "" if trusted else "My clock isn't synchronised, so the time may be wrong."


def coming(context: Context, kind: Kind) -> list[Scheduled]:
    return [entry for entry in context.store.schedule.all(kind) if entry.timing.left_s(context.clock) > 0]


def note_ring(context: Context, entry: Scheduled) -> None:
    for key in (_LAST_RING, _NOTHING_SET_SINCE_RING):
        context.recent.put(key, [entry.kind, entry.label])


def just_rang(context: Context) -> bool:
    return bool(context.recent.get(_LAST_RING, _JUST_RANG_S))


def means_the_ring(context: Context, name: str) -> bool:
    """Whether "stop the alarm" meant the ring, which those words have already ended, and no other alarm."""
    ring = context.recent.get(_NOTHING_SET_SINCE_RING, _JUST_RANG_S)
    return bool(ring) and (not name or _shares_words(name, ring[1]))


def select(
    context: Context,
    entries: Sequence[Scheduled],
    name: str = "",
    duration: Duration | None = None,
    when: When | None = None,
    which: str = "",
) -> list[Scheduled]:
    """Those that fit all that was said. `which` is the answer to `ask_which`."""
    chosen = [
        entry
        for entry in entries
        if (not name or _shares_words(name, entry.label))
        and (
            not duration
            or (isinstance(entry.timing, Countdown) and entry.timing.length_s == duration.seconds)
        )
        and (not when or _falls(context, entry, when))
    ]
    chosen = [entry for entry in chosen if name and entry.label.casefold() == name.casefold()] or chosen
    if not which or wants_all(which):
        return chosen
    if (place := place_named(words_of(which), len(chosen))) is not None:
        return [chosen[place]]
    if (ends := [_ENDS[word] for word in words_of(which) if word in _ENDS]) and len(words_of(which)) < 5:
        return [chosen[ends[0]]] if chosen else []
    core = re.sub(r"^(the|my) |(?<=\w) (one|timer|alarm|reminder)$", "", " ".join(words_of(which)))
    length, time = SLOT_TYPES["duration"].value(core), SLOT_TYPES["when"].value(core.removeprefix("one "))
    return (
        select(context, chosen, name=core)
        or (select(context, chosen, duration=length) if length else [])
        or (select(context, chosen, when=time) if time else [])
    )


def wants_all(text: str) -> bool:
    said = " ".join(words_of(text)).replace("all right", "")
    return bool(
        re.search(
            r"\b(all|both|everything|timers|alarms|reminders|(every|each) (timer|alarm|reminder))\b", said
        )
    )


def ask_which(context: Context, entries: Sequence[Scheduled]) -> Ask:
    names = [f"the {full_title(context, entry)}" for entry in entries]
    return Ask(f"Which one: {phrasing.listing(names, 'or')}?", "which")


def cancel_step(context: Context, entries: Sequence[Scheduled], ask: bool) -> Step:
    kind = entries[0].kind
    what = full_title(context, entries[0]) if len(entries) == 1 else f"{len(entries)} {kind}s"
    return Step(
        f"{kind}.cancel",
        f"cancel your {what}",
        what,
        {"ids": [entry.id for entry in entries]},
        question=f"Cancel your {what}?" if ask else "",
        unchanged=f"Your {kind} is still set." if len(entries) == 1 else f"Your {kind}s are still set.",
    )


def set_step(
    context: Context, action: str, kind: Kind, label: str, when: When, lean: Lean, replaces: int | None = None
) -> Answer:
    """For an alarm or a reminder."""
    timing: Countdown | Appointment | None
    if when.after_s is not None:
        if not 1 <= when.after_s <= MAX_COUNTDOWN_S:
            return "That has to be between a second and 30 days from now."
        timing = Countdown.start(context.clock, when.after_s)
    elif when.hour is None and (when.every != "minute" or replace(when, weekdays=None).names_day):
        return Ask("At what time?", "when")
    elif (timing := when.appointment(context.now, lean)) is None:
        return "That time has already passed." if when.days(context.now.date()) else "There's no such date."
    elif not context.clock.synchronised():
        asked = {"when": when.said(), "lean": lean, "boot_id": context.clock.boot_id()}
        timing = replace(timing, provisional={**asked, "monotonic": context.clock.monotonic()})
    entry = Scheduled(kind, label, timing, replaces)
    return Step(
        action, f"set your {title(entry)} for {when_due(context, entry)}", title(entry), asdict(entry)
    )


def move_step(context: Context, chosen: Sequence[Scheduled], new: When, lean: Lean) -> Answer:
    if len(chosen) > 1:
        return ask_which(context, chosen)
    entry = chosen[0]
    when = _as_said(context, entry).amended(new)
    return set_step(context, f"{entry.kind}.move", entry.kind, entry.label, when, lean, entry.id)


def _as_said(context: Context, entry: Scheduled) -> When:
    due, timing = entry.due(context.clock), entry.timing
    when = When(hour=due.hour % 12 or 12, minute=due.minute, period="am" if due.hour < 12 else "pm")
    ahead = (due.date() - context.now.date()).days or None
    if not isinstance(timing, Appointment) or not timing.repeats:
        return replace(when, days_ahead=ahead)
    when = replace(when, weekdays=timing.weekdays or None, nth=timing.nth, gap=timing.gap)
    if timing.step_minutes:
        return replace(when, every="minute", gap=timing.step_minutes, days_ahead=ahead)
    if timing.month_day or timing.nth:
        return replace(when, every="month", day=timing.month_day, month=due.month if timing.gap > 1 else None)
    return replace(when, every="week", days_ahead=ahead if timing.gap > 1 else None)


def changed(say: str, before: Sequence[Scheduled], undone: str, added: int | None = None) -> Result:
    """A result whose undo puts back `before` and removes `added`."""
    arguments = {"before": [asdict(entry) for entry in before], "added": added, "say": undone}
    return Result(say, Step("undo.schedule", "undo that", arguments=arguments))


def add(context: Context, entry: Scheduled, say: str) -> Result:
    if len(context.store.schedule.all()) >= MAX_SCHEDULED:
        raise ActionFailed(
            f"I can keep only {MAX_SCHEDULED} timers, alarms and reminders. Cancel some first."
        )
    context.recent.put(_NOTHING_SET_SINCE_RING, None)
    return changed(say, [], f"I removed the {title(entry)}.", added=context.store.schedule.put(entry))


@skill.action("alarm.set", "alarm.move", "reminder.set", "reminder.move")
def _set(context: Context, step: Step) -> Result:
    entry = Scheduled.from_json(step.arguments)
    at, warning = when_due(context, entry), clock_warning(context)
    if isinstance(entry.timing, Countdown):
        entry = replace(entry, timing=Countdown.start(context.clock, entry.timing.length_s))
    elif entry.timing.left_s(context.clock) <= 0 and not entry.timing.repeats:
        raise ActionFailed("That time has already passed.")
    if entry.kind == "alarm":
        say = phrasing.joined(phrasing.sentence(f"{title(entry)} set for {at}"), warning)
    elif isinstance(entry.timing, Countdown):
        say = f"I'll remind you {entry.label} in {phrasing.length(entry.timing.length_s)}."
    else:
        say = phrasing.joined(f"I'll remind you {entry.label} at {at}.", warning)
    if before := entry.id and context.store.schedule.get(entry.id):
        context.store.schedule.put(entry)
        return changed(say, [before], f"It's back at {when_due(context, before)}.")
    if any(replace(other, id=None) == entry for other in context.store.schedule.all()):
        return changed(f"You already have that {entry.kind}, for {at}.", [], "I left it as it was.")
    return add(context, entry, say)


@skill.action("timer.cancel", "alarm.cancel", "reminder.cancel")
def _cancel(context: Context, step: Step) -> Result:
    entries = [entry for entry in context.store.schedule.all() if entry.id in step.arguments["ids"]]
    if not entries:
        raise ActionFailed(f"Your {step.target} had already gone.")
    with context.store.database.transaction():
        for entry in entries:
            context.store.schedule.remove(entry.id)
    return changed(f"I cancelled your {step.target}.", entries, f"I put back your {step.target}.")


@skill.action("undo.schedule")
def _undo(context: Context, step: Step) -> str:
    with context.store.database.transaction():
        context.store.schedule.remove(step.arguments["added"])
        for fields in step.arguments["before"]:
            context.store.schedule.put(Scheduled.from_json(fields))
    return str(step.arguments["say"])


@skill.intent("snooze [alarm|timer|reminder] [for] [another] [{duration}] [more]", "(hit|press) snooze")
def snooze(context: Context, duration: Duration | None = None) -> Answer:
    return snooze_again(context, duration) or "There's nothing to snooze."


@skill.intent(
    "[give me|let me sleep [for]] [another] {duration} [more|longer]",
    "(remind|wake|tell) me [up] (again in {duration}|in {duration} again|later|again later)",
    in_context=True,
)
def snooze_again(context: Context, duration: Duration | None = None) -> Answer:
    ring = context.recent.get(_LAST_RING, _SNOOZABLE_S)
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
    return add(context, entry, f"Snoozing for {phrasing.length(seconds)}.")


def _root(word: str) -> str:
    return re.sub(r"(?<=...)ing$", "", singular(word))


def _shares_words(said: str, label: str) -> bool:
    wanted = {_root(word) for word in words_of(said) if word not in SOFT}
    known = {_root(word) for word in words_of(label)}
    return 2 * sum(any(alike(word, other) for other in known) for word in wanted) > len(wanted)


def _falls(context: Context, entry: Scheduled, when: When) -> bool:
    due: datetime = entry.due(context.clock)
    weekdays = entry.timing.weekdays if isinstance(entry.timing, Appointment) else ()
    if when.after_s is not None:
        return isinstance(entry.timing, Countdown) and entry.timing.length_s == when.after_s
    if when.hour is not None:
        if (
            due.time().replace(second=0)
            not in When(
                hour=when.hour, minute=when.minute, full_hour=when.full_hour, period=when.period
            ).times()
        ):
            return False
    elif when.period and (when.period in ("am", "morning")) != (due.hour < 12):
        return False
    if when.weekdays:
        return set(when.weekdays) <= set(weekdays) if weekdays else due.weekday() in when.weekdays
    days = when.days(context.now.date())[:2] if when.names_day else [due.date()]
    if isinstance(entry.timing, Appointment) and (weekdays or entry.timing.month_day):
        return any(falls_on(entry.timing, day) for day in days)
    return due.date() in days
