"""Reads an utterance against one language's word lists."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

Kind = Literal["filler", "backchannel", "resume", "stop", "hold", "louder", "quieter", "take"]
Tokens = tuple[str, ...]

# Recognisers disagree about spaces in these scripts, so each syllable is a token.
_SYLLABLE = r"[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7a3]"
_TOKEN = re.compile(rf"{_SYLLABLE}|(?:(?!{_SYLLABLE})[^\s\x00-/:-@\[-`{{-~\u2000-\u206f\u3000-\u303f¿¡«»])+")
_SHORTEST_STEM = 6


def tokens(text: str) -> Tokens:
    plain = re.sub("['’]", "", unicodedata.normalize("NFKC", text).casefold())
    return tuple(_TOKEN.findall(re.sub(r"([a-z])\1{2,}", r"\1\1", plain)))


@dataclass(frozen=True)
class Reading:
    kinds: tuple[Kind, ...]  # of the list entries found, in order
    others: Tokens  # what no entry covers
    leads: Kind | None  # the first stop or hold entry, if only list entries come before it
    unfinished: bool  # it is made of entries and ends with the first part of one to be talked through
    phrased_stop: bool = False  # it holds a stop entry of several words, which is no accident anywhere

    @property
    def other_words(self) -> float:
        """A repeated word counts once, and a syllable as half a word."""
        return sum(0.5 if re.match(_SYLLABLE, token) else 1 for token in set(self.others))

    def only(self, *kinds: Kind) -> bool:
        return not self.others and all(kind in kinds for kind in self.kinds)


class Lexicon:
    def __init__(self, entries: Iterable[tuple[str, Kind]], wake_word: str) -> None:
        """An entry that is listed twice has its last meaning."""
        self.wake_word = tokens(wake_word)[-1]
        self._entries: dict[Tokens, Kind] = {(self.wake_word,): "filler"}
        self._entries |= {tokens(entry): kind for entry, kind in entries}
        # A long backchannel is judged before its end, when it reads "definite" or "absolute".
        stems: dict[Tokens, Kind] = {
            (entry[0][:length],): kind
            for entry, kind in self._entries.items()
            if kind == "backchannel" and len(entry) == 1
            for length in range(_SHORTEST_STEM, len(entry[0]))
        }
        self._entries = {**stems, **self._entries}
        self._longest = max(map(len, self._entries))
        self._backchannel_openings = self._openings_of("backchannel", "resume")
        self._openings = self._backchannel_openings | self._openings_of("louder", "quieter")

    def _openings_of(self, *kinds: Kind) -> set[Tokens]:
        entries = (entry for entry, kind in self._entries.items() if kind in kinds)
        return {entry[:length] for entry in entries for length in range(1, len(entry))}

    def read(self, text: str) -> Reading:
        words = tokens(text)
        kinds: list[Kind] = []
        others: list[str] = []
        leads: Kind | None = None
        unfinished = phrased_stop = False
        for start, end, kind in self._cover(words):
            unfinished |= not others and words[start:] in self._openings
            if kind is None:
                others.append(words[start])
                continue
            kinds.append(kind)
            phrased_stop |= kind == "stop" and end - start > 1
            if kind in ("stop", "hold") and not others:
                leads = leads or kind
        return Reading(tuple(kinds), tuple(others), leads, unfinished, phrased_stop)

    def may_become_backchannel(self, text: str, said: int) -> bool:
        """For speech that is cut off after at most `said` words, so that the last and any more are guesses:
        "keep the" for "keep going"."""
        opening = tokens(text)[:-1][:said]
        return opening in self._backchannel_openings and opening != ("i",)  # too many requests begin so

    def _cover(self, words: Tokens) -> list[tuple[int, int, Kind | None]]:
        """The split into entries that leaves the fewest words over, and then has the fewest entries:
        "don't stop" is one backchannel, not a word and a stop."""
        best: list[tuple[int, int, int, Kind | None]] = [(0, 0, 0, None)] * (len(words) + 1)
        for start in reversed(range(len(words))):
            left, pieces = best[start + 1][:2]
            best[start] = (left + 1, pieces + 1, start + 1, None)
            for end in range(start + 1, min(len(words), start + self._longest) + 1):
                kind = self._entries.get(words[start:end])
                if kind and (best[end][0], best[end][1] + 1) < best[start][:2]:
                    best[start] = (best[end][0], best[end][1] + 1, end, kind)
        cover, start = [], 0
        while start < len(words):
            cover.append((start, *best[start][2:]))
            start = best[start][2]
        return cover
