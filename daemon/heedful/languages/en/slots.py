"""The kinds of value that a template can hold."""

import re
from collections.abc import Iterator

from heedful.languages.en.durations import read_duration, read_durations
from heedful.languages.en.ingredients import read_ingredient
from heedful.languages.en.numbers import is_numeral, read_ordinal, read_signed
from heedful.languages.en.periods import read_period
from heedful.languages.en.places import read_known_place, read_place
from heedful.languages.en.quantities import read_quantity, read_unit
from heedful.languages.en.sums import read_sum
from heedful.languages.en.times import joins, read_clock, read_when
from heedful.languages.en.towns import read_town
from heedful.languages.en.vocabulary import ASKING, COURTESY, SOFT, WEIGHTY
from heedful.languages.values import Duration, SlotType, amended_quantity
from heedful.languages.when import When, joins_period
from heedful.languages.words import Words, after, word_at, word_set

_EMPTY_TITLE_COST = 0.9
_TEXT_WORD_COST = 0.06  # above a courtesy's cost and below a soft word's, so only the former is dropped
_NAME_WORD_COST = 0.3
_AROUND_A_TERM = word_set(
    "what is are does do how word term mean means meaning definition spelled spelt tell me about"
)
_ENDS_NO_TEXT = word_set("a an the my our your")
_NOT_IN_NAMES = (
    (SOFT | ASKING | WEIGHTY | COURTESY)
    - word_set("morning evening night day week weekend daily back today tomorrow")
) | word_set(
    "set start make create put turn called named from both everything other next last left long more extra"
    " items things old needs running active paused going increase bump begin said first third fourth"
    " pending available recurring repeating"
)


def _read_text(words: Words, at: int) -> Iterator[tuple[int, None, float]]:
    meaningful, cost = False, 0.1
    for end in range(at + 1, len(words) + 1):
        # A template that can take "the shopping list" for what it is does better than dictation.
        cost += _NAME_WORD_COST * 2 if words[end - 1] == "list" else _TEXT_WORD_COST
        meaningful = meaningful or not (words[end - 1] in SOFT or words[end - 1] in COURTESY)
        if meaningful and (end == len(words) or words[end - 1] not in _ENDS_NO_TEXT):
            yield end, None, cost


def _read_title(words: Words, at: int) -> Iterator[tuple[int, None, float]]:
    """As text, but a song may be called "Let It Be" or "Thank You"."""
    readings = list(_read_text(words, at))
    yield from readings
    if not readings and len(words) - at > 1:
        yield len(words), None, _EMPTY_TITLE_COST


def _read_name(words: Words, at: int) -> Iterator[tuple[int, None, float]]:
    if list(words[at : at + 2]) == ["to", "do"]:
        yield at + 2, None, 0.1
    if end := after(words, at, "things to do", "to dos"):
        yield end, None, 0.1
    for end in range(at + 1, min(at + 3, len(words)) + 1):
        word = words[end - 1]
        if word in ("and", "of") and end == at + 2:
            continue
        if word in _NOT_IN_NAMES or is_numeral(word):
            return
        # In "wipe the list" and "coffee to the list", what comes first is no name for what follows.
        following = end + (word_at(words, end) in ("to", "on", "in", "of"))
        if word_at(words, following) not in ("the", "a", "an", "my", "our"):
            yield end, None, _NAME_WORD_COST * (end - at)


def _read_to_do(words: Words, at: int) -> Iterator[tuple[int, None, float]]:
    """The one name that may follow "list" with no word between: "my list to do"."""
    if end := after(words, at, "to do"):
        yield end, None, 0.0


def _read_number(words: Words, at: int) -> Iterator[tuple[int, float, float]]:
    return ((end, int(value) if value == int(value) else value, 0.0) for end, value in read_signed(words, at))


def _read_ordinal(words: Words, at: int) -> Iterator[tuple[int, None, float]]:
    return (
        (end, None, 0.1)
        for end, value in read_ordinal(words, at)
        if value < 10 and not words[at][0].isdigit()
    )


def _read_term(words: Words, at: int) -> Iterator[tuple[int, None, float]]:
    """A word or a short phrase that is spoken of, whatever it means."""
    for end in range(at + 1, min(at + 4, len(words)) + 1):
        edges = {words[at], words[end - 1]}
        alone = end == at + 1 == len(words) and word_at(words, at - 1) in ("spell", "define", "word")
        if alone or (edges.isdisjoint(SOFT | COURTESY) and _AROUND_A_TERM.isdisjoint(words[at:end])):
            yield end, None, _TEXT_WORD_COST * (end - at)


def _read_letter(words: Words, at: int) -> Iterator[tuple[int, str, float]]:
    """ "R", "r's" and "rs"."""
    if re.fullmatch("[a-z]s?", word_at(words, at)) and words[at] not in ("is", "us"):
        yield at + 1 + (word_at(words, at + 1) == "s"), words[at][0], 0.0


def _choice(**meanings: str) -> SlotType:
    """Its value is the name of the set that the word is in."""
    values = {word: value for value, text in meanings.items() for word in text.split()}
    return SlotType(
        lambda words, at: [(at + 1, values[words[at]], 0.0)] if word_at(words, at) in values else [],
        " or ".join(meanings),
    )


def one_of(choices: str) -> SlotType:
    return _choice(**{word: word for word in choices.split()})


SLOT_TYPES = {
    "text": SlotType(_read_text, "any words", verbatim=True, name="text"),
    "name": SlotType(_read_name, "one or two words", verbatim=True, name="name"),
    "number": SlotType(_read_number, 'a number, such as "40"', name="number"),
    "duration": SlotType(read_duration, 'such as "10 minutes"', amend=Duration.amended, name="duration"),
    "when": SlotType(
        read_when, 'such as "tomorrow at 7 am" or "in 20 minutes"', False, When.amended, joins, "when"
    ),
}
_SCHEDULING = {
    "ordinal": SlotType(_read_ordinal, '"first"', verbatim=True, name="choice"),
    "way": _choice(later="later back", earlier="earlier sooner forward"),
}
_PERIOD = SlotType(read_period, '"tomorrow" or "next week"', False, When.amended, joins_period, "when")
_SUMS = {"sum": SlotType(read_sum, 'such as "12 times 7 plus 3"')}
_UNITS = {
    "unit": SlotType(read_unit, 'such as "kilometers"'),
    "quantity": SlotType(read_quantity, 'a number and its unit, such as "5 miles"', amend=amended_quantity),
}
OWN_SLOT_TYPES = {
    "media": {"text": SlotType(_read_title, "any words", verbatim=True, name="text")},
    "agenda": {"period": _PERIOD},
    "weather": {"period": _PERIOD, "town": SlotType(read_town, "a town")},
    "timer": {
        **_SCHEDULING,
        "clock": SlotType(read_clock, '"7 pm"', amend=When.amended),
        "durations": SlotType(read_durations, '"5 and 10 minutes"'),
    },
    "alarm": _SCHEDULING,
    "reminder": _SCHEDULING,
    "list": {"to_do": SlotType(_read_to_do, '"to do"', verbatim=True, name="name")},
    "calendar": {
        "place": SlotType(read_place, "a city or a country"),
        "known_place": SlotType(read_known_place, "a large city or a country"),
    },
    "arithmetic": _SUMS,
    "units": _UNITS,
    "measures": {**_SUMS, **_UNITS, "ingredient": SlotType(read_ingredient, '"flour"')},
    "words": {
        "term": SlotType(_read_term, "a word", True, name="choice"),
        "letter": SlotType(_read_letter, '"r"'),
    },
    "sound": {"pace": _choice(faster="faster quicker fast", slower="slower slow slowly")},
}
