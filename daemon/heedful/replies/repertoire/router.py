"""Which intents a request may mean, best first."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import dropwhile

from heedful.replies.matching.gist import STRANGE_COST, Gist
from heedful.replies.matching.matcher import MISHEARD_COST, REPAIR_COST, UNKNOWN_COST, Match, Sentence
from heedful.replies.matching.slots import SLOT_TYPES
from heedful.replies.matching.sounds import SoundIndex, with_likely_numbers
from heedful.replies.matching.templates import Sieve
from heedful.replies.matching.tokens import Token, words_of
from heedful.replies.matching.vocabulary import ASKING, NEGATIONS, SOFT, WEIGHTY
from heedful.replies.plan import Call
from heedful.replies.skill import Intent, Skill

_MAX_WORDS = 120
_REMEMBERED = 64  # a request, its rival hearings and their parts
_MAX_JOINTS = 8
_JOINTS = ("and", "then", "also")
_MAX_GUESSED_WORDS = 20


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
    def missing(self) -> int:
        """How many details would have to be asked for."""
        return len(self.intent.asks.keys() - self.match.words.keys())

    @property
    def dictated(self) -> bool:
        return any(self.intent.slots[slot] is SLOT_TYPES["text"] for slot in self.match.words)

    def dictated_over(self, words: Sequence[str]) -> bool:
        """Whether one of these words was taken for dictation."""
        texts = (
            said for slot, said in self.match.words.items() if self.intent.slots[slot] is SLOT_TYPES["text"]
        )
        return any(word in words for text in texts for word in words_of(text))

    @property
    def open_ended(self) -> bool:
        """It ends in dictation, which may hold anything."""
        return self.ends_in("text")

    def ends_in(self, slot_type: str) -> bool:
        return self.intent.slots.get(self.match.last_slot or "") is SLOT_TYPES[slot_type]


class Router:
    """Any thread may use it."""

    def __init__(self, skills: Sequence[Skill]) -> None:
        self._skills = skills
        self._keywords = frozenset(word for skill in skills for word in skill.keywords)
        self.subjects = [skill.subject for skill in skills if skill.subject]
        self.intents = {intent.name: intent for skill in skills for intent in skill.intents}
        intents = self.intents.values()
        self._sentence_sieve = Sieve((intent, each) for intent in intents for each in intent.templates)
        self._gist_sieve = Sieve((intent, each) for intent in intents for each in intent.gists)
        # The same words come for their fit, for their strain and for the reply, and are matched once.
        self._sentence_matches = lru_cache(_REMEMBERED)(lambda tokens: self._matches(Sentence(tokens)))
        self._misheard_matches = lru_cache(_REMEMBERED)(self._match_by_sound)
        self._gist_matches = lru_cache(_REMEMBERED)(self._match_gists)

    def candidates(self, tokens: Sequence[Token], addressed: bool = True) -> list[Candidate]:
        """Possible side talk must match closely."""
        found = self._sentence_matches(tuple(tokens[: _MAX_WORDS + 1]))
        limit = float("inf") if addressed else 0.1 + 0.3 * min(len(tokens), 5) + 0.06 * len(tokens)
        return [candidate for candidate in found if candidate.match.cost < limit]

    def guesses(self, tokens: Sequence[Token]) -> list[Candidate]:
        """Matches that take a word for one that it sounds like, then those that pass over unknown words."""
        loose = [candidate for candidate in self.candidates(tokens) if candidate.match.cost >= UNKNOWN_COST]
        fits = 2 < len(tokens) <= _MAX_GUESSED_WORDS
        return self._misheard_matches(tuple(tokens)) + loose if fits else loose

    def gists(self, tokens: Sequence[Token]) -> list[Candidate]:
        """Matches of the telling words alone."""
        return list(self._gist_matches(tuple(tokens))) if 1 < len(tokens) <= _MAX_GUESSED_WORDS else []

    def best(self, tokens: Sequence[Token]) -> Candidate | None:
        return next((candidate for candidate in self.candidates(tokens) if candidate.sure), None)

    def parts(self, tokens: Sequence[Token]) -> list[tuple[Candidate, Sequence[Token]]]:
        """The requests in "delete the list and empty the bin"; empty unless there are several."""
        cuts = [0, *_joints(tokens), len(tokens)]
        if not 2 < len(cuts) <= _MAX_JOINTS + 2 or len(tokens) > _MAX_WORDS:
            return []
        verb = next((token for token in tokens if token.word not in SOFT and token.word in WEIGHTY), None)
        found: dict[int, list[tuple[Candidate, Sequence[Token]]]] = {0: []}  # the best way to each cut
        for number, start in enumerate(cuts[:-1]):
            for end in cuts[number + 1 :] if start in found else ():
                part = list(dropwhile(lambda token: token.word in _JOINTS, tokens[start:end]))
                if start and verb and part and part[0].word in ("the", "my") and self.best([verb, *part]):
                    part = [verb, *part]  # "cancel the timer and the alarm"
                best = self.best(part) if end - start < len(tokens) else None
                # Dictation may hold anything, so nothing after it is a request of its own.
                if (
                    best
                    and (end == len(tokens) or not best.open_ended)
                    and len(found.get(end, ())) <= len(found[start])
                ):
                    found[end] = [*found[start], (best, part)]
        return found.get(len(tokens), [])

    def _matches(self, sentence: Sentence) -> list[Candidate]:
        if not 0 < len(sentence.words) <= _MAX_WORDS:
            return []
        best: dict[Intent, Match] = {}
        for intent, template in self._sentence_sieve.possible(sentence.vocabulary):
            on_topic = _has_keyword(sentence, intent)
            match = sentence.match(template, intent.skill.slot_types, intent.manner, on_topic)
            if match and (intent not in best or match.cost < best[intent].cost):
                best[intent] = match
        # One misheard word proves nothing by itself: "been" is no request about the bin.
        limit = MISHEARD_COST if len(sentence.words) < 2 else float("inf")
        return _ranked(Candidate(intent, match) for intent, match in best.items() if match.cost < limit)

    def _match_by_sound(self, tokens: Sequence[Token]) -> list[Candidate]:
        sentence = Sentence(with_likely_numbers(tokens), _sound_index(tuple(self._skills)))
        telling = sum(word not in SOFT and word not in ASKING for word in sentence.words)
        found = []
        for candidate in self._matches(sentence):
            intent, careful = candidate.intent, candidate.intent.manner == "careful"
            on_topic = not sentence.vocabulary.isdisjoint(intent.skill.keywords)
            if candidate.dictated and not _has_keyword(sentence, intent):
                continue  # dictation fits anything, so it bears nothing out
            repairs = 2 if on_topic and len(tokens) > 4 and not careful else 1
            close = candidate.match.cost < REPAIR_COST * (repairs + 0.75)
            if close and telling > repairs and (on_topic or not careful):
                found.append(candidate)
        return found

    def _match_gists(self, tokens: Sequence[Token]) -> list[Candidate]:
        sentence, found = Gist(tokens, self._keywords), []
        for intent, template in self._gist_sieve.possible(sentence.vocabulary):
            match = sentence.match(template, intent.skill.slot_types, intent.manner, on_topic=True)
            # The more that bears it out, the more strange words it may hold.
            room = 4 if _has_keyword(sentence, intent) else 2
            if match and match.cost < STRANGE_COST * (room + len(match.words)):
                found.append(Candidate(intent, replace(match, cost=UNKNOWN_COST + match.cost)))
        return _ranked(found)


def _has_keyword(sentence: Sentence, intent: Intent) -> bool:
    return any(word in intent.skill.keywords for word in sentence.words)


def _ranked(candidates: Iterable[Candidate]) -> list[Candidate]:
    """Of equal matches the earlier skill's comes first."""
    return sorted(candidates, key=lambda candidate: round(candidate.match.cost, 3))


@lru_cache(maxsize=2)
def _sound_index(skills: tuple[Skill, ...]) -> SoundIndex:
    templates = (template for skill in skills for intent in skill.intents for template in intent.templates)
    words = frozenset().union(*(template.words for template in templates)) - SOFT - NEGATIONS
    return SoundIndex(word for word in words if len(word) > 2)


def _joints(tokens: Sequence[Token]) -> Iterator[int]:
    for at in range(1, len(tokens) - 1):
        before = tokens[at - 1]
        if before.word not in _JOINTS and (tokens[at].word in _JOINTS or before.ends_clause):
            yield at
