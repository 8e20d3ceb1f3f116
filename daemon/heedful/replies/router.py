"""Which intents a request may mean, best first."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from heedful.conversation.exchange import Fit
from heedful.replies.matching.matcher import MISHEARD_COST, UNKNOWN_COST, Match, Sentence
from heedful.replies.matching.numbers import is_numeral
from heedful.replies.matching.slots import SLOT_TYPES
from heedful.replies.matching.tokens import Token, tokenise
from heedful.replies.matching.vocabulary import DANGLING, SOFT, WEIGHTY
from heedful.replies.plan import Call
from heedful.replies.skill import Intent, Skill

MAX_WORDS = 120
MAX_PARTS = 6
_JOINTS = ("and", "then", "also", "plus")
_SIDE_TALK_COST = 1.5


@dataclass(frozen=True)
class Candidate:
    intent: Intent
    match: Match

    @property
    def call(self) -> Call:
        return Call(self.intent.name, self.match.words)

    @property
    def sure(self) -> bool:
        return self.match.cost < UNKNOWN_COST and not self.intent.in_context

    @property
    def open_ended(self) -> bool:
        """It ends in dictation, which may hold anything."""
        return self.intent.slots.get(self.match.last_slot or "") is SLOT_TYPES["text"]


class Router:
    """Holds no state, so any thread may use it."""

    def __init__(self, skills: Sequence[Skill]) -> None:
        self._skills = skills
        self.intents = {intent.name: intent for skill in skills for intent in skill.intents}

    def candidates(self, tokens: Sequence[Token], addressed: bool = True) -> list[Candidate]:
        """Of equal matches the earlier skill's comes first. Possible side talk must match closely."""
        if not 0 < len(tokens) <= MAX_WORDS:
            return []
        sentence = Sentence(tokens)
        found = [
            Candidate(intent, match)
            for skill in self._skills
            for intent in skill.intents
            if (match := _best_match(sentence, intent)) and (addressed or match.cost < _limit(sentence))
        ]
        return sorted(found, key=lambda candidate: round(candidate.match.cost, 3))

    def best(self, tokens: Sequence[Token]) -> Candidate | None:
        return next((candidate for candidate in self.candidates(tokens) if candidate.sure), None)

    def parts(
        self, tokens: Sequence[Token], room: int = MAX_PARTS
    ) -> list[tuple[Candidate, Sequence[Token]]]:
        """The requests in "delete the list and empty the bin"; empty unless there are several."""
        for at in list(_joints(tokens))[: 2 * MAX_PARTS] if room > 1 and len(tokens) <= MAX_WORDS else ():
            first, rest = self.best(tokens[:at]), tokens[at:]
            if first is None or first.open_ended:
                continue
            while rest and rest[0].word in _JOINTS:
                rest = rest[1:]
            verb = next((token for token in tokens if token.word not in SOFT and token.word in WEIGHTY), None)
            if rest and verb and rest[0].word in ("the", "my") and self.best([verb, *rest]):
                rest = [verb, *rest]  # "cancel the timer and the alarm"
            if more := self.parts(rest, room - 1):
                return [(first, tokens[:at]), *more]
            if last := self.best(rest):
                return [(first, tokens[:at]), (last, rest)]
            if self.best(tokens[: next(_joints(rest), len(rest)) + len(tokens) - len(rest)]) is None:
                break
        return []

    def fit(self, text: str) -> Fit:
        tokens = tokenise(text)
        if not tokens:
            return "none"
        found = self.candidates(tokens)
        best = next((candidate for candidate in found if not candidate.intent.in_context), None)
        last = tokens[-1].word
        if last in DANGLING and not (best and best.match.cost < 0.1 and text.rstrip().endswith("?")):
            return "unfinished"
        if best is None:
            if parts := self.parts(tokens):
                best = parts[-1][0]
            else:
                return "open" if found else "none"
        if best.intent.asks.keys() - best.match.words.keys():
            return "unfinished"
        if is_numeral(last) and best.intent.slots.get(best.match.last_slot or "") is SLOT_TYPES["duration"]:
            return "unfinished"  # "a timer for ten"
        return "complete" if best.sure and not best.open_ended else "open"


def _best_match(sentence: Sentence, intent: Intent) -> Match | None:
    skill = intent.skill
    on_topic = any(word in skill.keywords for word in sentence.words)
    matches = (
        sentence.match(template, skill.slot_types, intent.manner, on_topic) for template in intent.templates
    )
    found = min(filter(None, matches), key=lambda match: match.cost, default=None)
    # One misheard word proves nothing by itself: "been" is no request about the bin.
    return None if found and len(sentence.words) < 2 and found.cost >= MISHEARD_COST else found


def _limit(sentence: Sentence) -> float:
    return min(_SIDE_TALK_COST, 0.25 * len(sentence.words)) + 0.06 * len(sentence.words)


def _joints(tokens: Sequence[Token]) -> Iterator[int]:
    for at in range(1, len(tokens) - 1):
        before = tokens[at - 1]
        if before.word not in _JOINTS and (tokens[at].word in _JOINTS or before.ends_clause):
            yield at
