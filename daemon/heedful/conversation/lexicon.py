"""Reads an utterance against one language's word lists."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Literal

from heedful.conversation.phrasebook import Phrasebook
from heedful.conversation.tokens import SYLLABLE, Tokens, tokens

__all__ = ["Kind", "Lexicon", "Reading", "Tokens", "Weights", "tokens"]

Kind = Literal["filler", "backchannel", "resume", "stop", "hold", "louder", "quieter", "take"]

_SHORTEST_STEM = 6
_LIKE_THE_NAME = 0.6


@dataclass(frozen=True)
class Weights:
    """A language's fitted judge: logarithms of odds against talking on."""

    wording: Mapping[str, float]  # for each word or pair of words
    verdicts: Mapping[Literal["stop", "hold", "take"], Mapping[str, float]]  # for each feature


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
        return sum(0.5 if re.match(SYLLABLE, token) else 1 for token in set(self.others))

    def only(self, *kinds: Kind) -> bool:
        return not self.others and all(kind in kinds for kind in self.kinds)


class Lexicon:
    def __init__(
        self,
        entries: Iterable[tuple[str, Kind]],
        wake_word: str,
        also: Iterable[str] = (),
        phrasebook: Phrasebook | None = None,
        weights: Weights | None = None,
    ) -> None:
        """An entry that is listed twice has its last meaning. `also`: further wake words."""
        self.phrasebook = phrasebook or Phrasebook()
        self.weights = weights
        calls = [tokens(phrase) for phrase in (wake_word, *also)]
        self.wake_words = tuple(call[-1] for call in calls)
        self.wake_word = self.wake_words[0]
        self._call = {word for call in calls for word in call}
        self._entries: dict[Tokens, Kind] = {(name,): "filler" for name in self.wake_words}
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
        cover = self._cover(words)
        for number, (start, end, kind) in enumerate(cover):
            meant = tuple(
                word for at, to, each in cover[number:] if each != "filler" for word in words[at:to]
            )
            opens = words[start:] in self._openings or meant in self._openings
            unfinished |= opens and not others and "take" not in kinds
            if kind is None:
                others.append(words[start])
                continue
            kinds.append(kind)
            phrased_stop |= kind == "stop" and end - start > 1
            if kind in ("stop", "hold") and not others:
                leads = leads or kind
            elif kind == "resume" and not others:
                leads = None  # "no, please don't stop"
        return Reading(tuple(kinds), tuple(others), leads, unfinished, phrased_stop)

    def is_remark(self, text: str, ended: bool = True) -> bool:
        """A listed remark, perhaps between fillers and backchannels."""
        words = tokens(text)
        cover = self._cover(words)
        meant = [(start, end) for start, end, kind in cover if kind not in ("filler", "backchannel")]
        if not meant:
            return False
        starts = [start for start, _, _ in cover if start <= meant[0][0]]
        ends = [end for _, end, _ in cover if end >= meant[-1][1]]
        return any(
            self.phrasebook.is_remark(words[start:end], ended or end < len(words))
            for start in starts
            for end in ends
        )

    def before_name(self, text: str, heard: bool) -> str | None:
        """The words before a closing wake word. One that the wake engine has `heard` may be misspelt."""
        words = text.split()
        last = "".join(tokens(words[-1])) if words else ""
        likeness = max(SequenceMatcher(None, last, name).ratio() for name in self.wake_words)
        if likeness < (_LIKE_THE_NAME if heard else 1):
            return None
        words.pop()
        while words and set(tokens(words[-1])) <= self._call:
            words.pop()
        return " ".join(words).rstrip(",") or None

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
