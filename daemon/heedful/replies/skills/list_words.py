"""Which list and which items the user means."""

from collections.abc import Sequence

from heedful.languages import current, say, words_of
from heedful.replies.phrasing import list_title
from heedful.replies.skill import Context
from heedful.store.lists import NOTES, Item

SHOPPING = "shopping"
LAST_LIST = "list"
STILL_THE_SUBJECT_S = 120.0
RULES = current().requests.rules


def list_name(context: Context, said: str) -> str:
    """A bare "the list" is the one just spoken of, else the only one, else the shopping list."""
    names = [name for name in context.store.lists.names() if name != NOTES]
    if not said:
        recent = context.recent.get(LAST_LIST, STILL_THE_SUBJECT_S)
        return recent if recent in names else names[0] if len(names) == 1 else SHOPPING
    language = current()
    plain, singular = language.dictation.plain_list_name(said), language.spelling.singular
    same = (name for name in names if singular(name) == singular(plain))
    return next(same, None) or next(
        (name for name in names if language.leeway.same_sound(name, plain)), plain
    )


def called(name: str) -> str:
    return say("note.title") if name == NOTES else list_title(name)


def find_items(items: Sequence[Item], said: str) -> list[Item]:
    """The one that is just what was said, else those that hold its words, else those that sound like it."""
    wanted, same_sound = stems(said), current().leeway.same_sound
    if (place := current().dictation.place_named(words_of(said), len(items))) is not None:
        return [items[place]]
    exact = [item for item in items if stems(item.text) == wanted]
    holding = [item for item in items if wanted and wanted <= stems(item.text)]
    sounding = (item for item in items if same_sound("".join(words_of(said)), "".join(words_of(item.text))))
    return exact[:1] or holding or list(sounding)


def only_holds(item: Item, said: str) -> bool:
    """Peanut butter is not butter."""
    return any(stems(part) < stems(item.text) for part in split_items(said) if stems(part)) and not any(
        stems(part) == stems(item.text) for part in (said, *split_items(said))
    )


def are_things(items: str) -> bool:
    return current().dictation.are_things(items)


def stems(text: str) -> set[str]:
    return current().dictation.stems(text)


def split_items(items: str) -> list[str]:
    return current().dictation.split_items(items)


def find_all(items: Sequence[Item], said: str) -> tuple[list[Item], list[str]]:
    """The items named, and the names that fit none."""
    if whole := find_items(items, said):
        return whole, []
    each = {part: find_items(items, part) for part in split_items(said)}
    found = list(dict.fromkeys(item for matches in each.values() for item in matches))
    return found, [part for part, matches in each.items() if not matches]
