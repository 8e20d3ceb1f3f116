"""The user's own words in a request: the items of a list, a reminder's label, and which thing is meant."""

import re
from itertools import pairwise

from heedful.languages.en.numbers import read_ordinal
from heedful.languages.en.times import looks_like_a_time
from heedful.languages.en.tokens import singular, tokenise, words_of
from heedful.languages.en.vocabulary import LEAD_INS, NEGATIONS, REPAIRS, SOFT, WEIGHTY
from heedful.languages.words import Words, phrase_list, word_at, word_set

_LIST_NAMES = {
    **dict.fromkeys(phrase_list("grocery, groceries, grocer, shop, chopping, grocery shopping"), "shopping"),
    **dict.fromkeys(phrase_list("to do, do, to dos, task, tasks, things to do"), "to-do"),
    "note": "notes",
}
_PAIRS = ("mac and cheese", "macaroni and cheese", "fish and chips", "half and half", "salt and vinegar")
_NOT_THINGS = word_set("i you it that we they he she to time help luck")
_NO_PART_OF_AN_ITEM = word_set("if unless whether when whenever until list timer alarm remind already")
_NOUNS = word_set("one option timer alarm item note reminder")
_YOURS = {"my": "your", "our": "your", "me": "you", "i": "you", "myself": "yourself", "mine": "yours"}
_LINKS = ("to", "about", "that", "of", "for", "not")
_MARKERS = "|".join(REPAIRS)
# One word alone takes something back only between commas: "say no to Sam" does not.
_REPAIR = re.compile(
    rf"(?:,? (?:oh |no,? )*(?:i meant?|or rather|no wait|wait no|scratch that),?"
    rf"|, (?:(?:{_MARKERS}|oh),? ?)+,) ",
    re.IGNORECASE,
)
_BETWEEN_ITEMS = re.compile(r"\s*(?:,(?!\d)|\band\b(?! a half)|\.\s)\s*(?:also\b\s*)?", re.IGNORECASE)


def split_items(items: str) -> list[str]:
    for pair in _PAIRS:
        items = re.sub(pair, pair.replace(" and ", "\0"), items, flags=re.IGNORECASE)
    # Without punctuation, a "no" between two items can be nothing but a repair.
    marked = re.sub(r"(?i)(?<!\band)(?<!\bwith)(?<=\w),? (?:no|sorry|actually) (?=\w)", ", no, ", items)
    kept: list[str] = []
    for stretch in _REPAIR.split(marked):
        parts = (re.sub(r"^(some|the|more) ", "", part.strip(" !")) for part in _BETWEEN_ITEMS.split(stretch))
        kept[-1:] = [part.replace("\0", " and ") for part in parts if part]
    return list(dict.fromkeys(kept)) or [items]


def are_things(items: str) -> bool:
    """Where no list is named, a few plain words may be items, but a clause is not."""
    words = words_of(" ".join(split_items(items)))
    return len(words) <= 6 and (WEIGHTY | _NOT_THINGS).isdisjoint(words)


def is_doubtful(text: str) -> bool:
    """Whether an item or a name seems to hold a time, a condition or part of the request."""
    words = words_of(text)
    clause = words[:1] in (["i"], ["we"], ["no"], ["not"], ["you"])
    names_a_list = any(a in ("on", "to") and b in ("my", "our") for a, b in pairwise(words[-3:]))
    return clause or names_a_list or bool(times_in(text)) or not _NO_PART_OF_AN_ITEM.isdisjoint(words)


def times_in(text: str) -> list[str]:
    """The rest of the text from each place where a time seems to begin. "Tomorrow's exam" has none."""
    tokens = tokenise(text)
    words = ["" if re.search(r"['’]s\b", token.written) else token.word for token in tokens]
    return [" ".join(words[at:]) for at in range(len(words)) if looks_like_a_time(words, at)]


def stems(text: str) -> set[str]:
    words = (word for word in words_of(text) if word not in SOFT | NEGATIONS)
    return {re.sub(r"(?<=...)(ing|ed)$", "", singular(word)) for word in words}


def plain_list_name(said: str) -> str:
    plain = re.sub(r"^(the|my|our) | list$", "", " ".join(words_of(said)))
    return _LIST_NAMES.get(plain, plain)


def plain_choice(said: str) -> str:
    """ "The pasta one" is "pasta", and "the one at six" is "at six"."""
    core = re.sub(r"^(the|my) |(?<=\w) (one|timer|alarm|reminder)$", "", " ".join(words_of(said)))
    return re.sub(r"^one (?=at|on|for)", "", core)


def place_named(words: Words, size: int) -> int | None:
    """The index that "the second one" or "the last" picks out of so many."""
    plain = [word for word in words if word not in SOFT and word not in LEAD_INS and word != "most"]
    if not 0 < len(plain) <= 2 or not _NOUNS.issuperset(plain[1:]):
        return None
    ordinal = next((value for _, value in read_ordinal(plain, 0)), 0)
    place = size if plain[0] in ("last", "latest", "recent", "newest") else ordinal
    return place - 1 if 0 < place <= size else None


def reminder_label(what: str, request: str) -> str:
    """To follow "I'll remind you": "to take your pills", "about the dentist"."""
    words, said = words_of(what), words_of(request)
    if not words:
        return f"about {what}"
    at = next((at for at in range(1, len(said)) if said[at : at + len(words[:2])] == words[:2]), 0)
    before, is_a_thing = said[at - 1] if at else "", words[0] in ("the", "my", "a", "an", "our")
    if before in ("about", "that", "of"):
        link = before
    elif before == "remind" and {"to", "about", "that"}.intersection(words[1:4]):
        link = "to remind"  # "remind Sam to leave"
    elif words[0] in ("i", "we", "there"):
        link = "that"
    else:
        is_a_name = before in ("for", "called") or word_at(said, at + len(words)) == "reminder"
        link = "about" if is_a_thing or is_a_name else "to"
    yours = "".join(
        token.written.casefold().replace(token.word, _YOURS[token.word], 1)
        if token.word in _YOURS
        else token.written
        for token in tokenise(_repaired(what))
    )
    yours = yours.replace("you'm", "you're").replace("you am ", "you are ").replace("you was ", "you were ")
    return f"{'' if words[0] in _LINKS else link} {yours.strip(' !')}".lstrip()


def _repaired(text: str) -> str:
    """The new words stand for as many old ones: "call Bob, no, Tom". They may also start again."""
    kept, *repairs = (stretch.split() for stretch in _REPAIR.split(text))
    for new in filter(None, repairs):
        kept = kept[: kept.index(new[0]) if new[0] in kept else -len(new)] + new
    return " ".join(kept)
