"""Reminders."""

from dataclasses import replace
from datetime import timedelta

from heedful.languages import current, say, words_of
from heedful.languages.values import Duration
from heedful.languages.when import When
from heedful.replies import phrasing
from heedful.replies.skill import Answer, Ask, Context, Skill
from heedful.replies.skills import last_ring, scheduling
from heedful.replies.skills.schedule_words import ask_which, coming, select, wants_all, when_due
from heedful.replies.skills.stretches import day_name

skill = Skill.from_language("reminder")


@skill.intent(needs=["what", "when"])
def set_reminder(context: Context, what: str, when: When, **rest: str) -> Answer:
    """Remind the user of `what` at a time, once or repeating."""
    # A number just after the time may be the rest of it.
    openings = (words_of(part)[:1] for part in (what, *rest.values()))
    cut_short = any(first and current().clauses.ends_in_number(first) for first in openings)
    what = phrasing.joined(what, rest.get("more", ""))  # the time stood in the middle of it
    if context.says("alarm_alone", what):  # "a reminder alarm for three"
        return scheduling.set_step(context, "alarm.set", "alarm", "", when, "waking")
    if context.says("a_repeat", what):
        return say("reminder.unread_repeat")
    label = current().dictation.reminder_label(what, context.text)
    whens = [each.with_usual_hour().with_hour_of(context.now) for each in when.each()]
    answer = scheduling.all_or_none(
        scheduling.set_step(context, "reminder.set", "reminder", label, each, "soonest") for each in whens
    )
    return scheduling.in_doubt(answer, cut_short or _hides_a_time(context, what, when))


def _hides_a_time(context: Context, what: str, when: When) -> bool:
    """In "at three about the dentist at four", the second time is the dentist's. Any other may be meant
    for the reminder."""
    language = current()
    if when.after_s is None and not when.names_day and context.says("a_day", what):
        return True  # "about Tuesday's meeting at ten"
    if not (times := language.dictation.times_in(what)):
        return False
    others = [other for _, other, _ in language.slot_types["when"].read(times[0].split(), 0)]
    is_its_own = any(not other.repeats and not when.is_completed_by(other) for other in others)
    return not (is_its_own and _ends_with(context.text, words_of(what)))


def _ends_with(text: str, words: list[str]) -> bool:
    said, leeway = words_of(text), current().leeway
    while said and said[-len(words) :] != words and leeway.role(said, len(said) - 1, False) == "courtesy":
        said.pop()
    return said[-len(words) :] == words


@skill.intent()
def set_before(
    context: Context, lead: Duration, event: str, when: When | None = None, what: str = ""
) -> Answer:
    if when is None or when.hour is None:
        name = current().dictation.plain_choice(event)
        reminders, alarms = coming(context, "reminder"), coming(context, "alarm")
        found = select(context, reminders + alarms, name, when=when)
        found = found or (select(context, alarms, when=when) if context.says("alarm_alone", event) else [])
        if len(found) != 1:
            return Ask(say("reminder.ask_event_time"), "when")
        due, event = found[0].due(context.clock), found[0].label or event
        when = When(
            year=due.year, month=due.month, day=due.day, hour=due.hour, minute=due.minute, full_hour=True
        )
    label = current().dictation.reminder_label(
        what or event, context.text if what else say("reminder.about", event=event)
    )
    when = replace(when, shift_s=-lead.seconds)
    answer = scheduling.set_step(context, "reminder.set", "reminder", label, when, "soonest")
    return scheduling.in_doubt(answer, bool(current().dictation.times_in(label)))


@skill.intent(manner="question")
def list_reminders(context: Context, when: When | None = None, name: str = "", which: str = "") -> Answer:
    chosen = select(context, coming(context, "reminder"), name, when=when, which=which)
    if not chosen and when and when == When(days_ahead=when.days_ahead or 0) and not (name or which):
        day = context.now.date() + timedelta(when.days_ahead or 0)
        return say("reminder.none_on", day=day_name(day, context.now))
    if not chosen:
        return _none(bool(when or name or which))
    lines = (say("reminder.line", time=when_due(context, entry), label=entry.label) for entry in chosen)
    lead = say("reminder.count", count=len(chosen))
    return phrasing.joined(lead, *map(phrasing.sentence, lines))


@skill.intent(manner="careful")
def cancel(context: Context, when: When | None = None, name: str = "", which: str = "") -> Answer:
    everything = wants_all(which or context.text)
    reminders = coming(context, "reminder")
    chosen = select(context, reminders, name, when=when, which=which)
    repeats = any(getattr(entry.timing, "repeats", False) for entry in chosen)
    for_good = repeats and context.says("for_good")
    if not (everything or when or which or for_good) and last_ring.means_the_ring(context, name):
        return say("talk.okay")
    if not chosen:
        return _none(bool(reminders))
    if len(chosen) > 1 and not everything:
        return ask_which(context, chosen)
    return scheduling.cancel_or_skip(context, chosen, when, ask=len(chosen) > 1 or repeats)


@skill.intent(manner="careful")
def move(
    context: Context, new: When | None = None, when: When | None = None, name: str = "", which: str = ""
) -> Answer:
    chosen = select(context, coming(context, "reminder"), name, when=when, which=which)
    return scheduling.move_step(context, chosen, new, "soonest", when) if chosen else _none(True)


@skill.intent()
def shift(
    context: Context, by: Duration, way: str = "", when: When | None = None, name: str = "", which: str = ""
) -> Answer:
    chosen = select(context, coming(context, "reminder"), name, when=when, which=which)
    return scheduling.shift_step(context, chosen, by, way, when) if chosen else _none(True)


def _none(like_that: bool) -> str:
    return say("reminder.none_like_that") if like_that else say("reminder.none")
