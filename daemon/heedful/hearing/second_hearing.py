"""Chooses among a recogniser's rival hearings by how well each sounds and how well it reads as a request."""

from collections.abc import Callable, Iterable

from heedful.conversation.exchange import Strain
from heedful.conversation.lexicon import tokens
from heedful.conversation.tokens import holds_any
from heedful.languages.speech import every_negation

Hearing = tuple[str, float]
"""The words, and how much less likely they are than the best, in log probability."""

_STRAIN_WEIGHT = 2.0
_MAX_REACH = 5.0
_PLAIN = 0.25
_HURRIED_REACH = 1.0
_DESTRUCTIVE_REACH = 1.5
_CLOSE_CALL = 0.5  # a first hearing is made word by word, so a rival this near may be the likelier one
_SHORTEST_SHARE = 0.75
_MOST_COMPARED = 12


def best_hearing(
    first: str, rivals: Callable[[float], Iterable[Hearing]], strain: Callable[[str], Strain], hurry: bool
) -> str:
    """`rivals` gives those within a reach, best first. `hurry`: the user is waiting for an answer already."""
    was = strain(first)
    if hurry and was.amount < _PLAIN:
        return first
    reach = min(_STRAIN_WEIGHT * was.amount + _CLOSE_CALL, _HURRIED_REACH if hurry else _MAX_REACH)
    distinct: dict[tuple[str, ...], Hearing] = {}
    for hearing in rivals(reach):
        distinct.setdefault(tokens(hearing[0]), hearing)
    negations = [word for word in every_negation() if holds_any(first, [word])]
    best, lowest = first, min(_STRAIN_WEIGHT * was.amount, _MAX_REACH) + _CLOSE_CALL
    for text, behind in list(distinct.values())[:_MOST_COMPARED]:
        denies_less = not all(holds_any(text, [word]) for word in negations)
        if behind >= lowest or denies_less or len(text) < _SHORTEST_SHARE * len(first):
            continue
        would_be = strain(text)
        reckless = would_be.destroys and not was.destroys and behind > _DESTRUCTIVE_REACH
        if (score := behind + _STRAIN_WEIGHT * would_be.amount) < lowest and not reckless:
            best, lowest = text, score
    return best
