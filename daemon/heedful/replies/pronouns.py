"""Spells out what "it" stands for: "pause it", "I'm done with the packing list, delete it"."""

from collections.abc import Iterator, Sequence

from heedful.replies.matching.tokens import Token, tokenise
from heedful.replies.matching.vocabulary import LEAD_INS, NEGATIONS, SOFT, WEIGHTY

_PRONOUNS = ("it", "them", "that")
_MAX_WORDS = 10


def with_subject(tokens: Sequence[Token], subject: str) -> list[Token] | None:
    """None unless they are a few words with a pronoun, or a lone verb."""
    named, words = tokenise(f" the {subject} "), [token.word for token in tokens]
    at = next((at for at, word in enumerate(words) if at and word in _PRONOUNS), None)
    if at and len(tokens) <= _MAX_WORDS:
        return [*tokens[:at], *named, *tokens[at + 1 + (words[at + 1 : at + 2] == ["one"]) :]]
    verbs = [word for word in words if word not in LEAD_INS]
    return [*tokens, *named] if verbs in (["pause"], ["unpause"], ["resume"]) else None


def last_clauses(tokens: Sequence[Token], subjects: Sequence[str]) -> Iterator[list[Token]]:
    """Each way in which it may end on a request about something that it has named before."""
    words = [token.word for token in tokens]
    at = next((at for at, word in enumerate(words) if word.removesuffix("s") in subjects), None)
    if at is None:
        return
    start = at
    while start and at - start < 2 and words[start - 1] not in SOFT | WEIGHTY - {"morning", "evening"}:
        start -= 1
    for cut in range(at + 1, len(tokens) - 1):
        opens = tokens[cut - 1].ends_clause or words[cut - 1] in ("so", "and") or cut == at + 1
        clause = with_subject(tokens[cut:], " ".join(words[start : at + 1]))
        if opens and clause and _sets_the_scene(words[:cut]):
            yield clause


def _sets_the_scene(words: Sequence[str]) -> bool:
    """As "I don't need the timer" does, but no other denial, nor a condition."""
    plain = " ".join(words).replace("not need", "").replace("not want", "").split()
    return (NEGATIONS | {"if", "unless", "when"}).isdisjoint(plain)
