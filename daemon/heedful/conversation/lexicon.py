"""Reads an utterance against one language's word lists."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Literal

from heedful.conversation.phrasebook import Phrasebook
from heedful.conversation.phrases import Phrases
from heedful.conversation.tokens import SYLLABLE, Tokens, is_syllable, tokens, word_count

__all__ = ["Kind", "Lexicon", "Reading", "Tokens", "Weights", "tokens"]

Kind = Literal["filler", "backchannel", "resume", "stop", "hold", "louder", "quieter", "take"]

_SHORTEST_STEM = 6
_LIKE_THE_NAME = 0.6
_WRITTEN = re.compile(rf"{SYLLABLE}\W*|(?:(?!{SYLLABLE})\S)+\s*")  # a word or syllable, and what trails it


@dataclass(frozen=True)
class Weights:
    """A language's fitted judge: logarithms of odds against talking on."""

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
        """A repeated word counts once."""
        return word_count(set(self.others))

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
        spellings: Iterable[str] = (),
    ) -> None:
        """An entry that is listed twice has its last meaning. `also`: further wake words.
        `spellings`: their names as this language writes them."""
        self.phrasebook = phrasebook or Phrasebook()
        self.weights = weights
        self.script = self.phrasebook.script
        self._tokens = self.script.tokens
        phrases = [wake_word, *also]
        calls = [tokens(phrase) for phrase in phrases]
        self.wake_words = tuple(call[-1] for call in calls)
        self.wake_word = self.wake_words[0]
        self._call = {word for call in calls for word in call if not is_syllable(word)}
        self._names = [
            self._tokens(phrase) if is_syllable(call[-1]) else call[-1:]
            for phrase, call in zip(phrases, calls, strict=True)
        ]
        self._names += map(self._tokens, spellings)
        self._entries: dict[Tokens, Kind] = dict.fromkeys(self._names, "filler")
        self._entries |= {self._tokens(entry): kind for entry, kind in entries}
        # A long backchannel is judged before its end, when it reads "definite" or "absolute".
        stems: dict[Tokens, Kind] = {
            (entry[0][:length],): kind
            for entry, kind in self._entries.items()
            if kind == "backchannel" and len(entry) == 1
            for length in range(_SHORTEST_STEM, len(entry[0]))
        }
        self._entries = {**stems, **self._entries}
        self._cover = Phrases(self._entries, self.script).cover
        self._backchannel_openings = self._openings_of("backchannel", "resume")
        self._openings = self._backchannel_openings | self._openings_of("louder", "quieter")

    def _openings_of(self, *kinds: Kind) -> set[Tokens]:
        entries = (entry for entry, kind in self._entries.items() if kind in kinds)
        return {entry[:length] for entry in entries for length in range(1, len(entry))}

    def read(self, text: str) -> Reading:
        words = self._tokens(text)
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
            # After an unlisted syllable, a filler or one listed syllable is likely part of a longer word.
            in_a_word = others and is_syllable(words[start]) and (kind == "filler" or end - start == 1)
            if kind is None or (in_a_word and kind != "take"):
                others += words[start:end]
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
        words = self._tokens(text)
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
        words = _WRITTEN.findall(text)
        likeness, length = max(
            (
                SequenceMatcher(
                    None, "".join(self._tokens("".join(words[-len(name) :]))), "".join(name)
                ).ratio(),
                len(name),
            )
            for name in self._names
        )
        if likeness < (_LIKE_THE_NAME if heard else 1):
            return None
        del words[-length:]
        while words and set(self._tokens(words[-1])) <= self._call:
            words.pop()
        return "".join(words).strip().rstrip(",，") or None

    def may_become_backchannel(self, text: str, said: int) -> bool:
        """For speech that is cut off after at most `said` words, so that the last and any more are guesses:
        "keep the" for "keep going"."""
        opening = self._tokens(text)[:-1][:said]
        return opening in self._backchannel_openings and opening != ("i",)  # too many requests begin so
