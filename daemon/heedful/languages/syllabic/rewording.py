"""Plainer ways to put a request: with "it" spelt out, or without the remarks around it."""

from collections.abc import Callable, Collection, Iterator, Sequence

from heedful.languages.syllabic.grammar import Grammar, Row
from heedful.languages.syllabic.leeway import Leeway
from heedful.languages.tokens import Token

_MAX_SYLLABLES = 16
_MAX_CUTS = 4


class Rewording:
    def __init__(self, grammar: Grammar, leeway: Leeway, tokenise: Callable[[str], list[Token]]) -> None:
        self._grammar, self._leeway, self._tokenise = grammar, leeway, tokenise

    def with_subject(self, tokens: Sequence[Token], subject: str) -> list[Token] | None:
        """None unless they are a few words with a pronoun, or with a gap where one is understood."""
        row = Row.of([token.word for token in tokens])
        found = self._grammar.pattern("pronoun").search(row.text)
        if not found or len(tokens) > _MAX_SYLLABLES:
            return None
        start, end = row.span(found)
        return [*tokens[:start], *self._tokenise(subject), *tokens[end:]]

    def with_noun(self, tokens: Sequence[Token], names: Collection[str], noun: str) -> list[Token] | None:
        row = Row.of([token.word for token in tokens])
        for name in ("".join(token.word for token in self._tokenise(name)) for name in names):
            if name and name in row.text and noun not in row.text:
                end = row.token_at(row.text.index(name) + len(name))
                return [*tokens[:end], *self._tokenise(noun), *tokens[end:]]
        return None

    def clauses(
        self, tokens: Sequence[Token], subjects: Collection[str], things: Collection[str]
    ) -> Iterator[list[Token]]:
        """What follows a remark, with the thing that the remark names in place of "it"."""
        row, words = Row.with_pauses(tokens), [token.word for token in tokens]
        for found in list(self._grammar.pattern("after_a_remark").finditer(row.text))[:_MAX_CUTS]:
            cut = row.span(found)[1]
            if cut < len(tokens) and self._is_remark(words[:cut]):
                said = "".join(words[:cut])
                named = next((name for name in (*subjects, *sorted(things)) if name in said), None)
                if named and (whole := self.with_subject(tokens[cut:], named)):
                    yield whole
                yield list(tokens[cut:])

    def _is_remark(self, words: Sequence[str]) -> bool:
        """It only sets the scene: it is no time, condition, denial or hearsay."""
        shapes = ("condition", "hearsay", "forbidding")
        return not any(self._grammar.has(shape, words) for shape in shapes) and all(
            self._leeway.role(words, at, True) != "binding" for at in range(len(words))
        )
