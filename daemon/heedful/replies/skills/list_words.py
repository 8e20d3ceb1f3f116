"""Which list and which items the user means."""

import re
from collections.abc import Sequence

from heedful.replies.matching.picking import place_named
from heedful.replies.matching.sounds import alike
from heedful.replies.matching.tokens import singular, words_of
from heedful.replies.matching.vocabulary import NEGATIONS, SOFT, WEIGHTY, word_set
from heedful.replies.skill import Context
from heedful.store.lists import NOTES, Item

SHOPPING = "shopping"
_ALIASES = {
    **dict.fromkeys(("grocery", "groceries", "grocer", "shop", "chopping"), SHOPPING),
    **dict.fromkeys(("to do", "do", "task", "tasks"), "to-do"),
    "note": NOTES,
}
_PAIRS = ("mac and cheese", "macaroni and cheese", "fish and chips", "half and half", "salt and vinegar")
_NOT_THINGS = word_set("i you it that we they he she to time help luck")
LAST_LIST = "list"
STILL_THE_SUBJECT_S = 120.0

RULES = {
    "list": "([{name}] list|list (called|named|for|of [things|stuff]) {name})",
    "delete": "(delete|remove|erase|clear [out|down]|wipe [out]|empty [out]|get rid of|throw (away|out)|bin"
    "|trash|scrap|discard|reset|destroy|drop)",
    "drop": "(<delete>|not (need|want)|no longer need|(done|finished|through) with|no need)",
    "read": "(read [out|back]|show|tell|give|say|list|check|open|go through|recite|hear|review) [me]"
    " [out|back]",
}


def list_name(context: Context, said: str) -> str:
    """A bare "the list" is the one just spoken of, else the only one, else the shopping list."""
    names = [name for name in context.store.lists.names() if name != NOTES]
    if not said:
        recent = context.recent.get(LAST_LIST, STILL_THE_SUBJECT_S)
        return recent if recent in names else names[0] if len(names) == 1 else SHOPPING
    plain = re.sub(r"^(the|my|our) | list$", "", " ".join(words_of(said)))
    plain = _ALIASES.get(plain, plain)
    same = (name for name in names if singular(name) == singular(plain))
    return next(same, None) or next((name for name in names if alike(name, plain)), plain)


def called(name: str) -> str:
    return "notes" if name == NOTES else f"{name} list"


def find_items(items: Sequence[Item], said: str) -> list[Item]:
    """The one that is just what was said, else those that hold its words, else those that sound like it."""
    wanted = stems(said)
    if (place := place_named(words_of(said), len(items))) is not None:
        return [items[place]]
    exact = [item for item in items if stems(item.text) == wanted]
    holding = [item for item in items if wanted and wanted <= stems(item.text)]
    sounding = (item for item in items if alike("".join(words_of(said)), "".join(words_of(item.text))))
    return exact[:1] or holding or list(sounding)


def are_things(items: str) -> bool:
    """Where no list is named, a few plain words may be items, but a clause is not."""
    words = words_of(items)
    return len(words) <= 6 and (WEIGHTY | _NOT_THINGS).isdisjoint(words)


def stems(text: str) -> set[str]:
    return {singular(word) for word in words_of(text) if word not in SOFT | NEGATIONS}


def split_items(items: str) -> list[str]:
    for pair in _PAIRS:
        items = re.sub(pair, pair.replace(" and ", "\0"), items, flags=re.IGNORECASE)
    parts = re.split(r"\s*(?:,(?!\d)|\band\b(?! a half)|\.\s)\s*(?:also\b\s*)?", items, flags=re.IGNORECASE)
    cleaned = (re.sub(r"^(some|the) ", "", part.strip()).replace("\0", " and ") for part in parts)
    return list(dict.fromkeys(filter(None, cleaned))) or [items]


def find_all(items: Sequence[Item], said: str) -> tuple[list[Item], list[str]]:
    """The items named, and the names that fit none."""
    if whole := find_items(items, said):
        return whole, []
    each = {part: find_items(items, part) for part in split_items(said)}
    found = list(dict.fromkeys(item for matches in each.values() for item in matches))
    return found, [part for part, matches in each.items() if not matches]
