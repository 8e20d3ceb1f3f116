"""Which intents some words may mean, best first."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache

from heedful.languages import current, mentions
from heedful.languages.costs import MISHEARD_COST, REPAIR_COST, UNKNOWN_COST
from heedful.languages.language import Sounds
from heedful.languages.tokens import Token
from heedful.replies.matching.gist import STRANGE_COST, Gist
from heedful.replies.matching.matcher import Match, Sentence
from heedful.replies.matching.templates import Sieve
from heedful.replies.repertoire import learned
from heedful.replies.repertoire.accounting import accounted
from heedful.replies.repertoire.candidate import Candidate
from heedful.replies.repertoire.labels import INTENTS, LABELS
from heedful.replies.repertoire.splitting import split
from heedful.replies.skill import Intent, Skill

__all__ = ["MAX_WORDS", "Candidate", "Router"]

MAX_WORDS = 120
_REMEMBERED = 128  # a request, its rival hearings and their parts
_MAX_GUESSED_WORDS = 20
_CONCEIVABLE = 0.01  # to the learned reader, which takes misheard words as they stand


class Router:
    """For the language that is in force when it is made. Any thread may use it."""

    def __init__(self, skills: Sequence[Skill]) -> None:
        self._skills = skills
        self._has_guests = any(skill.intents and not skill.built_in for skill in skills)
        self.keywords = frozenset(word for skill in skills for word in skill.keywords)
        self.subjects = [skill.subject for skill in skills if skill.subject]
        self.intents = {intent.name: intent for skill in skills for intent in skill.intents}
        intents = self.intents.values()
        self._sentence_sieve = Sieve((intent, each) for intent in intents for each in intent.templates)
        self._gist_sieve = Sieve((intent, each) for intent in intents for each in intent.gists)
        # The same words come for their fit, for their strain and for the reply, and are matched once.
        self._sentence_matches = lru_cache(_REMEMBERED)(lambda tokens: self._matches(Sentence(tokens)))
        self._misheard_matches = lru_cache(_REMEMBERED)(self._match_by_sound)
        self._learned_matches = lru_cache(_REMEMBERED)(lambda tokens: learned.read(tokens, self.intents))

    def candidates(self, tokens: Sequence[Token], addressed: bool = True) -> list[Candidate]:
        """Matches of the templates. Possible side talk must match closely."""
        found = self._sentence_matches(tuple(tokens[: MAX_WORDS + 1]))
        limit = float("inf") if addressed else 0.1 + 0.3 * min(len(tokens), 5) + 0.06 * len(tokens)
        return [candidate for candidate in found if candidate.match.cost < limit]

    def best(self, tokens: Sequence[Token]) -> Candidate | None:
        return next((candidate for candidate in self.candidates(tokens) if candidate.sure), None)

    def learned(self, tokens: Sequence[Token]) -> list[Candidate]:
        return list(self._learned_matches(tuple(tokens)))

    def guesses(self, tokens: Sequence[Token]) -> list[Candidate]:
        """Matches that take a word for one that it sounds like."""
        return list(self._misheard_matches(tuple(tokens))) if 2 < len(tokens) <= _MAX_GUESSED_WORDS else []

    def gists(self, tokens: Sequence[Token]) -> list[Candidate]:
        """Matches of an owner's intents that pass over words: by their keywords, then by their gists."""
        if not 1 < len(tokens) <= _MAX_GUESSED_WORDS or current().clauses.is_only_talk(
            [t.word for t in tokens]
        ):
            return []
        if not self._has_guests:
            return []
        loose = (each for each in self.candidates(tokens) if each.match.cost >= UNKNOWN_COST)
        sentence, found = Gist(tokens), []
        for intent, template in self._gist_sieve.possible(sentence.vocabulary):
            match = sentence.match(template, intent.skill.slot_types, intent.manner, on_topic=True)
            # The more that bears it out, the more strange words it may hold.
            room = 4 if _has_keyword(sentence, intent) else 2
            if match and match.cost < STRANGE_COST * (room + len(match.words)):
                found.append(Candidate(intent, replace(match, cost=UNKNOWN_COST + match.cost), "gist"))
        return [accounted(each, tokens, each.intent.words) for each in (*loose, *_ranked(found))]

    def parts(self, tokens: Sequence[Token]) -> list[tuple[Candidate, Sequence[Token]]]:
        """The requests in "delete the list and empty the bin"; empty unless there are several, all sure."""
        clauses = split(tokens, self)
        found: list[tuple[Candidate, Sequence[Token]]] = [
            (best, clause) for clause in clauses if (best := self.best(clause))
        ]
        return found if len(found) == len(clauses) > 1 else []

    def _matches(self, sentence: Sentence) -> list[Candidate]:
        if not 0 < len(sentence.words) <= MAX_WORDS:
            return []
        best: dict[Intent, Match] = {}
        for intent, template in self._sentence_sieve.possible(sentence.vocabulary):
            # The learned reader stands behind the built-in templates; an owner's have only their keywords.
            on_topic = not intent.skill.built_in and _has_keyword(sentence, intent)
            match = sentence.match(template, intent.skill.slot_types, intent.manner, on_topic)
            if match and (intent not in best or match.cost < best[intent].cost):
                best[intent] = match
        # One misheard word proves nothing by itself: "been" is no request about the bin.
        limit = MISHEARD_COST if len(sentence.words) < 2 else float("inf")
        return _ranked(Candidate(intent, match) for intent, match in best.items() if match.cost < limit)

    def _match_by_sound(self, tokens: Sequence[Token]) -> list[Candidate]:
        ours = next((chance for label, chance in learned.chances(tokens).items() if label in INTENTS), 0.0)
        if ours < _CONCEIVABLE and not self._has_guests:
            return []
        leeway = current().leeway
        repaired = leeway.as_likely_heard(tokens)
        sentence = Sentence(repaired, _sound_index(tuple(self._skills)))
        telling = sum(leeway.role(sentence.words, at, True) != "soft" for at in range(len(tokens)))
        found = []
        for candidate in self._matches(sentence):
            intent, careful = candidate.intent, candidate.intent.manner == "careful"
            on_topic = _has_keyword(sentence, intent) or not sentence.vocabulary.isdisjoint(
                intent.skill.keywords
            )
            if candidate.dictated and not _has_keyword(sentence, intent):
                continue  # dictation fits anything, so it bears nothing out
            repairs = 2 if on_topic and len(tokens) > 4 and not careful else 1
            close = candidate.match.cost < REPAIR_COST * (repairs + 0.75)
            if close and telling > repairs and (on_topic or not careful):
                chance = learned.chances(tokens)[LABELS[intent.name]] if intent.name in LABELS else 1.0
                if chance >= (learned.LIKELY if careful else _CONCEIVABLE) and not learned.overrules(
                    candidate, tokens
                ):
                    found.append(replace(candidate, reader="sound", unsure=chance < learned.LIKELY))
        return found


def _has_keyword(sentence: Sentence, intent: Intent) -> bool:
    return mentions(sentence.words, intent.skill.keywords)


def _ranked(candidates: Iterable[Candidate]) -> list[Candidate]:
    """Of equal matches the earlier skill's comes first."""
    return sorted(candidates, key=lambda candidate: round(candidate.match.cost, 3))


@lru_cache(maxsize=3)
def _sound_index(skills: tuple[Skill, ...]) -> Sounds:
    return current().leeway.sound_index(word for skill in skills for i in skill.intents for word in i.words)
