"""The bin, where deleted lists, items and notes wait until it is emptied."""

from heedful.replies import phrasing
from heedful.replies.matching.tokens import words_of
from heedful.replies.skill import ActionFailed, Answer, Context, Plan, Result, Skill, Step
from heedful.replies.skills.list_words import RULES, called, find_items, list_name
from heedful.store.lists import NOTES, Binned, Item

skill = Skill(
    "bin",
    subject="bin",
    rules={
        **RULES,
        "bin": "([recycle|recycling|rubbish|waste] bin|trash [can|bin]|deleted (items|things|lists|stuff)"
        "|garbage [can])",
        "restore": "(restore|recover|undelete|un delete|retrieve|bring back|get back|put back)",
    },
)


@skill.intent(
    "(<read>|what is|what are|is there|what do i have) [anything|everything|what is] [in] <bin>",
    "is <bin> empty",
    "what (have|did) i (delete|deleted)",
    "what (has|have|got|was|is) [been] deleted",
    manner="question",
    gists=["(what|anything|tell|read|show|check) in <bin>"],
)
def read(context: Context) -> Answer:
    contents = [_named(binned) for binned in context.store.lists.bin()]
    return f"The bin has {phrasing.listing(contents)}." if contents else "The bin is empty."


@skill.intent(
    "<restore> [last] [deleted] (<list>|notes|note) [i deleted] [(from|out of) <bin>]",
    "(bring|get|put|have|want) <list> back [(from|out of) <bin>]",
    "(get|take|pull|<restore>) (<list>|{text:item}) [back] (from|out of) <bin>",
    "(restore|undelete|recover) [(from|out of)] [<bin>|what i deleted|last (thing|item) [i deleted]]",
    gists=["((restore|restored|recover|recovered|undelete|retrieve|back);[deleted] [{name}] list)"],
)
def restore(context: Context, name: str = "", item: str = "") -> Answer:
    found, words = context.store.lists.bin(), set(words_of(context.text))
    if not found:
        return "The bin is empty."
    if name or words & {"note", "notes"}:
        found = [binned for binned in found if binned.name == (list_name(context, name) if name else NOTES)]
    elif item and item.casefold() not in ("everything", "all"):
        found = [b for b in found if find_items([Item(0, text) for text in b.items], item)]
    if not found:
        return "That's not in the bin."
    chosen = (
        found if words & {"everything", "all"} else [next((b for b in found if b.whole and name), found[0])]
    )
    return Plan(
        tuple(Step("bin.restore", f"restore {_named(b)}", b.name, {"batch": b.batch}) for b in chosen)
    )


@skill.intent(
    "(restore|undelete|recover|put back) {text:item}", "put {text:item} back [on <list>]", in_context=True
)
def restore_item(context: Context, item: str, name: str = "") -> Answer:
    answer = restore(context, item=item)
    return answer if isinstance(answer, Plan) else None


@skill.intent(
    "[permanently] (empty|clear|purge|wipe|clean|erase|delete) [out]"
    " [(everything|all [items]) (in|from|out of)] <bin> [out] [for good|permanently]",
    "[permanently] (remove|delete|get rid of) (everything|what [ever] [is]|all) (in|from) <bin>",
    manner="careful",
)
def empty(context: Context) -> Answer:
    contents = context.store.lists.bin()
    if not contents:
        return "The bin is already empty."
    size = phrasing.count(sum(len(binned.items) or 1 for binned in contents), "item")
    # What is binned after the question has been put is not covered by the answer.
    arguments = {"up_to": contents[0].batch}
    question = f"That would erase {size} for good. Empty the bin?"
    return Step("bin.empty", "empty the bin", "bin", arguments, question, "Everything is still in the bin.")


@skill.action("list.remove", "note.delete", "list.delete", "undo.restore")
def _bin(context: Context, step: Step) -> Result:
    lists = context.store.lists
    if "ids" in step.arguments:
        batch, say = lists.bin_items(step.arguments["ids"]), step.arguments["say"]
    elif step.target in lists.names():
        batch, say = lists.bin_list(step.target), f"I moved your {called(step.target)} to the bin."
    else:
        raise ActionFailed(f"Your {called(step.target)} had already gone.")
    if step.action == "undo.restore":
        return Result(say)
    return Result(say, Step("undo.delete", "undo that", step.target, {"batch": batch}))


@skill.action("bin.restore", "undo.delete")
def _restore(context: Context, step: Step) -> Result:
    lists = context.store.lists
    binned = next((binned for binned in lists.bin() if binned.batch == step.arguments["batch"]), None)
    if binned is None:
        return Result("That's no longer in the bin.")
    is_new = binned.name not in lists.names()
    ids, say = lists.restore(binned), f"I brought back {_named(binned)}."
    if not (ids or is_new):
        return Result(f"Your {called(binned.name)} has that already.")
    arguments = {} if is_new else {"ids": ids, "say": "It's back in the bin."}
    return Result(
        say,
        Step("undo.restore", "undo that", binned.name, arguments) if step.action == "bin.restore" else None,
    )


@skill.action("bin.empty")
def _empty(context: Context, step: Step) -> str:
    context.store.lists.empty_bin(step.arguments["up_to"])
    context.store.database.scrub()
    return "I emptied the bin."


def _named(binned: Binned) -> str:
    if binned.whole:
        return f"the {called(binned.name)}"
    if binned.name == NOTES:
        return phrasing.count(len(binned.items), "note")
    return f"{phrasing.listing(binned.items)} from the {called(binned.name)}"
