"""Picking one of several by its place."""

from heedful.replies.matching.numbers import read_ordinal
from heedful.replies.matching.vocabulary import LEAD_INS, SOFT, word_set
from heedful.replies.matching.words import Words

_NOUNS = word_set("one option timer alarm item note reminder")


def place_named(words: Words, size: int) -> int | None:
    """The index that "the second one" or "the last" picks out of so many."""
    plain = [word for word in words if word not in SOFT and word not in LEAD_INS]
    if not 0 < len(plain) <= 2 or not _NOUNS.issuperset(plain[1:]):
        return None
    ordinal = next((value for _, value in read_ordinal(plain, 0)), 0)
    place = size if plain[0] in ("last", "latest") else ordinal
    return place - 1 if 0 < place <= size else None
