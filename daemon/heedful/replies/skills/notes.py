"""Notes."""

from heedful.languages import say
from heedful.replies import phrasing
from heedful.replies.skill import Answer, Ask, Context, Skill, Step
from heedful.replies.skills.list_words import find_items, stems
from heedful.replies.skills.schedule_words import wants_all
from heedful.store.lists import NOTES

skill = Skill.from_language("note")


@skill.intent(needs=["note"])
def add(context: Context, note: str) -> Answer:
    """Save a note."""
    return Step("note.add", say("note.add"), NOTES, {"texts": [note]})


@skill.intent(in_context=True)
def add_fact(context: Context, note: str) -> Answer:
    return add(context, note) if context.addressed and context.says("statement", note) else None


@skill.intent(manner="question")
def read(context: Context, about: str = "") -> Answer:
    notes = context.store.lists.items(NOTES)
    notes = find_items(notes, about) if about else notes
    if not notes:
        return _none(bool(about))
    if context.says("last"):
        return phrasing.sentence(say("note.last", note=notes[-1].text))
    lead = say("note.count", count=len(notes))
    return phrasing.joined(lead, *(phrasing.sentence(note.text) for note in notes))


@skill.intent(manner="careful")
def delete_all(context: Context) -> Answer:
    notes = context.store.lists.items(NOTES)
    if not notes:
        return _none(False)
    what = say("note.several", count=len(notes))
    return Step(
        "note.delete",
        say("note.delete_all", notes=what),
        NOTES,
        {"ids": [note.id for note in notes], "say": say("note.binned_all", notes=what)},
        say("note.delete_question", notes=what),
        say("note.still_there"),
    )


@skill.intent(manner="careful")
def delete(context: Context, which: str = "") -> Answer:
    notes = context.store.lists.items(NOTES)
    if wants_all(which):
        return delete_all(context)
    found = find_items(notes, which) if which else notes
    if not found:
        return _none(bool(notes))
    if len(found) > 1:
        return Ask(say("note.ask_which"), "which")
    text = phrasing.sentence(say("note.binned", note=found[0].text))
    return Step("note.delete", say("note.delete"), NOTES, {"ids": [found[0].id], "say": text})


@skill.intent(manner="question", in_context=True)
def find(context: Context, about: str) -> Answer:
    wanted = stems(about)
    found = [note for note in context.store.lists.items(NOTES) if wanted and wanted <= stems(note.text)]
    return phrasing.sentence(say("note.found", note=found[-1].text)) if found and context.addressed else None


def _none(like_that: bool) -> str:
    return say("note.none_like_that") if like_that else say("note.none")
