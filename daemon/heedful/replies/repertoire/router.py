"""Which intents a request may mean, best first."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import dropwhile

from heedful.conversation.exchange import Fit, Strain
from heedful.replies.matching.gist import STRANGE_COST, Gist
from heedful.replies.matching.matcher import MISHEARD_COST, REPAIR_COST, UNKNOWN_COST, Match, Sentence
from heedful.replies.matching.numbers import is_numeral
from heedful.replies.matching.slots import SLOT_TYPES
from heedful.replies.matching.sounds import SoundIndex, with_likely_numbers
from heedful.replies.matching.tokens import Token, tokenise, words_of
from heedful.replies.matching.vocabulary import (
    ASKING,
    DANGLING,
    LEAD_INS,
    NEGATIONS,
    OPENERS,
    SOFT,
    WEIGHTY,
    word_set,
)
from heedful.replies.plan import Call
from heedful.replies.skill import Intent, Skill

MAX_WORDS = 120
_MAX_JOINTS = 8
_JOINTS = ("and", "then", "also")
_MAX_GUESSED_WORDS = 20
_MISSING_STRAIN = 1.5  # for each detail that would have to be asked for
_LOOSE_STRAIN = 1.5
_VERBS = word_set("is are do does can was will left else")
_MAY_DANGLE = word_set("on as some")
_BARE = OPENERS | SOFT | LEAD_INS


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
    def complete(self) -> bool:
        """No detail would have to be asked for."""
        return self.intent.asks.keys() <= self.match.words.keys()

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
        return self.intent.slots.get(self.match.last_slot or "") is SLOT_TYPES["text"]


class Router:
    """Holds no state, so any thread may use it."""

    def __init__(self, skills: Sequence[Skill]) -> None:
        self._skills = skills
        self._keywords = frozenset(word for skill in skills for word in skill.keywords)
        self.subjects = [skill.subject for skill in skills if skill.subject]
        self.intents = {intent.name: intent for skill in skills for intent in skill.intents}

    def candidates(self, tokens: Sequence[Token], addressed: bool = True) -> list[Candidate]:
        """Possible side talk must match closely."""
        sentence = Sentence(tokens[: MAX_WORDS + 1])
        limit = float("inf") if addressed else 0.1 + 0.3 * min(len(tokens), 5) + 0.06 * len(tokens)
        return [candidate for candidate in self._matches(sentence) if candidate.match.cost < limit]

    def guesses(self, tokens: Sequence[Token]) -> list[Candidate]:
        """Matches that take a word for one that it sounds like, then those that pass over unknown words."""
        loose = [candidate for candidate in self.candidates(tokens) if candidate.match.cost >= UNKNOWN_COST]
        if not 2 < len(tokens) <= _MAX_GUESSED_WORDS:
            return loose
        sentence = Sentence(with_likely_numbers(tokens), _sound_index(tuple(self._skills)))
        found = []
        for candidate in self._matches(sentence):
            intent, cost = candidate.intent, candidate.match.cost
            on_topic = not sentence.vocabulary.isdisjoint(intent.skill.keywords)
            if candidate.dictated and not any(word in intent.skill.keywords for word in sentence.words):
                continue  # dictation fits anything, so it bears nothing out
            repairs = 2 if on_topic and len(tokens) > 4 and intent.manner != "careful" else 1
            telling = sum(word not in SOFT | ASKING for word in sentence.words)
            if (
                cost < REPAIR_COST * (repairs + 0.75)
                and telling > repairs
                and (on_topic or intent.manner != "careful")
            ):
                found.append(candidate)
        return found + loose

    def gists(self, tokens: Sequence[Token]) -> list[Candidate]:
        if not 1 < len(tokens) <= _MAX_GUESSED_WORDS:
            return []
        sentence, found = Gist(tokens, self._keywords), []
        for intent in self.intents.values():
            skill = intent.skill
            on_topic = any(word in skill.keywords for word in sentence.words)
            for template in intent.gists:
                match = sentence.match(template, skill.slot_types, intent.manner, on_topic=True)
                # The more that bears it out, the more strange words it may hold.
                if match and match.cost < STRANGE_COST * (2 + 2 * on_topic + len(match.words)):
                    found.append(Candidate(intent, replace(match, cost=UNKNOWN_COST + match.cost)))
        return sorted(found, key=lambda candidate: round(candidate.match.cost, 3))

    def _matches(self, sentence: Sentence) -> list[Candidate]:
        """Of equal matches the earlier skill's comes first."""
        if not 0 < len(sentence.words) <= MAX_WORDS:
            return []
        matches = ((intent, _best_match(sentence, intent)) for intent in self.intents.values())
        found = [Candidate(intent, match) for intent, match in matches if match]
        return sorted(found, key=lambda candidate: round(candidate.match.cost, 3))

    def best(self, tokens: Sequence[Token]) -> Candidate | None:
        return next((candidate for candidate in self.candidates(tokens) if candidate.sure), None)

    def parts(self, tokens: Sequence[Token]) -> list[tuple[Candidate, Sequence[Token]]]:
        """The requests in "delete the list and empty the bin"; empty unless there are several."""
        cuts = [0, *_joints(tokens), len(tokens)]
        if not 2 < len(cuts) <= _MAX_JOINTS + 2 or len(tokens) > MAX_WORDS:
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

    def strain(self, text: str) -> Strain:
        tokens = tokenise(text)
        best = self.best(tokens)
        found = [best] if best else [candidate for candidate, _ in self.parts(tokens)]
        if not found:
            return Strain(_LOOSE_STRAIN) if self.candidates(tokens) or self.gists(tokens) else Strain()
        missing = sum(len(each.intent.asks.keys() - each.match.words.keys()) for each in found)
        return Strain(
            sum(each.match.cost for each in found) + _MISSING_STRAIN * missing,
            any(each.intent.manner == "careful" for each in found),
        )

    def fit(self, text: str) -> Fit:
        tokens = tokenise(text)
        if not tokens:
            return "none"
        found = self.candidates(tokens)
        best = next((candidate for candidate in found if not candidate.intent.in_context), None)
        last = tokens[-1].word
        if last in DANGLING and not (
            best and best.intent.manner == "question" and last in ("for", "to", "about") and "?" in text
        ):
            return "unfinished"
        if last in OPENERS and not best and _BARE.issuperset(token.word for token in tokens):
            return "unfinished"
        if best is None:
            if parts := self.parts(tokens):
                best = parts[-1][0]
            else:
                return "open" if found or self.gists(tokens) else "none"
        if not best.complete:
            return "unfinished"
        if is_numeral(last) and best.intent.slots.get(best.match.last_slot or "") is SLOT_TYPES["duration"]:
            return "unfinished"  # "a timer for ten"
        if (
            last in _MAY_DANGLE
            and (shorter := self.best(tokens[:-1]))
            and shorter.match.cost < best.match.cost
        ):
            return "unfinished"  # it matched only by passing over that word: "how long is left on"
        return "complete" if best.sure and not (best.open_ended or _may_go_on(best, tokens)) else "open"


def _may_go_on(best: Candidate, tokens: Sequence[Token]) -> bool:
    """A request as it stands, but more often the start of one: "what time", "what is twelve", "list"."""
    words = [token.word for token in tokens if token.word not in LEAD_INS]
    if len(words) < 2:
        return best.match.cost > 0.1
    if words[0] in ("what", "which", "how") and len(words) < 4 and _VERBS.isdisjoint(words):
        return True
    dated = best.intent.slots.get(best.match.last_slot or "") is SLOT_TYPES["when"]
    return dated and best.intent.manner == "question" and is_numeral(words[-1])


def _best_match(sentence: Sentence, intent: Intent) -> Match | None:
    skill = intent.skill
    on_topic = any(word in skill.keywords for word in sentence.words)
    matches = (
        sentence.match(template, skill.slot_types, intent.manner, on_topic) for template in intent.templates
    )
    found = min(filter(None, matches), key=lambda match: match.cost, default=None)
    # One misheard word proves nothing by itself: "been" is no request about the bin.
    return None if found and len(sentence.words) < 2 and found.cost >= MISHEARD_COST else found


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
