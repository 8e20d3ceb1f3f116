"""Talk about the conversation itself: go on, say that again, undo that, what can you do."""

from collections.abc import Sequence

from heedful.languages import say
from heedful.replies import phrasing
from heedful.replies.place import last_said
from heedful.replies.skill import Answer, Context, Plan, Skill
from heedful.store.journal import StoredStep
from heedful.store.language import is_in_use

_UNDOABLE_S = 3600.0

skill = Skill.from_language("talk")


@skill.intent(manner="question")
def go_on(context: Context) -> Answer:
    return Plan(say=say("talk.that_was_all"), move="go_on")


@skill.intent(manner="question")
def repeat(context: Context) -> Answer:
    if any(stored.state == "asked" for stored in context.store.journal.cursors()):
        return ""  # the question is put again after any reply
    said = last_said(context.recent)
    return Plan(say=said.text, ask=said.ask) if said else say("talk.nothing_said")


@skill.intent(manner="careful")
def undo(context: Context) -> Answer:
    steps = [stored for stored in context.store.journal.latest() if stored.age_s(context.clock) < _UNDOABLE_S]
    done = [stored for stored in steps if stored.state == "done" and not stored.step.is_undo]
    if not done:
        return say("talk.nothing_to_undo")
    if not is_in_use(done[0].language):  # most likely it was somebody else's
        return say("talk.undo_elsewhere")
    return undoing(done)


def undoing(done: Sequence[StoredStep]) -> Plan:
    undos = tuple(stored.undo for stored in reversed(done) if stored.undo)
    lasting = [stored.step.summary for stored in done if not (stored.undo or stored.step.is_undo)]
    return Plan(undos, say("talk.cannot_undo", steps=phrasing.steps(lasting, "or")) if lasting else "")


@skill.intent(manner="question")
def pending(context: Context) -> Answer:
    again = context.says("again") and not context.store.journal.questions()
    return repeat(context) if again else Plan(move="take_up")


@skill.intent(manner="question")
def abilities(context: Context) -> Answer:
    summaries = [skill.summary for skill in context.skills if skill.summary]
    own = [command.name for command in context.settings.commands if command.name and "{" not in command.name]
    return say("talk.abilities", things=phrasing.listing([*summaries, *own]))


@skill.intent(manner="question")
def name(context: Context) -> Answer:
    return say("talk.name", word=context.settings.wake.word.replace("_", " ").title())


@skill.intent(in_context=True)
def thanks(context: Context) -> Answer:
    return say("talk.welcome")


@skill.intent(in_context=True)
def dismiss(context: Context) -> Answer:
    return say("talk.okay") if context.addressed else None


@skill.intent(in_context=True)
def stray_yes(context: Context) -> Answer:
    states = {stored.state for stored in context.store.journal.questions()}
    if "asked" in states or not context.addressed:
        return None
    return Plan(move="take_up") if states else say("talk.nothing_asked")


@skill.intent(in_context=True)
def greet(context: Context) -> Answer:
    return say("talk.hello") if context.addressed else None
