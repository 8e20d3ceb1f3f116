"""Finds the cheapest way through a template.

hassil's own matcher wants the very words of a template. Speech has lead-ins, courtesies and misheard words,
so this one charges a little for each, and the caller compares the totals.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from heedful.languages import current
from heedful.languages.costs import COURTESY_COST, MISHEARD_COST, NEVER, REPAIR_COST, SOFT_COST, UNKNOWN_COST
from heedful.languages.language import Sounds
from heedful.languages.tokens import Token, exactly, written
from heedful.languages.values import AMENDMENT, SlotType
from heedful.replies.matching.templates import Chain, Choice, Node, Slot, Template

__all__ = ["MISHEARD_COST", "NEVER", "REPAIR_COST", "UNKNOWN_COST", "Manner", "Match", "Sentence"]

Manner = Literal["question", "command", "careful"]
"""How forgiving to be. A careful intent, one that destroys something, passes over no unknown word."""

_SPLIT_COST = 0.005  # of reading one value as two halves
_Span = tuple[str, int, int, Any]  # a slot's name (none for a word of the template), its place and its value
_Path = tuple[float, tuple[_Span, ...]]  # its cost, and its slots
_Paths = dict[int, _Path]  # the best one to each position


@dataclass(frozen=True)
class Match:
    cost: float
    words: Mapping[str, str]
    last_slot: str | None  # the slot that runs to the end of the sentence
    filled: frozenset[int] = frozenset()  # the positions of the words in its slots
    matched: frozenset[int] = frozenset()  # and of those that the template itself has


class Sentence:
    """Tokens, with all that can be worked out once for every template.

    Given `sounds`, words may also stand for those that they sound like.
    """

    def __init__(self, tokens: Sequence[Token], sounds: Sounds | None = None) -> None:
        self._leeway = leeway = current().leeway
        self.tokens = tokens
        self.words = words = [token.word for token in tokens]
        self.starts = leeway.starts(words)
        self.meanings = [leeway.meanings(words, at, at in self.starts) for at in range(len(words))] + [[]]
        if sounds:
            for at in range(len(tokens)):
                self.meanings[at] += leeway.sound_alikes(words, at, sounds)
        self.vocabulary = frozenset(word for meanings in self.meanings for word, _, _ in meanings)
        self.roles = [leeway.role(words, at, False) for at in range(len(words))]
        # Where the speaker goes on after taking something back: "at five, no, six".
        self.resumes = [current().corrections.resumes_after(words, at) for at in range(len(words) + 1)]
        self._readings: dict[tuple[int, int], list[tuple[int, Any, float]]] = {}
        self._skips: dict[tuple[bool, bool], list[list[tuple[int, float]]]] = {}

    def match(
        self,
        template: Template,
        types: Mapping[str, SlotType],
        manner: Manner = "command",
        on_topic: bool = False,
    ) -> Match | None:
        """`on_topic` lets it pass over a word or two that it does not know, at `UNKNOWN_COST` each."""
        if any(map(self.vocabulary.isdisjoint, template.needs)):
            return None
        walk = _Walk(self, types, self._skips_for(manner == "question", on_topic and manner != "careful"))
        paths: _Paths = {}
        for start, cost in self.starts.items():
            walk.arrive(paths, start, cost, ())
        found = walk.through(template.root, paths).get(len(self.words))
        if found is None or not self._bears_out(found[0]):
            return None
        slots = [span for span in found[1] if span[0]]
        words: dict[str, str] = {}
        for name, start, end, value in slots:
            as_said = exactly if value is None else written
            said = as_said(self.tokens[start:end]) or " ".join(self.words[start:end])
            words[name] = words[name] + AMENDMENT + said if name in words else said
        last_slot = next((name for name, _, end, _ in slots if end == len(self.words)), None)
        filled = frozenset(at for _, start, end, _ in slots for at in range(start, end))
        taken = frozenset(at for _, start, end, _ in found[1] for at in range(start, end))
        return Match(found[0], words, last_slot, filled, taken - filled)

    def readings(self, kind: SlotType, at: int) -> list[tuple[int, float]]:
        return [(end, cost) for end, _, cost in self.values(kind, at)]

    def values(self, kind: SlotType, at: int) -> list[tuple[int, Any, float]]:
        key = (id(kind), at)
        if key not in self._readings:
            self._readings[key] = list(kind.read(self.words, at)) if at < len(self.words) else []
        return self._readings[key]

    def _bears_out(self, cost: float) -> bool:
        telling = sum(role not in ("soft", "courtesy") for role in self.roles)
        return cost < UNKNOWN_COST or telling >= 2 + cost // UNKNOWN_COST

    def _skips_for(self, asking: bool, unknown: bool) -> list[list[tuple[int, float]]]:
        """For each position: where one can get to without matching anything, and at what cost."""
        if (asking, unknown) not in self._skips:
            skips = [[(at, 0.0)] for at in range(len(self.words) + 1)]
            for at in reversed(range(len(self.words))):
                hops = {at + 1: self._skip_cost(at, asking, unknown)}
                hops |= dict.fromkeys(self._leeway.closings(self.words, at), COURTESY_COST)
                best: dict[int, float] = {}
                for start, cost in hops.items():
                    for end, more in skips[start]:
                        if cost + more < best.get(end, NEVER):
                            best[end] = cost + more
                skips[at] += best.items()
            self._skips[asking, unknown] = skips
        return self._skips[asking, unknown]

    def _skip_cost(self, at: int, asking: bool, unknown: bool) -> float:
        role = self._leeway.role(self.words, at, asking)
        if role in ("plain", "unknown"):
            return UNKNOWN_COST if unknown else NEVER
        return {"courtesy": COURTESY_COST, "soft": SOFT_COST}.get(role, NEVER)


class _Walk:
    def __init__(
        self, sentence: Sentence, types: Mapping[str, SlotType], skips: list[list[tuple[int, float]]]
    ) -> None:
        self._sentence = sentence
        self._types = types
        self._skips = skips

    def arrive(self, paths: _Paths, at: int, cost: float, spans: tuple[_Span, ...]) -> None:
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
                            self.arrive(reached, end, cost + more, (*spans, ("", at, end, None)))
        elif isinstance(node, Slot):
            for at, (cost, spans) in paths.items():
                self._fill(reached, node, at, cost, spans)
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

    def _fill(self, reached: _Paths, slot: Slot, at: int, cost: float, spans: tuple[_Span, ...]) -> None:
        kind, sentence = self._types[slot.kind], self._sentence
        earlier = [value for name, _, _, value in spans if name == slot.name]
        for end, value, more in sentence.values(kind, at):
            if not (
                kind.joins(None, value) if not earlier else all(kind.joins(old, value) for old in earlier)
            ):
                continue
            filled = (*spans, (slot.name, at, end, value))
            self.arrive(reached, end, cost + more + _SPLIT_COST * bool(earlier), filled)
            if (start := sentence.resumes[end]) and kind.name != "text":
                for last, new, doubt in sentence.values(kind, start):
                    repaired = (*filled, (slot.name, start, last, new))
                    self.arrive(reached, last, cost + COURTESY_COST + min(more, doubt), repaired)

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
