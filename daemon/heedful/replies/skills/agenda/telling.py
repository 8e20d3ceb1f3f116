"""Picks the entries that a question is about, and words them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from itertools import groupby, islice
from typing import TYPE_CHECKING

from heedful.languages import current, say, words_of
from heedful.languages.repeats import occurrences_on
from heedful.languages.when import When
from heedful.replies import phrasing
from heedful.replies.skill import Answer, Context, Plan
from heedful.replies.skills.agenda.entry import Entry
from heedful.replies.skills.schedule_words import coming, title
from heedful.replies.skills.stretches import Stretch, day_name, stretches_of, whole_days
from heedful.store.schedule import Appointment

if TYPE_CHECKING:
    from heedful.replies.skills.agenda.calendars import Calendars

MAX_READ = 15
_MAX_FOUND = 3
_YEAR_DAYS = 366
_MAX_REPEATS = 31


def answer(context: Context, when: When | None, about: str, only_if_found: bool = False) -> Answer:
    now, calendars = context.now.replace(tzinfo=None), _calendars(context)
    about = _telling_words(context, about)
    searches = when is None and bool(about or context.says("the_next") or context.says("the_last"))
    if searches:
        stretches = [whole_days(now.date() - timedelta(28 * _looks_back(context)), _YEAR_DAYS, now)]
    elif when is None and context.says("upcoming"):
        stretches = [whole_days(now.date(), 7, now)]
    else:
        when = when or When(days_ahead=0)
        stretches = stretches_of(
            replace(when, past=True) if context.says("past") and when.weekday is not None else when, now
        )
    if only_if_found and not context.may_look_up:
        # Whose birthday it is may be general knowledge, which an LLM has.
        may_be = context.says("occasion", about) and not context.settings.llm.url
        is_personal = context.addressed and (context.says("own_event") or may_be)
        if not (
            is_personal or (about and any(_entries(context, calendars, each, about) for each in stretches))
        ):
            return None
    if not stretches:
        return say("schedule.no_such_date")
    if calendars and calendars.stale():
        if not context.may_look_up:
            return Plan(looks_up=True)
        calendars.refresh()
    texts = [calendars.apology() if calendars else ""]
    for stretch in stretches:
        entries = _entries(context, calendars, stretch, about)
        if calendars and not calendars.covers(stretch):
            texts.append(say("agenda.too_far"))
        elif not entries:
            texts.append(_nothing(context, calendars, "" if searches else stretch.name, about))
        elif searches or about:
            texts += [_in_full(context, entry) for entry in _found(context, entries, searches, about)]
        else:
            texts += _listed(context, entries, stretch)
    return phrasing.joined(*texts)


def _telling_words(context: Context, said: str) -> str:
    """Of "my meeting with Dan", only "Dan" tells it from any other."""
    words, role = words_of(said), current().leeway.role
    telling = (word for at, word in enumerate(words) if role(words, at, True) == "unknown")
    return " ".join(word for word in telling if not context.says("any_event", word))


def _best_matches(entries: Sequence[Entry], about: str) -> list[Entry]:
    """Those with the most of its words, if that is at least half."""
    stems, same = current().dictation.stems, current().leeway.same_sound
    wanted = stems(about)
    known = {text: stems(text) for text in {f"{entry.title} {entry.where}" for entry in entries}}
    shared = {
        text: sum(any(same(word, other) for other in own) for word in wanted) for text, own in known.items()
    }
    least = max(1, len(wanted) / 2, *shared.values())
    return [entry for entry in entries if shared[f"{entry.title} {entry.where}"] >= least]


def _calendars(context: Context) -> "Calendars | None":
    if not context.settings.calendars:
        return None
    from heedful.replies.skills.agenda.calendars import Calendars

    return Calendars(context)


def _looks_back(context: Context) -> bool:
    return context.says("past") or context.says("had")


def _entries(context: Context, calendars: "Calendars | None", stretch: Stretch, about: str) -> list[Entry]:
    now = context.now.replace(tzinfo=None)
    entries = [*(calendars.events(stretch) if calendars else ()), *_scheduled(context, stretch)]
    if stretch.end > now and not _looks_back(context):
        entries = [entry for entry in entries if entry.end > now]
    if about:
        entries = _best_matches(entries, about)
    elif context.says("events_only") or context.says("the_next"):
        entries = [entry for entry in entries if entry.kind != "alarm"]
    return sorted(
        entries, key=lambda entry: (max(entry.start, stretch.start).date(), not entry.all_day, entry.start)
    )


def _scheduled(context: Context, stretch: Stretch) -> Iterator[Entry]:
    """One that rings all day long is named once a day."""
    for each in (*coming(context, "alarm"), *coming(context, "reminder")):
        if isinstance(timing := each.timing, Appointment) and timing.repeats:
            if each.kind == "alarm" and stretch.end - stretch.start > timedelta(1):
                continue  # one for every morning would bury the rest
            daily = (
                next((at for at in occurrences_on(timing, day) if stretch.start <= at < stretch.end), None)
                for day in stretch.days
            )
            moments = list(islice(filter(None, daily), _MAX_REPEATS))
        else:
            moments = [each.due(context.clock).replace(tzinfo=None)]
        entries = (Entry(at, at, say("agenda.your", title=title(each)), kind=each.kind) for at in moments)
        yield from (entry for entry in entries if entry.falls_in(stretch))


def _nothing(context: Context, calendars: "Calendars | None", when: str, about: str) -> str:
    if calendars and not calendars.is_whole():
        return ""  # the apology has said why, and "nothing" might be untrue
    when = when or say("agenda.coming_up")
    text = say("agenda.nothing_about", about=about, when=when) if about else say("agenda.nothing", when=when)
    if _looks_back(context) and not about:
        text = say("agenda.nothing_past", when=when)
    wants_one = calendars is None and (about or context.says("events_only"))
    return phrasing.joined(text, say("agenda.no_calendar") if wants_one else "")


def _found(context: Context, entries: Sequence[Entry], searches: bool, about: str) -> Sequence[Entry]:
    now = context.now.replace(tzinfo=None)
    if not searches:
        return entries[:MAX_READ]
    if _looks_back(context) and (over := [entry for entry in entries if entry.start < now]):
        return over[-1:]
    if about and not context.says("the_next"):  # of a series, only its next time
        firsts = {entry.title: entry for entry in reversed(entries)}
        return sorted(firsts.values())[:_MAX_FOUND]
    if context.says("the_last"):
        return [entry for entry in entries if entry.start.date() <= max(now, entries[0].start).date()][-1:]
    ahead = [entry for entry in entries if entry.start >= now] or entries
    if context.says("at_a_time"):
        ahead = [entry for entry in ahead if entry.kind == "event" and not entry.all_day] or ahead
    return ahead[: _MAX_FOUND if context.says("several") else 1]


def _listed(context: Context, entries: Sequence[Entry], stretch: Stretch) -> Iterator[str]:
    now, several = context.now.replace(tzinfo=None), stretch.end - stretch.start > timedelta(1)
    if context.says("first_thing") or context.says("the_next") or context.says("the_last"):
        timed = [entry for entry in entries if not entry.all_day] or entries
        yield _in_full(context, timed[-1 if context.says("the_last") else 0])
        return
    key = "agenda.count_past" if stretch.end <= now else "agenda.count"
    yield phrasing.sentence(say(key, when=stretch.name, count=len(entries)))
    for day, group in groupby(entries[:MAX_READ], lambda entry: max(entry.start, stretch.start).date()):
        for number, entry in enumerate(group):
            line = say(
                "agenda.line",
                time=_time_on(entry, day == entry.start.date(), now),
                title=_named(context, entry),
            )
            yield phrasing.sentence(
                say("agenda.on_day", day=day_name(day, now), line=line) if several and not number else line
            )
    if len(entries) > MAX_READ:
        yield say("agenda.more", count=len(entries) - MAX_READ)


def _time_on(entry: Entry, starts_that_day: bool, now: datetime) -> str:
    if entry.all_day:
        last = (entry.end - timedelta(1)).date()
        if last <= entry.start.date():
            return say("agenda.all_day")
        return say("agenda.all_day_until", day=phrasing.month_and_day(last))
    if starts_that_day:
        return say("stretch.at", time=phrasing.clock_time(entry.start))
    return say("agenda.until", time=phrasing.moment(entry.end, now))


def _named(context: Context, entry: Entry) -> str:
    if entry.where and context.says("where"):
        return say("agenda.at_place", title=entry.title, where=entry.where)
    return entry.title


def _in_full(context: Context, entry: Entry) -> str:
    now = context.now.replace(tzinfo=None)
    when = current().phrasing.relative_day(entry.start.date(), now.date())
    if not entry.all_day:
        when = say("stretch.at", time=phrasing.moment(entry.start, now))
    if entry.all_day and entry.end - entry.start > timedelta(1):
        when = say(
            "stretch.days",
            first=phrasing.month_and_day(entry.start),
            last=phrasing.month_and_day(entry.end - timedelta(1)),
        )
    elif entry.end > entry.start and not entry.all_day and context.says("its_end"):
        when = say("agenda.with_end", when=when, time=phrasing.clock_time(entry.end))
    text = phrasing.sentence(say("agenda.found", title=_named(context, entry), when=when))
    return phrasing.joined(text, say("agenda.no_place") if context.says("where") and not entry.where else "")
