"""The steps that timers, alarms and reminders share: setting, moving, cancelling and undoing."""

from collections.abc import Sequence
from dataclasses import asdict, replace

from heedful.replies import phrasing
from heedful.replies.matching.durations import DAY_S
from heedful.replies.matching.when import Lean, When
from heedful.replies.skill import ActionFailed, Answer, Ask, Context, Result, Skill, Step
from heedful.replies.skills import last_ring
from heedful.replies.skills.schedule_words import ask_which, clock_warning, full_title, title, when_due
from heedful.store.schedule import MAX_SCHEDULED, Appointment, Countdown, Kind, Scheduled

MAX_COUNTDOWN_S = 30 * DAY_S

skill = Skill("scheduling")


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


def undoable(say: str, before: Sequence[Scheduled], undone: str, added: int | None = None) -> Result:
    """A result whose undo puts back `before` and removes `added`."""
    arguments = {"before": [asdict(entry) for entry in before], "added": added, "say": undone}
    return Result(say, Step("undo.schedule", "undo that", arguments=arguments))


def add(context: Context, entry: Scheduled, say: str) -> Result:
    if len(context.store.schedule.all()) >= MAX_SCHEDULED:
        raise ActionFailed(
            f"I can keep only {MAX_SCHEDULED} timers, alarms and reminders. Cancel some first."
        )
    last_ring.note_something_set(context)
    return undoable(say, [], f"I removed the {title(entry)}.", added=context.store.schedule.put(entry))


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
        return undoable(say, [before], f"It's back at {when_due(context, before)}.")
    if any(replace(other, id=None) == entry for other in context.store.schedule.all()):
        return undoable(f"You already have that {entry.kind}, for {at}.", [], "I left it as it was.")
    return add(context, entry, say)


@skill.action("timer.cancel", "alarm.cancel", "reminder.cancel")
def _cancel(context: Context, step: Step) -> Result:
    entries = [entry for entry in context.store.schedule.all() if entry.id in step.arguments["ids"]]
    if not entries:
        raise ActionFailed(f"Your {step.target} had already gone.")
    with context.store.database.transaction():
        for entry in entries:
            context.store.schedule.remove(entry.id)
    return undoable(f"I cancelled your {step.target}.", entries, f"I put back your {step.target}.")


@skill.action("undo.schedule")
def _undo(context: Context, step: Step) -> str:
    with context.store.database.transaction():
        context.store.schedule.remove(step.arguments["added"])
        for fields in step.arguments["before"]:
            context.store.schedule.put(Scheduled.from_json(fields))
    return str(step.arguments["say"])
