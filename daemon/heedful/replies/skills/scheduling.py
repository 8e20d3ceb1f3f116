"""The steps that timers, alarms and reminders share: setting, moving, skipping, cancelling and undoing."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, replace
from datetime import date, datetime, timedelta

from heedful import languages
from heedful.languages import current, say
from heedful.languages.repeats import following, occurrences_on
from heedful.languages.values import DAY_S, Duration
from heedful.languages.when import Lean, When
from heedful.replies import phrasing
from heedful.replies.skill import ActionFailed, Answer, Ask, Context, Plan, Result, Skill, Step
from heedful.replies.skills import last_ring
from heedful.replies.skills.schedule_words import (
    ask_which,
    clock_warning,
    full_title,
    one_day_of,
    title,
    when_due,
)
from heedful.store.schedule import MAX_SCHEDULED, Appointment, Countdown, Kind, Scheduled

MAX_COUNTDOWN_S = 30 * DAY_S

skill = Skill("scheduling")


def all_or_none(answers: Iterable[Answer]) -> Answer:
    """One plan of these steps; or the first answer that is no step, so that half is never done."""
    found = list(answers)
    steps = tuple(answer for answer in found if isinstance(answer, Step))
    if len(steps) < len(found):
        return next(answer for answer in found if not isinstance(answer, Step))
    return steps[0] if len(steps) == 1 else Plan(steps)


def in_doubt(answer: Answer, doubt: bool) -> Answer:
    """With `doubt`, its steps wait for a yes."""
    if doubt and isinstance(answer, Step | Plan):
        return Plan((answer,) if isinstance(answer, Step) else answer.steps, unsure=True)
    return answer


def cancel_step(context: Context, entries: Sequence[Scheduled], ask: bool) -> Step:
    kind, count = entries[0].kind, len(entries)
    what = full_title(context, entries[0]) if count == 1 else say(f"{kind}.several", count=count)
    return Step(
        f"{kind}.cancel",
        say("schedule.cancel", what=what),
        what,
        {"ids": [entry.id for entry in entries]},
        question=say("schedule.cancel_question", what=what) if ask else "",
        unchanged=say(f"{kind}.still_set", count=count),
    )


def skip_step(context: Context, entry: Scheduled, day: date, ask: bool) -> Step:
    """Leaves one day out of a series."""
    assert isinstance(entry.timing, Appointment)
    moment = phrasing.moment(occurrences_on(entry.timing, day)[0], context.now)
    what = say("schedule.one_time", title=title(entry), time=moment)
    return Step(
        f"{entry.kind}.skip",
        say("schedule.skip", what=what),
        what,
        {"id": entry.id, "local": entry.timing.local, "day": day.isoformat()},
        say("schedule.skip_question", what=what) if ask else "",
        say(f"{entry.kind}.still_set", count=1),
    )


def cancel_or_skip(context: Context, chosen: Sequence[Scheduled], when: When | None, ask: bool) -> Answer:
    """With a day named, a series loses only that day."""
    days = [one_day_of(context, entry, when) for entry in chosen]
    whole = [entry for entry, day in zip(chosen, days, strict=True) if not day]
    skips = [skip_step(context, entry, day, ask) for entry, day in zip(chosen, days, strict=True) if day]
    return all_or_none([*([cancel_step(context, whole, ask)] if whole else []), *skips])


def set_step(
    context: Context, action: str, kind: Kind, label: str, when: When, lean: Lean, replaces: int | None = None
) -> Answer:
    """For an alarm or a reminder, at one time or several."""
    if when.also:
        return all_or_none(set_step(context, action, kind, label, each, lean) for each in when.each())
    timing = _timing(context, when, lean)
    if not isinstance(timing, Countdown | Appointment):
        return timing
    entry = Scheduled(kind, label, timing, replaces)
    summary = say("schedule.set", title=title(entry), time=when_due(context, entry))
    return Step(action, summary, title(entry), asdict(entry))


def _timing(context: Context, when: When, lean: Lean) -> Countdown | Appointment | Ask | str:
    today = context.now.date()
    if when.after_s is not None:
        if not 1 <= when.after_s <= MAX_COUNTDOWN_S:
            return say("schedule.too_far")
        return Countdown.start(context.clock, when.after_s)
    if when.swappable and not when.days(today):  # the weekday tells which is the month
        when = replace(when, month=when.day, day=when.month)
    days = when.days(today)
    if when.swappable and days and (other := replace(when, month=when.day, day=when.month).days(today)):
        options = tuple(
            say("schedule.date_in_year", date=phrasing.month_and_day(day), year=day.year)
            if when.year
            else phrasing.month_and_day(day)
            for day in (days[0], other[0])
        )
        return Ask(phrasing.which(options), "when", options)
    if not days and when.weekday is not None and (dated := replace(when, weekday=None).days(today)):
        text = say(
            "schedule.other_weekday",
            date=phrasing.month_and_day(dated[0]),
            weekday=phrasing.weekday(dated[0]),
        )
        return Ask(text, "when")
    if not days:
        return say("schedule.no_such_date")
    if (
        when.hour is None
        and not when.window
        and (when.every != "minute" or replace(when, weekdays=None).names_day)
    ):
        if when.repeats or not when.names_day or days[0] <= today + timedelta(1):
            return Ask(say("schedule.ask_time"), "when")
        day = current().phrasing.relative_day(days[0], today)
        return Ask(say("schedule.ask_time_on", day=day), "when")
    if (timing := when.appointment(context.now, lean)) is None:
        return say("schedule.passed")
    if not context.clock.synchronised():
        asked = {"when": when.said(), "lean": lean, "boot_id": context.clock.boot_id()}
        return replace(timing, provisional={**asked, "monotonic": context.clock.monotonic()})
    return timing


def move_step(
    context: Context, chosen: Sequence[Scheduled], new: When | None, lean: Lean, old: When | None = None
) -> Answer:
    """`old` is how it was named. If that or `new` names one day of a series, the other days stay."""
    if len(chosen) > 1:
        return ask_which(context, chosen)
    if new is None:
        return Ask(say("schedule.ask_new_time"), "new")
    entry = chosen[0]
    action, when = f"{entry.kind}.move", _as_said(context, entry)
    day = one_day_of(context, entry, old) or one_day_of(context, entry, new)
    if not day and when.repeats and new.names_day and not new.repeats:
        day = entry.due(context.clock).date()
    if not day or new.repeats:
        when = replace(when, days_ahead=None) if new.night and not when.repeats else when  # "to midnight"
        return set_step(context, action, entry.kind, entry.label, when.amended(new), lean, entry.id)
    once = When(
        hour=when.hour, minute=when.minute, period=when.period, year=day.year, month=day.month, day=day.day
    )
    moved = set_step(context, action, entry.kind, entry.label, once.amended(new), lean)
    if not isinstance(moved, Step):
        return moved
    skip = skip_step(context, entry, day, ask=False)
    return Plan((moved, replace(skip, arguments={**skip.arguments, "moved": True})))


def shift_step(
    context: Context, chosen: Sequence[Scheduled], by: Duration, way: str, old: When | None
) -> Answer:
    if len(chosen) > 1:
        return ask_which(context, chosen)
    entry, seconds = chosen[0], min(by.seconds, MAX_COUNTDOWN_S) * (-1 if way == "earlier" else 1)
    before = entry.due(context.clock)
    due, repeats = before + timedelta(seconds=seconds), _as_said(context, entry).repeats
    if isinstance(entry.timing, Countdown):
        new = When(after_s=entry.timing.left_s(context.clock) + seconds)
    elif repeats and due.date() != before.date():
        return say("schedule.other_day")
    else:
        new = When(hour=due.hour, minute=due.minute, full_hour=True)
        new = new if repeats else replace(new, year=due.year, month=due.month, day=due.day)
    return move_step(context, chosen, new, "soonest", old)


def _as_said(context: Context, entry: Scheduled) -> When:
    due, timing = entry.due(context.clock), entry.timing
    when = When(hour=due.hour % 12 or 12, minute=due.minute, period="am" if due.hour < 12 else "pm")
    ahead = (due.date() - context.now.date()).days or None
    if not isinstance(timing, Appointment) or not timing.repeats:
        return replace(when, days_ahead=ahead)
    when = replace(when, weekdays=timing.weekdays or None, nth=timing.nth, gap=timing.gap)
    if timing.until:
        end = datetime.fromisoformat(timing.until)
        when = replace(when, until={"year": end.year, "month": end.month, "day": end.day})
    if timing.step_minutes:
        return replace(when, every="minute", gap=timing.step_minutes, days_ahead=ahead)
    if timing.month_day or timing.nth:
        return replace(when, every="month", day=timing.month_day, month=due.month if timing.gap > 1 else None)
    return replace(when, every="week", days_ahead=ahead if timing.gap > 1 else None)


def undoable(say: str, before: Sequence[Scheduled], undone: str, added: int | None = None) -> Result:
    """A result whose undo puts back `before` and removes `added`."""
    arguments = {"before": [asdict(entry) for entry in before], "added": added, "say": undone}
    return Result(say, Step("undo.schedule", languages.say("talk.undo"), arguments=arguments))


def add(context: Context, entry: Scheduled, say: str) -> Result:
    if len(context.store.schedule.all()) >= MAX_SCHEDULED:
        raise ActionFailed(languages.say("schedule.full", count=MAX_SCHEDULED))
    last_ring.note_something_set(context)
    undone = languages.say("schedule.removed", title=title(entry))
    return undoable(say, [], undone, added=context.store.schedule.put(entry))


@skill.action("alarm.set", "alarm.move", "reminder.set", "reminder.move")
def _set(context: Context, step: Step) -> Result:
    entry = Scheduled.from_json(step.arguments)
    before = context.store.schedule.get(entry.id) if entry.id else None
    if isinstance(entry.timing, Countdown):
        entry = replace(entry, timing=Countdown.start(context.clock, entry.timing.length_s))
    elif entry.timing.left_s(context.clock) <= 0 and not entry.timing.repeats:
        raise ActionFailed(say("schedule.passed"))
    elif before and isinstance(before.timing, Appointment) and entry.timing.repeats:
        entry = replace(entry, timing=_without(entry.timing, before.timing.skipped) or entry.timing)
    at, warning = when_due(context, entry), clock_warning(context)
    if entry.kind == "alarm":
        text = phrasing.joined(phrasing.sentence(say("alarm.set", title=title(entry), time=at)), warning)
    elif isinstance(entry.timing, Countdown):
        text = say("reminder.set_in", label=entry.label, length=phrasing.length(entry.timing.length_s))
    else:
        text = phrasing.joined(say("reminder.set", label=entry.label, time=at), warning)
    if before:
        context.store.schedule.put(entry)
        return undoable(text, [before], say("schedule.moved_back", time=when_due(context, before)))
    if any(replace(other, id=None) == entry for other in context.store.schedule.all()):
        return undoable(say(f"{entry.kind}.twice", time=at), [], say("schedule.left_alone"))
    return add(context, entry, text)


def _without(timing: Appointment, days: Iterable[str]) -> Appointment | None:
    """None if that leaves nothing of it."""
    due = datetime.fromisoformat(timing.local)
    timing = replace(timing, skipped=tuple(sorted({*timing.skipped, *days})))
    first = following(timing, due - timedelta(seconds=1))
    return replace(timing, local=first.isoformat()) if first else None


@skill.action("alarm.skip", "reminder.skip")
def _skip(context: Context, step: Step) -> Result:
    entry = context.store.schedule.get(step.arguments["id"])
    if not (
        entry and isinstance(entry.timing, Appointment) and entry.timing.local == step.arguments["local"]
    ):
        raise ActionFailed(say("schedule.gone", what=step.target))
    if timing := _without(entry.timing, [step.arguments.get("day") or entry.timing.local[:10]]):
        context.store.schedule.put(replace(entry, timing=timing))
        text = say(
            "schedule.next_ring", time=phrasing.moment(datetime.fromisoformat(timing.local), context.now)
        )
    else:
        context.store.schedule.remove(entry.id)
        text = say("schedule.cancelled", what=step.target)
    if step.arguments.get("moved"):
        text = say("schedule.other_days_stay")
    elif timing and timing.local == entry.timing.local:
        text = say("schedule.will_skip", what=step.target)
    return undoable(text, [entry], say("schedule.set_again", what=step.target))


@skill.action("timer.cancel", "alarm.cancel", "reminder.cancel")
def _cancel(context: Context, step: Step) -> Result:
    entries = [entry for entry in context.store.schedule.all() if entry.id in step.arguments["ids"]]
    if not entries:
        raise ActionFailed(say("schedule.gone", what=step.target))
    with context.store.database.transaction():
        for entry in entries:
            context.store.schedule.remove(entry.id)
    undone = say("schedule.put_back", what=step.target)
    return undoable(say("schedule.cancelled", what=step.target), entries, undone)


@skill.action("undo.schedule")
def _undo(context: Context, step: Step) -> str:
    with context.store.database.transaction():
        context.store.schedule.remove(step.arguments["added"])
        for fields in step.arguments["before"]:
            context.store.schedule.put(Scheduled.from_json(fields))
    return str(step.arguments["say"])
