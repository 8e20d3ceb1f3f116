"""A town to ask a geocoder for. Unlike a time zone's, its name need not be in our own table."""

from collections.abc import Iterator

from heedful.languages.en.leeway import role
from heedful.languages.en.periods import read_period
from heedful.languages.en.places import full_name, read_known_place, read_place
from heedful.languages.words import Words, word_at, word_set

_LEADS = word_set("in for at near around")
_NO_TOWN = word_set(
    "celsius centigrade fahrenheit degrees degree weather forecast rain snow sun sunrise sunset wind outside"
    " temperature home town nearby here work school general total detail store area city local location"
    " cold hot warm chilly freezing sunny cloudy foggy windy rainy conditions temperate overcast"
    " close lunch dinner breakfast kilometers miles inches"
)
_NOT_BEFORE_FOR = word_set("enough cold hot warm cool chilly wet windy good nice okay need day time ready")
_PARTS_OF_NAMES = word_set("new little great old good long on upon")  # which elsewhere say nothing
_MAX_WORDS = 4
_SMALL_TOWN_COST = 0.05
_UNLISTED_COST = 0.15


def read_town(words: Words, at: int) -> Iterator[tuple[int, str, float]]:
    """Its value is the name, with any region after a comma."""
    if words[at] in _NO_TOWN:
        return
    before = word_at(words, at - 1)
    is_led = before in _LEADS or at == 0
    for end, (name, _), _ in read_known_place(words, at):
        if role(words, at, True) == "unknown" or end > at + 1:
            yield end, full_name(name), 0.0
    if is_led or (before == "the" and word_at(words, at - 2) in _LEADS):
        for end, (name, _), _ in read_place(words, at):
            if role(words, at, True) == "unknown" or end > at + 1:
                yield end, full_name(name), _SMALL_TOWN_COST
    # "Too cold for sandals" names no town.
    is_led &= before != "for" or word_at(words, at - 2) not in _NOT_BEFORE_FOR
    for end in range(at + 1, min(at + _MAX_WORDS, len(words)) + 1) if is_led else ():
        last = end - 1
        if words[last] in _PARTS_OF_NAMES and end < len(words):
            continue
        if role(words, last, True) != "unknown" or words[last] in _NO_TOWN or any(read_period(words, last)):
            return
        if before in _LEADS or end == len(words):  # the latter, when its stored words are read again
            yield end, " ".join(words[at:end]).title(), _UNLISTED_COST
