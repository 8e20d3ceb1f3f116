"""Finds the cheapest way through a template.

hassil's own matcher wants every word accounted for. Speech has lead-ins, courtesies and misheard words, so
this one charges a little for each, and the caller compares the totals.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from heedful.replies.matching import vocabulary
from heedful.replies.matching.numbers import is_numeral
from heedful.replies.matching.slots import AMENDMENT, SlotType
from heedful.replies.matching.sounds import SoundIndex
from heedful.replies.matching.templates import Chain, Choice, Node, Slot, Template
from heedful.replies.matching.tokens import Token, written
from heedful.replies.matching.words import phrase_ends

Manner = Literal["question", "command", "careful"]
"""How forgiving to be. A careful intent, one that destroys something, passes over no unknown word."""

UNKNOWN_COST = 10.0
MISHEARD_COST = 0.9
REPAIR_COST = 3.0
NEVER = 4 * UNKNOWN_COST
_COURTESY_COST = 0.02
_SOFT_COST = 0.15
_INFLECTION_COST = 0.2
_UNTELLING = vocabulary.SOFT | vocabulary.COURTESY
_PAST_SETTING = vocabulary.word_set("is are have did got any what which when")
_SMALL_WORDS = vocabulary.word_set("were was is are or off am if did")

_Meaning = tuple[str, int, float]  # a word that may have been meant, where it ends, and the cost
_Path = tuple[float, tuple[tuple[str, int, int], ...]]  # its cost, and the span of each slot
_Paths = dict[int, _Path]  # the best one to each position


@dataclass(frozen=True)
class Match:
    cost: float
    words: Mapping[str, str]
    last_slot: str | None  # the slot that runs to the end of the sentence


class Sentence:
    """Tokens, with all that can be worked out once for every template.

    Given `sounds`, words may also stand for those that they sound like.
    """

    def __init__(self, tokens: Sequence[Token], sounds: SoundIndex | None = None) -> None:
        self.tokens = tokens
        self.words = [token.word for token in tokens]
        self.starts = _lead_ins(self.words)
        self.meanings = [_meanings(self.words, at, at in self.starts) for at in range(len(tokens))] + [[]]
        if sounds:
            for at in range(len(tokens)):
                self.meanings[at] += _sound_alikes(self.words, at, sounds)
        self.vocabulary = frozenset(word for meanings in self.meanings for word, _, _ in meanings)
        self._telling = sum(word not in _UNTELLING for word in self.words)
        self._opens_with_noise = bool(tokens) and self._skip_cost(0, False, True) == UNKNOWN_COST
        self._readings: dict[tuple[int, int], list[tuple[int, float]]] = {}
        self._skips: dict[tuple[bool, bool], list[list[tuple[int, float]]]] = {}

    def match(
        self,
        template: Template,
        types: Mapping[str, SlotType],
        manner: Manner = "command",
        on_topic: bool = False,
    ) -> Match | None:
        """`on_topic` lets it pass over a word or two that it does not know."""
        if any(map(self.vocabulary.isdisjoint, template.needs)):
            return None
        walk = _Walk(self, types, self._skips_for(manner == "question", on_topic and manner != "careful"))
        paths: _Paths = {}
        for start, cost in self.starts.items():
            walk.arrive(paths, start, cost, ())
        if manner != "careful" and self._opens_with_noise:
            walk.arrive(paths, 1, UNKNOWN_COST, ())  # the tail of the wake word, misheard
        found = walk.through(template.root, paths).get(len(self.words))
        if found is None or (found[0] >= UNKNOWN_COST and self._telling < 2 + found[0] // UNKNOWN_COST):
            return None
        words: dict[str, str] = {}
        for name, start, end in found[1]:
            said = written(self.tokens[start:end]) or " ".join(self.words[start:end])
            words[name] = words[name] + AMENDMENT + said if name in words else said
        return Match(
            found[0], words, next((name for name, _, end in found[1] if end == len(self.words)), None)
        )

    def readings(self, kind: SlotType, at: int) -> list[tuple[int, float]]:
        key = (id(kind), at)
        if key not in self._readings:
            self._readings[key] = [(end, cost) for end, _, cost in kind.read(self.words, at)]
        return self._readings[key]

    def _skips_for(self, asking: bool, unknown: bool) -> list[list[tuple[int, float]]]:
        """For each position: where one can get to without matching anything, and at what cost."""
        if (asking, unknown) not in self._skips:
            skips = [[(at, 0.0)] for at in range(len(self.words) + 1)]
            for at in reversed(range(len(self.words))):
                hops = {at + 1: self._skip_cost(at, asking, unknown)}
                for end in phrase_ends(self.words, at, vocabulary.CLOSING_PHRASES):
                    hops[end] = _COURTESY_COST
                best: dict[int, float] = {}
                for start, cost in hops.items():
                    for end, more in skips[start]:
                        if cost + more < best.get(end, NEVER):
                            best[end] = cost + more
                skips[at] += best.items()
            self._skips[asking, unknown] = skips
        return self._skips[asking, unknown]

    def _skip_cost(self, at: int, asking: bool, unknown: bool) -> float:
        word = self.words[at]
        if word in vocabulary.COURTESY:
            return _COURTESY_COST
        if word in vocabulary.SOFT or (asking and word in vocabulary.ASKING):
            return _SOFT_COST
        before = self.words[:at]
        if asking and word == "set" and not _PAST_SETTING.isdisjoint(before):
            return _SOFT_COST
        if asking and word in ("if", "whether") and before and before[-1] in ("check", "see", "know", "me"):
            return _SOFT_COST
        if at and word == self.words[at - 1] and not is_numeral(word):  # a stammer
            return _SOFT_COST
        if unknown and word not in vocabulary.WEIGHTY and not is_numeral(word):
            return UNKNOWN_COST
        return NEVER


class _Walk:
    def __init__(
        self, sentence: Sentence, types: Mapping[str, SlotType], skips: list[list[tuple[int, float]]]
    ) -> None:
        self._sentence = sentence
        self._types = types
        self._skips = skips

    def arrive(self, paths: _Paths, at: int, cost: float, spans: tuple[tuple[str, int, int], ...]) -> None:
        for end, more in self._skips[at]:
            if cost + more < (paths[end][0] if end in paths else NEVER):
                paths[end] = (cost + more, spans)

    def through(self, node: Node, paths: _Paths) -> _Paths:
        reached: _Paths = {}
        if isinstance(node, frozenset):
            if not node.isdisjoint(self._sentence.vocabulary):
                for at, (cost, spans) in paths.items():
                    for word, end, more in self._sentence.meanings[at]:
                        if word in node:
                            self.arrive(reached, end, cost + more, spans)
        elif isinstance(node, Slot):
            for at, (cost, spans) in paths.items():
                for end, more in self._sentence.readings(self._types[node.kind], at):
                    self.arrive(reached, end, cost + more, (*spans, (node.name, at, end)))
        elif isinstance(node, Choice):
            for option in node.options:
                _keep_cheapest(reached, self.through(option, paths))
        elif node.any_order:
            return self._in_any_order(node, paths)
        else:
            reached = paths
            for part in node.parts:
                if not (reached := self.through(part, reached)):
                    break
        return reached

    def _in_any_order(self, node: Chain, paths: _Paths) -> _Paths:
        after_parts: list[_Paths] = [paths, *({} for _ in range(1, 1 << len(node.parts)))]
        for used, so_far in enumerate(after_parts):
            for number, part in enumerate(node.parts):
                if so_far and not used & 1 << number:
                    _keep_cheapest(after_parts[used | 1 << number], self.through(part, so_far))
        return after_parts[-1]


def _keep_cheapest(paths: _Paths, others: _Paths) -> None:
    for at, path in others.items():
        if at not in paths or path[0] < paths[at][0]:
            paths[at] = path


def _meanings(words: Sequence[str], at: int, opens: bool) -> list[_Meaning]:
    word = words[at]
    meanings = [(word, at + 1, 0.0)]
    for end in range(at + 1, min(at + 3, len(words)) + 1):
        phrase = " ".join(words[at:end])
        meanings += [(meant, end, MISHEARD_COST) for meant in vocabulary.MIGHT_MEAN.get(phrase, ())]
        meanings += [(meant, end, _INFLECTION_COST) for meant in vocabulary.MEANS.get(phrase, ())]
    stems = [word[:-1] if word.endswith("s") else word + "s"] if len(word) > 3 else []
    if len(word) > 5 and word.endswith("ing") and (opens or words[at - 1] in ("mind", "try", "about")):
        stems += [word[:-3], word[:-3] + "e", word[:-4]]
    if len(word) > 4 and word.endswith("ed") and opens:  # "cancel the" is heard as "canceled the"
        stems += [word[:-1], word[:-2], word[:-3]]
    return meanings + [(stem, at + 1, _INFLECTION_COST) for stem in stems]


def _sound_alikes(words: Sequence[str], at: int, sounds: SoundIndex) -> list[_Meaning]:
    meanings = []
    for end in range(at + 1, min(at + 2, len(words)) + 1):
        heard = words[at:end]
        if is_numeral(heard[-1]) or heard[-1] in vocabulary.NEGATIONS:
            break
        # A small word may be half of one that was split in two: "were moved".
        weighty = [word for word in heard if word in vocabulary.WEIGHTY]
        if weighty and (len(weighty) == len(heard) or weighty[0] not in _SMALL_WORDS):
            continue
        near = sounds.near("".join(words[at:end]))
        meanings += [
            (word, end, REPAIR_COST + apart) for word, apart in near.items() if word not in words[at:end]
        ]
    return meanings


def _lead_ins(words: Sequence[str]) -> dict[int, float]:
    """Where the request proper may begin."""
    starts = {0: 0.0}
    for at, word in enumerate(words):
        if at not in starts:
            continue
        ends = phrase_ends(words, at, vocabulary.LEAD_IN_PHRASES)
        if word in vocabulary.LEAD_INS:
            ends.append(at + 1)
        if word == "hey" and at + 2 < len(words) and words[at + 1] not in vocabulary.WEIGHTY:
            starts.setdefault(at + 2, starts[at] + MISHEARD_COST)
        for end in ends:
            cost = starts[at] + (MISHEARD_COST if word == "stop" else _COURTESY_COST)
            starts[end] = min(cost, starts.get(end, cost))
    return starts
