"""Answers for the words that a loose reading has passed over."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import groupby

from heedful.languages import current
from heedful.languages.costs import GUESS_COST
from heedful.languages.tokens import Token, written
from heedful.languages.words import Words
from heedful.replies.repertoire.candidate import Candidate


def accounted(candidate: Candidate, tokens: Sequence[Token], own: Collection[str]) -> Candidate:
    """With its unused words; `own` are those of its templates. It is unsure if an unused word may be a time,
    an amount or a condition, or if it destroys something."""
    leeway, intent = current().leeway, candidate.intent
    words = [token.word for token in tokens]
    used = {*range(max(leeway.starts(words))), *candidate.match.filled, *candidate.match.matched}
    for start in range(len(words)):
        used.update(*(range(start, end) for end in leeway.closings(words, start)))
    asking = intent.manner == "question"
    roles = {at: leeway.role(words, at, asking) for at in range(len(words)) if at not in used}
    strange = {
        at
        for at, role in roles.items()
        if role in ("weighty", "unknown")
        and not all(place in used or _is_own(own, words, place) for place in leeway.word_around(words, at))
    }
    strange |= {at for at, role in roles.items() if role == "binding" or (role == "negation" and not asking)}
    unused = {at for at in strange if roles[at] != "unknown" or not leeway.only_frames(words, at)}
    # On the far side of an "and", even a bare verb may be another request.
    read = candidate.match.filled | candidate.match.matched
    for end, start in current().clauses.joints(tokens) if read else ():
        if start > end:
            unused |= {at for at in strange if at < end <= min(read) or max(read) < start <= at}
    stretches = []
    for _, run in groupby(range(len(words)), lambda at: at in strange or roles.get(at) in ("soft", "plain")):
        if telling := unused.intersection(places := list(run)):
            start = max(places[0], leeway.phrase_start(words, min(telling)))
            stretches.append(written(tokens[start : max(strange.intersection(places)) + 1]))
    risky = intent.manner == "careful" or candidate.dictated or any(roles[at] != "unknown" for at in unused)
    return replace(candidate, unused=tuple(stretches), unsure=candidate.unsure or bool(unused and risky))


def _is_own(own: Collection[str], words: Words, at: int) -> bool:
    """One of those words, or a form or a paraphrase of one."""
    meanings = (current().leeway.meanings(words, start, True) for start in range(max(0, at - 2), at + 1))
    return any(
        word in own for found in meanings for word, end, cost in found if end > at and cost < GUESS_COST
    )
