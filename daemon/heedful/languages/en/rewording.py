"""Plainer ways to put a request: with "it" spelt out, or without the remarks around it."""

from collections.abc import Collection, Iterator, Sequence

from heedful.languages.en.numbers import is_numeral
from heedful.languages.en.tokens import singular, tokenise
from heedful.languages.en.vocabulary import HEARSAY, LEAD_INS, NEGATIONS, SOFT, WEIGHTY
from heedful.languages.tokens import Token
from heedful.languages.words import word_at, word_set

_PRONOUNS = ("it", "them", "that")
_MAX_WORDS = 10
_MAX_CUTS = 4
_CLAUSE_WORDS = word_set("i we it you is are")
_CONDITIONS = word_set("if unless when whenever after before until once suppose imagine")


def with_subject(tokens: Sequence[Token], subject: str) -> list[Token] | None:
    """None unless they are a few words with a pronoun, or a lone verb."""
    words = [token.word for token in tokens]
    named = tokenise(f" the {subject}{'s' * ('them' in words and not subject.endswith('s'))} ")
    at = next((at for at, word in enumerate(words) if at and word in _PRONOUNS), None)
    if at and len(tokens) <= _MAX_WORDS:
        return [*tokens[:at], *named, *tokens[at + 1 + (words[at + 1 : at + 2] == ["one"]) :]]
    verbs = [word for word in words if word not in LEAD_INS]
    return [*tokens, *named] if verbs in (["pause"], ["unpause"], ["resume"]) else None


def with_noun(tokens: Sequence[Token], names: Collection[str], noun: str) -> list[Token] | None:
    """With a timer called pasta, "the pasta" and "the pasta one" are "the pasta timer"."""
    words = [token.word for token in tokens]
    for at, word in enumerate(words):
        following = word_at(words, at + 1)
        alone = following in SOFT or following in ("", "one", "by", "is", "have", "has", "got", "needs")
        if word in names and word_at(words, at - 1) in ("the", "my") and alone and noun not in words:
            return [*tokens[:at], *tokenise(f"{word} {noun} "), *tokens[at + 1 + (following == "one") :]]
    return None


def clauses(
    tokens: Sequence[Token], subjects: Collection[str], things: Collection[str]
) -> Iterator[list[Token]]:
    """The parts that may be the request: "I've packed the socks, tick them off" gives "tick the socks off".

    `subjects` are nouns such as "timer", and `things` the items on lists.
    """
    words = [token.word for token in tokens]
    cuts = [at for at in range(1, len(words)) if tokens[at - 1].ends_clause or words[at] in ("so", "because")]
    for cut in cuts[:_MAX_CUTS]:
        if _is_remark(words[:cut]):
            if (named := _named(words[:cut], subjects, things)) and (
                whole := with_subject(tokens[cut:], named)
            ):
                yield whole
            yield list(tokens[cut:])
        weighty = {word for word in words[cut:] if word in WEIGHTY or is_numeral(word)}
        states = not _CLAUSE_WORDS.isdisjoint(words[cut : cut + 4])
        if (
            states
            and _is_remark(words[cut:])
            and weighty - {"not"} <= {"is", "are", "am", "was", "off", "day"}
        ):
            yield list(tokens[:cut])


def _named(words: Sequence[str], subjects: Collection[str], things: Collection[str]) -> str | None:
    for at, word in enumerate(words):
        if word.removesuffix("s") in subjects:
            start = at
            while (
                start and at - start < 2 and words[start - 1] not in SOFT | WEIGHTY - {"morning", "evening"}
            ):
                start -= 1
            return " ".join(words[start : at + 1])
    return next((word for word in words if singular(word) in things), None)


def _is_remark(words: Sequence[str]) -> bool:
    """It only sets the scene, as "I don't need the timer" does, but no other denial, nor a condition."""
    plain = " ".join(words).replace("not need", "").replace("not want", "").replace("can not", "").split()
    timed = any(word in WEIGHTY or is_numeral(word) for word in plain)
    if (timed or word_at(plain, 0) in ("in", "on", "at", "for", "with")) and _CLAUSE_WORDS.isdisjoint(plain):
        return False  # "in ten minutes, mute" says when
    return (NEGATIONS | _CONDITIONS | HEARSAY).isdisjoint(plain)
