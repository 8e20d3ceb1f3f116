"""Shopping lists and their like."""

import re

from heedful.replies import phrasing
from heedful.replies.matching.tokens import words_of
from heedful.replies.skill import ActionFailed, Answer, Ask, Context, Plan, Result, Skill, Step
from heedful.replies.skills.list_words import (
    LAST_LIST,
    RULES,
    SHOPPING,
    STILL_THE_SUBJECT_S,
    are_things,
    called,
    find_all,
    find_items,
    list_name,
    split_items,
    stems,
)
from heedful.store.lists import MAX_ITEMS, MAX_LISTS, NOTES

skill = Skill(
    "list",
    "keep lists",
    keywords=("list", "lists"),
    subject="list",
    rules={
        **RULES,
        "add": "(add|put|stick|pop|place|include|append|write [down]|jot [down]|note [down]|throw|chuck"
        "|insert|save|enter)",
        "remove": "(remove|delete|take|cross|tick|check|scratch|strike|knock|erase|drop|get rid of|clear|mark"
        "|get|cut)",
        "things": "(items|things|stuff|entries)",
    },
)


@skill.intent(
    "<add> {text:items} [down] (to|on|onto|in|into) <list> [as well]",
    "<add> (to|on|onto) <list> [{text:items}]",
    "<add> (something|an item|<things>|a few <things>|some <things>) (to|on) <list>",
    "(i|we) (need|want) {text:items} (on|added to|adding to) <list>",
    "[on|to|for] <list> add {text:items}",
    "update <list> with {text:items}",
    "(i|we) (need|forgot|are out of|am out of|have run out of|ran out of) [more] {text:items} [so] <add>"
    " (it|that|them|some) (to|on) <list>",
    "(get {text:items} (on|onto)|(get|have) {text:items} (added to|put on)) <list>",
    "(i|we) (need|have) to buy [some|more] {text:items}",
    "(on|to) <list> <add> {text:items}",
    "{text:items} (needs to|should|can) (go|be added|be put) (on|to) <list>",
    "make sure {text:items} (is|are) on <list>",
    "<list> (needs|is missing|should have) {text:items} [on it|adding|added]",
    "do not forget {text:items} (on|for) <list>",
    "(one more|another [one|thing|item]|something|this is|this one is) for <list> {text:items}",
    "{text:items} (goes|go) on <list>",
)
def add(context: Context, items: str = "", name: str = "") -> Answer:
    """Add items to the list with this name, such as shopping."""
    if not items:
        return Ask("What should I add?", "items")
    return _add_step(list_name(context, name), split_items(items))


def _add_step(name: str, texts: list[str]) -> Step:
    return Step("list.add", f"add {phrasing.listing(texts)} to the {called(name)}", name, {"texts": texts})


@skill.intent(
    "add {text:items} [as well|too]",
    "(and|also|plus) [also] [some] {text:items} [as well|too]",
    in_context=True,
)
def add_more(context: Context, items: str) -> Answer:
    just_added = context.recent.get(LAST_LIST, STILL_THE_SUBJECT_S)
    # Out of the blue, "add milk" is about shopping, but "add a new user" is not.
    plain = context.addressed and words_of(context.text) == ["add", *words_of(items)]
    plain = plain and {"a", "an", "the", "my", "new"}.isdisjoint(words_of(items))
    return add(context, items) if (just_added or plain) and are_things(items) else None


@skill.intent(
    "<add> {text:items} (to|on) {name}",
    "{text:items} to <list>",
    "(the|but) {text:items} on <list>",
    "(i need [to (get|pick up)]|buy|get|pick up) (more|some) {text:items}",
    "we need {text:items}",
    "(we are|i am|we have|i have|we|i) [almost|nearly|all|getting] [run|ran|running]"
    " (out of|low on|short (of|on)) {text:items}",
    "(there is no|we have [got] no) [more] {text:items} left",
    in_context=True,
)
def add_unasked(context: Context, items: str, name: str = "") -> Answer:
    name = list_name(context, name or ("" if "list" in words_of(context.text) else SHOPPING))
    known = name == SHOPPING or name in context.store.lists.names()
    return add(context, items, name) if context.addressed and known and are_things(items) else None


@skill.intent(
    "(create|make|start|begin|set up|add|new) [new] <list> [and (call|name) it {name}]",
    asks={"name": "What should I call it?"},
)
def create(context: Context, name: str) -> Answer:
    name = list_name(context, name)
    if name in context.store.lists.names():
        return f"You already have a {called(name)}."
    return Step("list.create", f"start a {called(name)}", name, {"texts": []})


@skill.action("list.add", "list.create", "note.add")
def _add(context: Context, step: Step) -> Result:
    lists, name, texts = context.store.lists, step.target, step.arguments["texts"]
    is_new, present = name not in lists.names(), [item.text.casefold() for item in lists.items(name)]
    fresh = [text for text in texts if text.casefold() not in present]
    if len(present) + len(fresh) > MAX_ITEMS or (is_new and len(lists.names()) >= MAX_LISTS):
        raise ActionFailed(f"I can keep only {MAX_LISTS} lists, of {MAX_ITEMS} items each.")
    ids = lists.add(name, fresh)
    if name == NOTES:
        say = phrasing.sentence(f"noted: {texts[0]}") if fresh else "You already have that note."
        undone = "I removed that note." if fresh else "Your notes are as they were."
    elif texts:
        old = [text for text in texts if text not in fresh]
        say = phrasing.joined(
            f"I added {phrasing.listing(fresh)} to your {called(name)}." if fresh else "",
            f"Your {called(name)} already has {phrasing.listing(old)}." if old else "",
        )
        undone = f"Your {called(name)} is as it was."
    else:
        say, undone = f"I started a {called(name)}.", f"I removed the {called(name)}."
    if name != NOTES:
        context.recent.put(LAST_LIST, name)
    return Result(say, Step("undo.list_add", "undo that", name, {"ids": ids, "new": is_new, "say": undone}))


@skill.action("undo.list_add")
def _take_back(context: Context, step: Step) -> str:
    context.store.lists.take_back(step.target, step.arguments["ids"], step.arguments["new"])
    return str(step.arguments["say"])


@skill.intent(
    "(<read>|what is|what are|what do (i|we) have|what have (i|we) got|is there|do (i|we) have"
    "|what did i put) [everything|anything|all|<things>|what is|contents] [left|else] [on|in] <list>"
    " [out [loud]]",
    "what <things> (are|do i have) (on|in) <list>",
    "how many <things> [are|do i have] (on|in) <list>",
    "what does <list> (say|have|contain|look like)",
    "(how long is|is) <list> [empty]",
    "what (do|else do) (i|we) (need|have) to (buy|get) [at the (shop|store|supermarket)"
    "|from the (shop|store|supermarket)]",
    "what [else] do (i|we) need (at|from) the (shop|shops|store|supermarket|grocery store)",
    "which <things> are (on|in) <list>",
    "remind me what is (on|in) <list>",
    "what [else] do we need",
    "what (am i|are we) (supposed|meant) to (buy|get|be (buying|getting))",
    "what [else] is [left] to (buy|get)",
    "what i (need|have) to (buy|get)",
    manner="question",
    gists=["(what|read|tell|show|hear|see|check|anything|how (many|long)|remind me) [on|in] [{name}] list"],
)
def read(context: Context, name: str = "") -> Answer:
    """Read out the list with this name."""
    buying = not name and "list" not in context.text.casefold() and context.text
    name = list_name(context, SHOPPING if buying else name)
    items = [item.text for item in context.store.lists.items(name)]
    if not items:
        general = name not in context.store.lists.names() and re.search(
            r"\b(a list|list of|list the)\b", context.text.casefold()
        )
        return None if general else _nothing_on(context, name)  # "a list of dog breeds" is for the LLM
    context.recent.put(LAST_LIST, name)
    return f"Your {called(name)} has {phrasing.count(len(items), 'item')}: {phrasing.listing(items)}."


@skill.intent("{name} list {text:items}", in_context=True)
def add_after_name(context: Context, name: str, items: str) -> Answer:
    return add_unasked(context, items, name) if re.search(r"list[,:]", context.text.casefold()) else None


@skill.intent("{name} list", in_context=True)
def read_unasked(context: Context, name: str) -> Answer:
    return (
        read(context, name) if list_name(context, name) in (SHOPPING, *context.store.lists.names()) else None
    )


@skill.intent(
    "do we need [any|more] {text:item}", "(is|are) {text:item} on there", manner="question", in_context=True
)
def needed(context: Context, item: str) -> Answer:
    return (
        holds(context, item, SHOPPING)
        if SHOPPING in context.store.lists.names() and are_things(item)
        else None
    )


@skill.intent(
    "(is|are) [there] [any] {text:item} [already] (on|in) <list>",
    "(do (i|we) have|did i (put|add)|have i (got|put|added)) {text:item} (on|in|to) <list>",
    manner="question",
)
def holds(context: Context, item: str, name: str = "") -> Answer:
    name = list_name(context, name)
    found = [entry.text for entry in find_items(context.store.lists.items(name), item)]
    return (
        f"Yes, your {called(name)} has {phrasing.listing(found)}."
        if found
        else f"No, that's not on your {called(name)}."
    )


@skill.intent(
    "(<read>|what|which|how many) [all] lists [are there|exist|(have|did) i (made|make|created|create)]",
    "[my] lists",
    manner="question",
)
def names(context: Context) -> Answer:
    found = [name for name in context.store.lists.names() if name != NOTES]
    return (
        f"You have {phrasing.count(len(found), 'list')}: {phrasing.listing(found)}."
        if found
        else "You have no lists."
    )


@skill.intent(
    "<remove> [off|out] {text:items} (from|off|out of|off on|as done on) <list>",
    "(cross|tick|check|scratch|strike) (off|out) {text:items} [on <list>]",
    "(cross|tick|scratch) {text:items} (off|out)",
    "(remove|delete|get rid of|erase) {text:items} (on|in) <list>",
    "{text:items} (can|should|needs to) (come|go|be taken|be crossed) off <list>",
    "(i|we) (do not|no longer) need {text:items} on <list> [any more]",
    "(i|we) (do not need|have got|got|bought) {text:items} [any more] [so] <remove> (it|them|that) (off|from)"
    " <list>",
    "<list> (does not|no longer) (need|needs) {text:items} [any more]",
    manner="careful",
)
def remove(context: Context, items: str, name: str = "", which: str = "") -> Answer:
    """Remove items from the list with this name."""
    if stems(items) <= {"everything", "all", "item", "thing"}:
        return delete(context, name)
    lists, named = context.store.lists, bool(name)
    name = list_name(context, name)
    if not named:
        others = (
            other for other in lists.names() if other != NOTES and find_all(lists.items(other), items)[0]
        )
        name = name if find_all(lists.items(name), items)[0] else next(others, name)
    found, missing = find_all(lists.items(name), which or items)
    if not found:
        return f"I can't find {phrasing.listing(missing, 'or')} on your {called(name)}."
    if len(found) > len(split_items(which or items)) and not which:
        return Ask(f"Which one: {phrasing.listing([item.text for item in found], 'or')}?", "which")
    what = phrasing.listing([item.text for item in found])
    say = phrasing.joined(
        f"I took {what} off your {called(name)}.",
        f"I can't find {phrasing.listing(missing, 'or')}." if missing else "",
    )
    return Step(
        "list.remove",
        f"take {what} off the {called(name)}",
        name,
        {"ids": [item.id for item in found], "say": say},
    )


@skill.intent(
    "(remove|delete|take off) {text:items}",
    "take {text:items} off",
    "(i|we) (do not|no longer) need {text:items} [any more]",
    "mark {text:items} [as] (done|bought|complete|completed|off)",
    "(i|we) [have] (bought|picked up) {text:items}",
    "{text:items} off <list>",
    in_context=True,
    manner="careful",
)
def remove_unasked(context: Context, items: str, name: str = "") -> Answer:
    lists, wanted = context.store.lists, [stems(part) for part in split_items(items)]
    listed = [stems(item.text) for name in lists.names() if name != NOTES for item in lists.items(name)]
    by_place = context.recent.get(LAST_LIST, STILL_THE_SUBJECT_S) and "item" in stems(items)
    meant = by_place or all(
        each in listed or (each and any(each < item for item in listed)) for each in wanted
    )
    return remove(context, items, name) if context.addressed and meant else None


@skill.intent("move {text:items} [from <list>] (to|onto) {name:target} list", manner="careful")
def move(context: Context, items: str, target: str, name: str = "") -> Answer:
    removal = remove(context, items, name)
    if not isinstance(removal, Step) or removal.action != "list.remove":
        return removal if isinstance(removal, str) else None
    if removal.target == list_name(context, target):
        return f"That's already on your {called(removal.target)}."
    moved = [
        item.text for item in context.store.lists.items(removal.target) if item.id in removal.arguments["ids"]
    ]
    return Plan((_add_step(list_name(context, target), moved), removal))


@skill.intent(
    "<delete> [(everything|all [<things>]) (on|in|from|off)] <list>",
    "throw <list> (away|out)",
    "(put|move) <list> (in|to|into) (bin|trash)",
    "i (do not|no longer) (need|want) <list> [any more]",
    "start <list> (over|afresh|from scratch)",
    "(i am|we are) (done|finished) with <list>",
    manner="careful",
    gists=["(<drop>;[everything] [{name}] list;[any more])"],
)
def delete(context: Context, name: str = "") -> Answer:
    """Move a whole list to the bin. The user is asked first."""
    name = list_name(context, name)
    if name not in context.store.lists.names():
        return _nothing_on(context, name)
    size = len(context.store.lists.items(name))
    question = (
        f"Your {called(name)} has {phrasing.count(size, 'item')}. Delete the {called(name)}?" if size else ""
    )
    unchanged = f"Your {called(name)} is still there."
    return Step("list.delete", f"delete the {called(name)}", name, question=question, unchanged=unchanged)


def _nothing_on(context: Context, name: str) -> str:
    return (
        f"Your {called(name)} is empty."
        if name in context.store.lists.names()
        else f"You have no {called(name)}."
    )
