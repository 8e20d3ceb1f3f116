"""How timers, alarms and reminders are spoken of, and which of them the user means."""

import re
from collections.abc import Sequence

from heedful.replies import phrasing
from heedful.replies.matching.durations import Duration
from heedful.replies.matching.picking import place_named
from heedful.replies.matching.repeats import falls_on
from heedful.replies.matching.slots import SLOT_TYPES
from heedful.replies.matching.sounds import alike
from heedful.replies.matching.tokens import singular, words_of
from heedful.replies.matching.vocabulary import SOFT
from heedful.replies.matching.when import When
from heedful.replies.skill import Ask, Context
from heedful.store.schedule import Appointment, Countdown, Kind, Scheduled

_ENDS = {
    **dict.fromkeys(("shorter", "shortest", "earlier", "earliest", "sooner", "soonest", "next"), 0),
    **dict.fromkeys(("longer", "longest", "later"), -1),
}

RULES = {
    "set": "(set|start|create|make|add|put|begin|give me|get me|do|run|schedule|program|turn on|switch on"
    "|book|have|kick off|fire off|set off) [up|on]",
    "cancel": "(cancel|delete|remove|clear|stop|end|kill|dismiss|scrap|drop|erase|abort|disable|deactivate"
    "|forget [about]|get rid of|turn off|switch off|shut off|call off|unset|silence|ditch|get rid off|take"
    " off|wipe|clear out|i do not (need|want)|no more|i no longer need)",
    "drop": "(<cancel>|lose|bin|trash|scratch|discard|not (need|needing|want|bother)|no (need|use)"
    "|no longer (need|want|needed)|not needed|(done|finished|through) with|do without|can go)",
    "asks": "((is|are|am|has|have|do|does|did|will) (i|you|there|the|my|any|a|an|anything)|how|what|which"
    "|when|where|any|tell|know|check|confirm|update|status|progress|see|hear|remind me|read|list|show)",
    "all": "(all|every|both|each) [of] [the|my]",
    "tell": "(list|show|read|tell|give|check|name|review) [me|out] [about|on]",
}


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
        if (not name or shares_words(name, entry.label))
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


def _root(word: str) -> str:
    return re.sub(r"(?<=...)ing$", "", singular(word))


def shares_words(said: str, label: str) -> bool:
    wanted = {_root(word) for word in words_of(said) if word not in SOFT}
    known = {_root(word) for word in words_of(label)}
    return 2 * sum(any(alike(word, other) for other in known) for word in wanted) > len(wanted)


def _falls(context: Context, entry: Scheduled, when: When) -> bool:
    due = entry.due(context.clock)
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
