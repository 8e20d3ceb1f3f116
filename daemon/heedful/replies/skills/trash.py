"""The bin, where deleted lists, items and notes wait until it is emptied."""

from heedful.languages import say
from heedful.replies import phrasing
from heedful.replies.skill import ActionFailed, Answer, Context, Plan, Result, Skill, Step
from heedful.replies.skills.list_words import called, find_items, list_name
from heedful.store.lists import NOTES, Binned, Item

skill = Skill.from_language("bin")


@skill.intent(manner="question")
def read(context: Context) -> Answer:
    contents = [_named(binned) for binned in context.store.lists.bin()]
    return say("bin.contents", things=phrasing.listing(contents)) if contents else say("bin.is_empty")


@skill.intent()
def restore(context: Context, name: str = "", item: str = "") -> Answer:
    found = context.store.lists.bin()
    if not found:
        return say("bin.is_empty")
    if name or context.says("notes"):
        found = [binned for binned in found if binned.name == (list_name(context, name) if name else NOTES)]
    elif item and not context.says("whole_list", item):
        found = [b for b in found if find_items([Item(0, text) for text in b.items], item)]
    if not found:
        return say("bin.lacks")
    chosen = found if context.says("everything") else [next((b for b in found if b.whole and name), found[0])]
    return Plan(
        tuple(
            Step("bin.restore", say("bin.restore", what=_named(b)), b.name, {"batch": b.batch})
            for b in chosen
        )
    )


@skill.intent(in_context=True)
def restore_item(context: Context, item: str, name: str = "") -> Answer:
    answer = restore(context, item=item)
    return answer if isinstance(answer, Plan) else None


@skill.intent(manner="careful")
def empty(context: Context) -> Answer:
    contents = context.store.lists.bin()
    if not contents:
        return say("bin.already_empty")
    size = sum(len(binned.items) or 1 for binned in contents)
    return Step(
        "bin.empty",
        say("bin.empty"),
        "bin",
        {"up_to": contents[0].batch},  # what is binned after the question is not covered by the answer
        say("bin.empty_question", count=size),
        say("bin.still_there"),
    )


@skill.action("list.remove", "note.delete", "list.delete", "undo.restore")
def _bin(context: Context, step: Step) -> Result:
    lists = context.store.lists
    if "ids" in step.arguments:
        batch, text = lists.bin_items(step.arguments["ids"]), step.arguments["say"]
    elif step.target in lists.names():
        batch, text = lists.bin_list(step.target), say("bin.list_binned", list=called(step.target))
    else:
        raise ActionFailed(say("schedule.gone", what=called(step.target)))
    if step.action == "undo.restore":
        return Result(text)
    return Result(text, Step("undo.delete", say("talk.undo"), step.target, {"batch": batch}))


@skill.action("bin.restore", "undo.delete")
def _restore(context: Context, step: Step) -> Result:
    lists = context.store.lists
    binned = next((binned for binned in lists.bin() if binned.batch == step.arguments["batch"]), None)
    if binned is None:
        return Result(say("bin.gone"))
    is_new = binned.name not in lists.names()
    ids = lists.restore(binned)
    if not (ids or is_new):
        return Result(say("bin.there_already", list=called(binned.name)))
    arguments = {} if is_new else {"ids": ids, "say": say("bin.back_in")}
    return Result(
        say("bin.restored", what=_named(binned)),
        Step("undo.restore", say("talk.undo"), binned.name, arguments)
        if step.action == "bin.restore"
        else None,
    )


@skill.action("bin.empty")
def _empty(context: Context, step: Step) -> str:
    context.store.lists.empty_bin(step.arguments["up_to"])
    context.store.database.scrub()
    return say("bin.emptied")


def _named(binned: Binned) -> str:
    if binned.whole:
        return say("bin.whole_list", list=called(binned.name))
    if binned.name == NOTES:
        return say("note.several", count=len(binned.items))
    return say("bin.items_from", items=phrasing.listing(binned.items), list=called(binned.name))
