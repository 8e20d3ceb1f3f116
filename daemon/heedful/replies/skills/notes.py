"""Notes."""

from heedful.replies import phrasing
from heedful.replies.matching.tokens import words_of
from heedful.replies.skill import Answer, Ask, Context, Skill, Step
from heedful.replies.skills.list_words import RULES, find_items
from heedful.replies.skills.schedule_words import (
    wants_all,
)
from heedful.store.lists import NOTES

skill = Skill(
    "note",
    "take notes",
    keywords=("notes",),
    subject="note",
    rules={
        **RULES,
        "latest": "(last|latest|newest|most recent|previous)",
        "about": "(about|on|saying|that says|regarding|with)",
    },
)


@skill.intent(
    "(make|take|add|create|write|leave|save|start|new|jot|record) [down] [a] [new|quick] (note|memo) [down]"
    " [for me|to (self|myself)] [that|saying|that says|which says|of|about|to say] [{text:note}]",
    "note (to (self|myself)|down|that|this) [that] {text:note}",
    "note {text:note}",
    "(write|jot|note|take) [this|that|something] down [for me] [that] [{text:note}]",
    "(write|jot) {text:note} down",
    "remember (that|this) {text:note}",
    "(add|put|save|write) {text:note} (to|in|into|as) (notes|a note)",
    "add to notes [that] {text:note}",
    "(keep|put|pop) [down] [a] note [down] [that|saying|of] {text:note}",
    asks={"note": "What should the note say?"},
)
def add(context: Context, note: str) -> Answer:
    """Save a note."""
    return Step("note.add", "save the note", NOTES, {"texts": [note]})


@skill.intent("remember {text:note}", in_context=True)
def add_fact(context: Context, note: str) -> Answer:
    words = words_of(note)
    states = words[0] in ("my", "our", "the", "i", "we") and not {"is", "are", "am"}.isdisjoint(words)
    return add(context, note) if context.addressed and states else None


@skill.intent(
    "(<read>|what|which|any|how many|do i have|what is in) [all] [<latest>] (notes|note|memos)"
    " [say|saved|are there|did i (make|take|leave)] [<about> {text:about}]",
    "what (was|does|did) [<latest>] note [say]",
    "what (did i|have i) (note|noted|write|written|ask you to remember) [down]",
    "[my] notes",
    manner="question",
    gists=[
        "(what|which|read|tell|show|hear|see|check|any|have i|did i) (notes|my note)",
        "[my] notes",
    ],
)
def read(context: Context, about: str = "") -> Answer:
    notes = context.store.lists.items(NOTES)
    notes = find_items(notes, about) if about else notes
    if not notes:
        return "You have no note like that." if about else "You have no notes."
    if {"last", "latest", "newest", "recent"} & set(context.text.casefold().split()):
        return phrasing.sentence(f"your last note says: {notes[-1].text}")
    return phrasing.joined(
        f"You have {phrasing.count(len(notes), 'note')}.", *(phrasing.sentence(note.text) for note in notes)
    )


@skill.intent(
    "<delete> [all|every] notes",
    "<delete> (all|every) note",
    manner="careful",
)
def delete_all(context: Context) -> Answer:
    notes = context.store.lists.items(NOTES)
    if not notes:
        return "You have no notes."
    what = f"your {phrasing.count(len(notes), 'note')}"
    arguments = {"ids": [note.id for note in notes], "say": f"I moved {what} to the bin."}
    return Step(
        "note.delete", f"delete {what}", NOTES, arguments, f"Delete {what}?", "Your notes are still there."
    )


@skill.intent(
    "(<delete>|forget) note [<about> {text:which}]",
    "(<delete>|forget) the {text:which} note",
    "<delete> (my|that) {text:which} note",
    "<delete> {name:which} note",
    "i (do not|no longer) need (the {text:which} note|note <about> {text:which}) [any more]",
    manner="careful",
)
def delete(context: Context, which: str = "") -> Answer:
    notes = context.store.lists.items(NOTES)
    if wants_all(which):
        return delete_all(context)
    found = find_items(notes, "last" if "recent" in which else which) if which else notes
    if not found:
        return "You have no note like that." if notes else "You have no notes."
    if len(found) > 1:
        return Ask("Which note? Say a word from it, or the last one.", "which")
    arguments = {
        "ids": [found[0].id],
        "say": phrasing.sentence(f"I moved this note to the bin: {found[0].text}"),
    }
    return Step("note.delete", "delete that note", NOTES, arguments)
