"""How alike two English spellings sound: "pastor" and "pasta", "were moved" and "remove"."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import accumulate

from heedful.languages.en.numbers import is_numeral
from heedful.languages.en.vocabulary import SOFT, WEIGHTY
from heedful.languages.tokens import Token
from heedful.languages.words import word_set

_SPELLING_TO_SOUND = tuple(
    (re.compile(spelling), sound)
    for spelling, sound in {
        "igh": "i", "ough": "o", "tion": "Son", "ph": "f", "wh": "w", "wr": "r", "^kn": "n", "qu": "kw",
        "x": "ks", "sh": "S", "t?ch": "C", "th": "T", "c(?=[eiy])": "s", "ck?": "k", "(?<=..[^td])ed$": "d",
        "(?<=..[^aeiou])e(?=s?$)": "", "(?<=.)y": "i", "(?<=[aeiou])[rw]+(?![aeiou])": "",
        "([aeiou])[aeiou]+": r"\1", r"(.)\1": r"\1",
    }.items()
)  # fmt: skip
_VOWELS = "aeiou"
_CLOSE = {0.25: (_VOWELS,), 0.35: ("pb", "td", "kg", "fvT", "szS", "SCj", "mn", "lrw"), 0.55: ("pbtdkgTC",)}
_SWAP = {(a, b): cost for cost, sets in reversed(_CLOSE.items()) for each in sets for a in each for b in each}
_DROP = {**dict.fromkeys(_VOWELS, 0.4), "h": 0.3, "w": 0.5, "y": 0.3, "t": 0.5, "d": 0.5, "s": 0.6, "T": 0.5}
_SKELETON = str.maketrans("bdtkgTCvzSjnr", "pppppppfsssml", _VOWELS + "hwy")
_MAX_LETTERS = 24
_BESIDE_NUMBERS = word_set("fifteen twenty thirty forty fifty hundred seconds minutes oclock percent")


def distance(heard: str, meant: str) -> float:
    """Infinite unless they are close enough to be mixed up, which longer words more easily are."""
    first, second = _sound(heard), _sound(meant)
    drops = [_DROP.get(b, 0.9) for b in second]
    row = list(accumulate(drops, initial=0.0))
    for a in first:
        drop = _DROP.get(a, 0.9)
        above, row = row, [row[0] + drop]
        for at, b in enumerate(second):
            swap = above[at] + (0.0 if a == b else _SWAP.get((a, b), 1.0))
            row.append(min(swap, above[at + 1] + drop, row[at] + drops[at]))
    return row[-1] if row[-1] <= min(1.5, 0.1 * (len(first) + len(second))) else float("inf")


def alike(first: str, second: str) -> bool:
    """Closely enough to take one for the other with no further evidence."""
    return first == second or (first.isalpha() and second.isalpha() and distance(first, second) <= 0.3)


class SoundIndex:
    def __init__(self, words: Iterable[str]) -> None:
        self._by_skeleton: dict[str, list[str]] = defaultdict(list)
        for word in sorted(set(words)):
            for skeleton in _skeletons(word):
                self._by_skeleton[skeleton].append(word)

    def near(self, heard: str) -> dict[str, float]:
        found = {word for skeleton in _skeletons(heard) for word in self._by_skeleton.get(skeleton, ())}
        length = len(_sound(heard))
        distances = ((word, distance(heard, word)) for word in found if abs(len(_sound(word)) - length) <= 2)
        return {word: apart for word, apart in distances if apart < float("inf")}


def with_likely_numbers(tokens: Sequence[Token]) -> list[Token]:
    """Next to a number, a strange word that sounds like a number or a unit is one: "seven dirty"."""
    repaired = list(tokens)
    for at, token in enumerate(tokens):
        beside_number = any(is_numeral(other.word) for other in tokens[max(0, at - 1) : at + 2])
        if beside_number and not is_numeral(token.word) and token.word not in SOFT | WEIGHTY:
            apart, word = min((distance(token.word, word), word) for word in _BESIDE_NUMBERS)
            if apart < float("inf"):
                repaired[at] = Token(word, f"{word} ")
    return repaired


@lru_cache(maxsize=4096)
def _sound(word: str) -> str:
    word = word[:_MAX_LETTERS]
    for spelling, sound in _SPELLING_TO_SOUND:
        word = spelling.sub(sound, word)
    return word


def _skeletons(word: str) -> set[str]:
    """Its classes of consonant, whole and with any one left out."""
    whole = _sound(word).translate(_SKELETON)
    return {whole, *(whole[:at] + whole[at + 1 :] for at in range(len(whole)) if len(whole) > 1)}
