"""Splits a sentence into its requests, whoever is to serve them."""

from collections.abc import Sequence
from typing import Protocol

from heedful.languages import current, mentions
from heedful.languages.costs import MISHEARD_COST
from heedful.languages.tokens import Token
from heedful.replies.repertoire import learned
from heedful.replies.repertoire.candidate import Candidate
from heedful.replies.repertoire.labels import FREELY_WORDED, INTENTS, NO_REQUEST

MAX_JOINTS = 40
_LOOK_AHEAD = 3  # joints that the next request may hold: "add eggs, milk and jam to the list"


class _Templates(Protocol):
    keywords: frozenset[str]

    def best(self, tokens: Sequence[Token]) -> Candidate | None: ...


def split(tokens: Sequence[Token], router: _Templates) -> list[list[Token]]:
    """A joint parts two requests only if both are whole, so "fish and chips" stays together."""
    words, resumes_after = _words(tokens), current().corrections.resumes_after
    repairs = {
        place for at in range(len(words)) for place in range(at, (resumes_after(words, at) or at - 1) + 1)
    }
    joints = [(end, start) for end, start in current().clauses.joints(tokens) if end not in repairs]
    whole = router.best(tokens)
    joints = [
        (end, start)
        for end, start in joints
        if not (whole and start > end and end in whole.match.matched and whole.match.cost < MISHEARD_COST)
    ]
    if whole and whole.match.cost < MISHEARD_COST:  # a comma between its own parts: "on my list, add milk"
        joints = [
            (end, start) for end, start in joints if start > end or {end - 1, end} <= whole.match.filled
        ]
    if not 0 < len(joints) <= MAX_JOINTS or is_one_request(whole):
        return [list(tokens)]
    clauses: list[list[Token]] = []
    lead: list[Token] = []  # a verb that the clause in hand has borrowed
    start, ends = 0, [*(end for end, _ in joints), len(tokens)]
    for number, (end, next_start) in enumerate(joints, 1):
        first = [*lead, *tokens[start:end]]
        rests = [list(tokens[next_start:last]) for last in ends[number : number + _LOOK_AHEAD]]
        if (
            borrowed := _next_request(
                first, tokens[end:next_start], [*rests, list(tokens[next_start:])], router
            )
        ) is not None:
            clauses.append(first)
            start, lead = next_start, borrowed
    return [*clauses, [*lead, *tokens[start:]]]


def is_one_request(whole: Candidate | None) -> bool:
    """An owner's sentence always is. So is a built-in one, unless it has words that could be anything."""
    if whole is None or not whole.intent.skill.built_in:
        return whole is not None
    return not any(whole.intent.slots[slot].verbatim for slot in whole.match.words)


def hides_request(candidate: Candidate, tokens: Sequence[Token], router: _Templates) -> bool:
    """Whether its dictation may hold a request of its own: "remind me to go, and turn off the lamp"."""
    grammar = current().clauses
    for end, start in grammar.joints(tokens):
        rest = tokens[start:]
        if {end - 1, start} <= candidate.match.filled and grammar.opens_request(_words(rest)):
            label, chance = learned.likeliest(rest)
            if router.best(rest) or (label not in NO_REQUEST and chance >= learned.SURE):
                return True
    return False


def _next_request(
    first: list[Token], joint: Sequence[Token], rests: list[list[Token]], router: _Templates
) -> list[Token] | None:
    """None if no request begins here; else the words that it borrows from the first, if any."""
    grammar = current().clauses
    opens = grammar.opens_request(_words(rests[0]))
    on_topic = [rest for rest in rests if mentions(_words(rest), router.keywords)]
    is_another = _is_surely_a_request(rests[0], bool(joint)) if len(rests[0]) > 1 and not opens else False
    if not (opens or on_topic or is_another or len(rests[0]) < 4):
        return None
    known = router.best(first)
    if not known and grammar.sets_terms(_words(first)):
        return None
    if not (known or grammar.opens_request(_words(first)) or _is_surely_a_request(first, bool(joint))):
        return None
    if not joint and (
        (known and known.missing)
        or not (known or current().clauses.is_imperative(_words(first)) or _is_for_another(first))
    ):
        return None  # "set a reminder, call the vet"; "I need milk, put it on the list"
    second = next(filter(None, map(router.best, rests if opens else [rests[0], *on_topic])), None)
    if known and known.open_ended:
        # Dictation may hold anything, so only what nobody would dictate ends it.
        adds = second and second.intent.manner != "careful" and second.is_on_topic(_words(rests[-1]))
        return (
            [] if adds or (grammar.is_for_the_speaker(_words(rests[0])) and _is_request(rests[0])) else None
        )
    stands_alone = known or (second and second.is_on_topic(_words(rests[-1])))
    if not stands_alone and any(router.best([*first, *joint, *rest]) for rest in rests):
        return None  # "add wash the car and call mum to my list"
    if second and second.intent.skill.name != "talk":
        return _verb_for(first, rests[0], router) if second.intent.manner == "question" and not opens else []
    if opens or (second and second.intent.name == "talk_repeat"):
        return []
    for rest in on_topic:
        if (whole := grammar.with_verb(first, rest)) and router.best(whole):
            return whole[: len(whole) - len(rest)]
    return [] if is_another and (known or joint) else None


def _verb_for(first: list[Token], rest: list[Token], router: _Templates) -> list[Token]:
    """ "My alarms" alone is a question, but not in "cancel my timers and my alarms"."""
    whole = current().clauses.with_verb(first, rest)
    return whole[: len(whole) - len(rest)] if whole and router.best(whole) else []


def _is_request(tokens: Sequence[Token]) -> bool:
    return learned.likeliest(tokens)[0] not in NO_REQUEST


def _is_for_another(tokens: Sequence[Token]) -> bool:
    """It is a request of a kind that is worded freely, such as one for the house or the weather."""
    label = learned.likeliest(tokens)[0]
    return label not in NO_REQUEST and (label not in INTENTS or label in FREELY_WORDED)


def _is_surely_a_request(tokens: Sequence[Token], after_and: bool) -> bool:
    """For one that does not open as a request does: "lights off". Beside a mere comma it may be a remark."""
    if after_and and len(tokens) > 2:
        return _is_for_another(tokens) and learned.likeliest(tokens)[1] >= learned.PROBABLE
    if len(tokens) > 5 or current().clauses.is_statement(_words(tokens)):
        return False
    return _is_for_another(tokens) and learned.likeliest(tokens)[1] >= learned.SURE


def _words(tokens: Sequence[Token]) -> list[str]:
    return [token.word for token in tokens]
