"""Shopping lists and their like."""

from heedful.languages import current, say
from heedful.replies import phrasing
from heedful.replies.skill import ActionFailed, Answer, Ask, Context, Plan, Result, Skill, Step
from heedful.replies.skills.list_words import (
    LAST_LIST,
    SHOPPING,
    STILL_THE_SUBJECT_S,
    are_things,
    called,
    find_all,
    list_name,
    only_holds,
    split_items,
    stems,
)
from heedful.store.lists import MAX_ITEMS, MAX_LISTS, NOTES

skill = Skill.from_language("list")


@skill.intent()
def add(context: Context, items: str = "", name: str = "", **rest: str) -> Answer:
    """Add items to the list with this name, such as shopping."""
    if not items or context.says("no_thing", items):
        return Ask(say("list.ask_items"), "items")
    if context.says("a_wish", items):
        return None  # "I need to know what is on the list"
    more = rest.get("more", "")  # "add milk to the list, and eggs"
    if more and not are_things(more):
        return None
    texts = split_items(items) + (split_items(more) if more else [])
    return Plan(
        (context.add_to_list(list_name(context, name), texts),),
        unsure=any(map(current().dictation.is_doubtful, texts)),
    )


@skill.intent(in_context=True)
def add_more(context: Context, items: str) -> Answer:
    just_added = context.recent.get(LAST_LIST, STILL_THE_SUBJECT_S)
    # Out of the blue, "add milk" is about shopping, but "add a new user" is not.
    plain = context.addressed and context.says("buying_alone")
    return add(context, items) if (just_added or plain) and are_things(items) else None


@skill.intent(in_context=True)
def add_unasked(context: Context, items: str, name: str = "") -> Answer:
    name = list_name(context, name or ("" if context.says("list") else SHOPPING))
    known = name == SHOPPING or name in context.store.lists.names()
    return add(context, items, name) if context.addressed and known and are_things(items) else None


@skill.intent(needs=["name"])
def create(context: Context, name: str) -> Answer:
    name = list_name(context, name)
    if name in context.store.lists.names():
        return say("list.exists", list=called(name))
    return Step("list.create", say("list.create", list=called(name)), name, {"texts": []})


@skill.action("list.add", "list.create", "note.add")
def _add(context: Context, step: Step) -> Result:
    lists, name, texts = context.store.lists, step.target, step.arguments["texts"]
    is_new, present = name not in lists.names(), [item.text.casefold() for item in lists.items(name)]
    fresh = [text for text in texts if text.casefold() not in present]
    if len(present) + len(fresh) > MAX_ITEMS or (is_new and len(lists.names()) >= MAX_LISTS):
        raise ActionFailed(say("list.full", lists=MAX_LISTS, items=MAX_ITEMS))
    ids, title = lists.add(name, fresh), called(name)
    if name == NOTES and fresh:
        text, undone = phrasing.sentence(say("note.added", note=texts[0])), say("note.removed")
    elif name == NOTES:
        text, undone = say("note.twice"), say("note.as_they_were")
    elif texts:
        old = [text for text in texts if text not in fresh]
        text = phrasing.joined(
            say("list.added", items=phrasing.listing(fresh), list=title) if fresh else "",
            say("list.has_already", items=phrasing.listing(old), list=title) if old else "",
        )
        undone = say("list.as_it_was", list=title)
    else:
        text, undone = say("list.created", list=title), say("list.removed", list=title)
    if name != NOTES:
        context.recent.put(LAST_LIST, name)
    return Result(
        text, Step("undo.list_add", say("talk.undo"), name, {"ids": ids, "new": is_new, "say": undone})
    )


@skill.action("undo.list_add")
def _take_back(context: Context, step: Step) -> str:
    context.store.lists.take_back(step.target, step.arguments["ids"], step.arguments["new"])
    return str(step.arguments["say"])


@skill.intent(manner="question")
def read(context: Context, name: str = "") -> Answer:
    """Read out the list with this name."""
    name = list_name(context, SHOPPING if not name and context.text and not context.says("list") else name)
    items = [item.text for item in context.store.lists.items(name)]
    if not items:
        # "A list of dog breeds" is for the LLM.
        general = name not in context.store.lists.names() and context.says("a_list_of")
        return None if general else _nothing_on(context, name)
    text = say("list.contents", list=called(name), count=len(items), items=phrasing.listing(items))
    return Plan(say=text, remember={LAST_LIST: name})


@skill.intent(in_context=True)
def add_after_name(context: Context, name: str, items: str) -> Answer:
    paused = context.text.partition(items)[0].rstrip()[-1:] in (",", ":", "，", "：")
    return add_unasked(context, items, name) if paused else None


@skill.intent(in_context=True)
def read_unasked(context: Context, name: str) -> Answer:
    return (
        read(context, name) if list_name(context, name) in (SHOPPING, *context.store.lists.names()) else None
    )


@skill.intent(manner="question", in_context=True)
def needed(context: Context, item: str) -> Answer:
    return (
        holds(context, item, SHOPPING)
        if SHOPPING in context.store.lists.names() and are_things(item)
        else None
    )


@skill.intent(manner="question")
def holds(context: Context, item: str, name: str = "") -> Answer:
    name = list_name(context, name)
    found = find_all(context.store.lists.items(name), item)[0]
    items = phrasing.listing([entry.text for entry in found])
    if not found:
        return say("list.lacks", list=called(name))
    if all(only_holds(entry, item) for entry in found):
        return say("list.has_the_like", items=items)
    return say("list.has", list=called(name), items=items)


@skill.intent(manner="question")
def names(context: Context) -> Answer:
    found = [name for name in context.store.lists.names() if name != NOTES]
    if not found:
        return say("list.none")
    return say("list.names", count=len(found), names=phrasing.listing([*map(phrasing.list_name, found)]))


@skill.intent(manner="careful")
def remove(context: Context, items: str = "", name: str = "", which: str = "") -> Answer:
    """Remove items from the list with this name."""
    if context.says("whole_list", items):
        return delete(context, name)
    if not items or context.says("no_thing", items):
        return Ask(say("list.ask_removal"), "items")
    lists, named = context.store.lists, bool(name)
    name = list_name(context, name)
    if not named:
        others = (
            other for other in lists.names() if other != NOTES and find_all(lists.items(other), items)[0]
        )
        name = name if find_all(lists.items(name), items)[0] else next(others, name)
    found, missing = find_all(lists.items(name), which or items)
    lacking, title = phrasing.listing(missing, "or"), called(name)
    if not found:
        return say("list.cannot_find_on", items=lacking, list=title)
    if len(found) > len(split_items(which or items)) and not which:
        return Ask(phrasing.which([item.text for item in found]), "which")
    what = phrasing.listing([item.text for item in found])
    text = phrasing.joined(
        say("list.took_off", items=what, list=title),
        say("list.cannot_find", items=lacking) if missing else "",
    )
    summary = say("list.remove", items=what, list=title)
    step = Step("list.remove", summary, name, {"ids": [item.id for item in found], "say": text})
    return (
        Plan((step,), unsure=True) if not which and any(only_holds(item, items) for item in found) else step
    )


@skill.intent(in_context=True, manner="careful")
def remove_unasked(context: Context, items: str, name: str = "") -> Answer:
    lists, wanted = context.store.lists, [stems(part) for part in split_items(items)]
    listed = [stems(item.text) for name in lists.names() if name != NOTES for item in lists.items(name)]
    by_place = context.recent.get(LAST_LIST, STILL_THE_SUBJECT_S) and context.says("item", items)
    meant = by_place or all(each and any(each <= item for item in listed) for each in wanted)
    return remove(context, items, name) if context.addressed and meant else None


@skill.intent(manner="careful")
def move(context: Context, items: str, target: str, name: str = "") -> Answer:
    answer = remove(context, items, name)
    removal = answer.steps[0] if isinstance(answer, Plan) else answer
    if not isinstance(removal, Step) or removal.action != "list.remove":
        return removal if isinstance(removal, str) else None
    if removal.target == list_name(context, target):
        return say("list.there_already", list=called(removal.target))
    moved = [
        item.text for item in context.store.lists.items(removal.target) if item.id in removal.arguments["ids"]
    ]
    return Plan(
        (context.add_to_list(list_name(context, target), moved), removal), unsure=isinstance(answer, Plan)
    )


@skill.intent(in_context=True, manner="careful")
def change(context: Context, items: str, new: str, name: str = "") -> Answer:
    answer = remove_unasked(context, items, name)
    removal = answer.steps[0] if isinstance(answer, Plan) else answer
    if not isinstance(removal, Step) or removal.action != "list.remove":
        return None
    return Plan(
        (removal, context.add_to_list(removal.target, split_items(new))), unsure=isinstance(answer, Plan)
    )


@skill.intent(manner="careful")
def delete(context: Context, name: str = "") -> Answer:
    """Move a whole list to the bin. The user is asked first."""
    name = list_name(context, name)
    if name not in context.store.lists.names():
        return _nothing_on(context, name)
    size, title = len(context.store.lists.items(name)), called(name)
    question = say("list.delete_question", list=title, count=size)
    return Step(
        "list.delete",
        say("list.delete", list=title),
        name,
        question=question if size else "",
        unchanged=say("list.still_there", list=title),
    )


def _nothing_on(context: Context, name: str) -> str:
    if name in context.store.lists.names():
        return say("list.empty", list=called(name))
    return say("list.none_named", list=called(name))
