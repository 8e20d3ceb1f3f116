"""How timers, alarms and reminders are spoken of, and which of them the user means."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date, timedelta
from math import ceil

from heedful.conversation.tokens import word_count
from heedful.languages import current, say, words_of
from heedful.languages.repeats import occurrences_on
from heedful.languages.values import Duration
from heedful.languages.when import When
from heedful.replies import phrasing
from heedful.replies.skill import Ask, Context
from heedful.store.schedule import Appointment, Countdown, Kind, Scheduled

RULES = current().requests.rules
_FEW_WORDS = 5


def title(entry: Scheduled) -> str:
    """To follow "your": "pasta timer", "reminder to call mum"."""
    if entry.kind == "reminder":
        return say("reminder.title", label=entry.label)
    if entry.kind == "timer" and not entry.label and isinstance(entry.timing, Countdown):
        length = current().phrasing.length_before_noun(entry.timing.length_s)
        return say("timer.title_by_length", length=length)
    return say(f"{entry.kind}.named", name=entry.label) if entry.label else say(f"{entry.kind}.title")


def when_due(context: Context, entry: Scheduled) -> str:
    if isinstance(entry.timing, Appointment):
        return phrasing.appointment(entry.timing, context.now)
    return phrasing.moment(entry.due(context.clock), context.now)


def full_title(context: Context, entry: Scheduled) -> str:
    return _with_time(context, entry) if entry.kind == "alarm" else title(entry)


def time_left(context: Context, timer: Scheduled) -> str:
    left_s = ceil(timer.timing.left_s(context.clock) - 0.05)
    return phrasing.length(left_s if left_s < 3600 else round(left_s / 60) * 60)


def clock_warning(context: Context) -> str:
    trusted = context.settings.alarms.trust_clock or context.clock.synchronised()
    return "" if trusted else say("schedule.clock_unset")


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
    """Those that fit all that was said. `which` is a place among them, or the answer to `ask_which`."""
    chosen = [
        entry
        for entry in entries
        if (not name or shares_words(name, entry.label))
        and (
            not duration
            or (isinstance(entry.timing, Countdown) and entry.timing.length_s == duration.seconds)
        )
        and (not when or any(_falls(context, entry, each) for each in when.each()))
    ]
    chosen = [entry for entry in chosen if name and entry.label.casefold() == name.casefold()] or chosen
    if not which or wants_all(which):
        return chosen
    language, words = current(), words_of(which)
    if (place := language.dictation.place_named(words, len(chosen))) is not None:
        return [_as_listed(chosen)[place]]
    for cue, end in (("first_in_order", 0), ("last_in_order", -1)):
        if context.says(cue, which) and word_count(words) < _FEW_WORDS:
            return [chosen[end]] if chosen else []
    core = language.dictation.plain_choice(which)
    length, time = language.slot_types["duration"].value(core), language.slot_types["when"].value(core)
    return (
        select(context, chosen, name=core)
        or (select(context, chosen, duration=length) if length else [])
        or (select(context, chosen, when=time) if time else [])
        or [entry for entry in chosen if entry.kind == "timer" and _is_left(context, entry, words)]
    )


def wants_all(text: str) -> bool:
    return current().requests.has_cue("all", words_of(text))


def ask_which(context: Context, entries: Sequence[Scheduled]) -> Ask:
    """Each is named by as much as it takes to tell it from the others."""
    entries = _as_listed(entries)
    names = [full_title(context, entry) for entry in entries]
    if len(set(names)) < len(names):
        names = [_with_time(context, entry) for entry in entries]
    if len(set(names)) < len(names):
        places = say("schedule.places").split("|")
        names[: len(places)] = [
            say("schedule.placed", place=place, title=title(entry))
            for place, entry in zip(places, entries, strict=False)
        ]
    return Ask(phrasing.which([say("schedule.the", title=name) for name in names]), "which")


def shares_words(said: str, label: str) -> bool:
    language = current()
    wanted, known = language.dictation.stems(said), language.dictation.stems(label)
    return 2 * sum(any(language.leeway.same_sound(word, other) for other in known) for word in wanted) > len(
        wanted
    )


def one_day_of(context: Context, entry: Scheduled, when: When | None) -> date | None:
    """The single day of a series that these words pick out, if it rings then."""
    if not (when and when.names_day and not when.repeats and isinstance(timing := entry.timing, Appointment)):
        return None
    return next((day for day in _days(context, when) if timing.repeats and occurrences_on(timing, day)), None)


def _as_listed(entries: Sequence[Scheduled]) -> list[Scheduled]:
    """The first timer is the one that was set first, and the first alarm the one that rings first."""
    return sorted(entries, key=lambda entry: (entry.id or 0) * (entry.kind == "timer"))


def _with_time(context: Context, entry: Scheduled) -> str:
    if entry.kind == "timer":
        return say("timer.title_with_rest", title=title(entry), left=time_left(context, entry))
    return say("schedule.title_with_time", title=title(entry), time=when_due(context, entry))


def _is_left(context: Context, timer: Scheduled, words: Sequence[str]) -> bool:
    """For "the one with three minutes left", though some seconds have passed since that was said."""
    read = current().slot_types["duration"].read
    lengths = (length for at in range(len(words)) for _, length, _ in read(words, at) if length.unit_s >= 60)
    return any(abs(length.seconds - timer.timing.left_s(context.clock)) < 60 for length in lengths)


def _days(context: Context, when: When) -> list[date]:
    today = context.now.date()
    if when.next_week and when.weekday is None:
        monday = when.days(today)[0] - timedelta(today.weekday())
        return [monday + timedelta(ahead) for ahead in range(7)]
    days = when.days(today)[:2]
    if when.span and days:
        return [days[0] + timedelta(ahead) for ahead in range(when.span)]
    # In the small hours, "tomorrow's alarm" is the one that ends this night.
    return [today, *days] if when.days_ahead == 1 and context.now.hour < 4 else days


def _falls(context: Context, entry: Scheduled, when: When) -> bool:
    due, timing = entry.due(context.clock), entry.timing
    if when.after_s is not None:
        return isinstance(timing, Countdown) and timing.length_s == when.after_s
    if when.hour is not None:
        if due.time().replace(second=0) not in replace(when.without_day(), every=None).times():
            return False
    elif when.period and (when.period in ("am", "morning")) != (due.hour < 12):
        return False
    weekdays = timing.weekdays if isinstance(timing, Appointment) else ()
    if when.weekdays:
        return set(when.weekdays) <= set(weekdays) if weekdays else due.weekday() in when.weekdays
    if when.every:
        return isinstance(timing, Appointment) and timing.repeats
    if not when.names_day:
        return True
    if isinstance(timing, Appointment):
        return any(occurrences_on(timing, day) for day in _days(context, when))
    return due.date() in _days(context, when)
