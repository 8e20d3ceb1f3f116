"""Finds a name as a recogniser spells it: "cold play", "led zeplin", "radio four"."""

import re
import unicodedata
from collections.abc import Callable, Iterable

from heedful.languages import current, words_of

_ASIDE = re.compile(r"\s*[(\[（【].*?[)\]）】]")  # "(Live)", "[Remastered]"
_JOINT = re.compile(r"[;,&、，]|\b(?:feat|ft|featuring)\b", re.IGNORECASE)
_SYLLABLE_WEIGHT = 1.5  # one letter of pinyin makes another word: 晴天 and 今天
_SHORTLIST = 12
_SHORTLISTED_FROM = 50
LIKE = 0.82
"""The least likeness at which a name is taken for what was said."""


def _words(name: str) -> list[str]:
    plain = unicodedata.normalize("NFKD", _ASIDE.sub("", name).replace("/", " ") or name)
    return words_of("".join(each for each in plain if not unicodedata.combining(each)))


def _keys(name: str) -> list[str]:
    """By sound. A syllable that is a numeral is mostly no number, so one key has no figures for it."""
    sounded, written = current().leeway.sounded, key(name)
    if (by_sound := sounded(written)) == written:
        return [written]
    return [by_sound, sounded("".join(filter(str.isalnum, "".join(_words(name)))))]


def key(name: str) -> str:
    """Its letters and digits, with no accents or spaces, and with numbers in figures."""
    language, words, parts = current(), _words(name), []
    at = int(len(words) > 1 and language.requests.has_cue("article", words[:1]))
    while at < len(words):
        numbers = language.slot_types["number"].read(words, at)
        end, number, _ = max(numbers, key=lambda reading: reading[0], default=(at + 1, words[at], 0))
        parts.append(str(number))
        at = end
    return "".join(filter(str.isalnum, "".join(parts)))


def with_members(artist: str) -> list[str]:
    """ "Beyoncé feat. Jay-Z" is wanted by those who ask for either."""
    return [artist, *_JOINT.split(artist)]


def last_word(name: str) -> list[str]:
    """ "Bach" for an artist, or "rock" for a genre."""
    return name.split()[-1:]


class Names:
    def __init__(
        self, names: Iterable[str], forms: Callable[[str], Iterable[str]] = lambda name: [name]
    ) -> None:
        """`forms` gives the ways in which a name may be asked for."""
        self._spellings: dict[str, tuple[str, ...]] = {}
        for name in sorted(filter(None, dict.fromkeys(names)), key=len):
            for letters in filter(None, {each for form in forms(name) for each in _keys(form)}):
                self._spellings[letters] = (*self._spellings.get(letters, ()), name)

    def find(self, said: str) -> tuple[float, tuple[str, ...]]:
        """The likeness, from 0 to 1, and every spelling of the likest name; none if that is below `LIKE`."""
        keys = _keys(said)
        heard, by_syllable = keys[0], len(keys) > 1
        if names := next(filter(None, map(self._spellings.get, keys)), None):
            same = tuple(name for name in names if key(name) == key(said)) if by_syllable else ()
            return 1.0, same or names
        if not (heard and self._spellings):
            return 0.0, ()
        from rapidfuzz import fuzz, process

        near = process.extract(
            heard, self._spellings.keys(), scorer=fuzz.ratio, limit=_SHORTLIST, score_cutoff=_SHORTLISTED_FROM
        )
        # "Radio 3" is spelt much like "Radio 4", and is something else.
        weight = _SYLLABLE_WEIGHT if by_syllable else 1
        spelt = {
            name: 1 - weight * (1 - ratio / 100)
            for name, ratio, _ in near
            if _figures(name) == _figures(heard)
        }
        apart = current().leeway.sound_index(spelt).near(heard)
        by_sound = {name: 0.97 - apart[name] / len(heard) for name in apart if spelt[name] > 0.55}
        likeness, best = max(((max(spelt[n], by_sound.get(n, 0)), n) for n in spelt), default=(0.0, ""))
        return (likeness, self._spellings[best]) if likeness >= LIKE else (0.0, ())


def _figures(letters: str) -> str:
    return "".join(filter(str.isdigit, letters))
