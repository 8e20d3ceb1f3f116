"""Changes of mind, in a sentence of their own or in the middle of one."""

from collections.abc import Callable, Sequence

from heedful.languages.language import Correction
from heedful.languages.syllabic.dictation import Dictation
from heedful.languages.syllabic.grammar import Grammar, Row
from heedful.languages.tokens import Token
from heedful.languages.words import Words

_MAX_INNER = 3
_MAX_CORRECTED_TEXT = 10


class Corrections:
    def __init__(self, grammar: Grammar, dictation: Dictation, words_of: Callable[[str], list[str]]) -> None:
        self._grammar, self._dictation, self._words_of = grammar, dictation, words_of
        self._shapes = [
            (kind, grammar.compile(shape))
            for kind, shapes in grammar.tables["corrections"].items()
            for shape in shapes
        ]

    def as_correction(self, tokens: Sequence[Token]) -> Correction | None:
        row = Row.with_pauses(tokens)
        for kind, shape in self._shapes:
            if found := shape.match(row.text):
                start, end = row.span(found, "new")
                if start < end:
                    return Correction(list(tokens[start:end]), kind == "firm", start, kind == "follow_on")
        return None

    def inner_corrections(self, tokens: Sequence[Token]) -> list[int]:
        row = Row.with_pauses(tokens)
        places = (row.span(found)[0] for found in self._grammar.pattern("turning").finditer(row.text))
        return [at for at in places if 2 < at < len(tokens)][:_MAX_INNER]

    def resumes_after(self, words: Words, at: int) -> int | None:
        return Row.of(words).end_of(self._grammar.pattern("repair"), at)

    def withdrawn_at(self, tokens: Sequence[Token]) -> int | None:
        row = Row.with_pauses(tokens)
        found = self._grammar.pattern("withdrawal").search(row.text, 2)
        return row.span(found)[0] if found else None

    def spliced(self, first: Sequence[Token], new: Sequence[Token]) -> list[Token] | None:
        return None

    def may_replace(self, kind: str, filled: bool, correction: Correction) -> bool:
        """Anything at all could be text, so it takes a firm correction and a few plain words."""
        words = [token.word for token in correction.tokens]
        if self.names_a_thing(words):
            return kind == "name"
        plain = len(words) <= _MAX_CORRECTED_TEXT and not self._grammar.has("no_value", words)
        return (
            correction.firm
            and filled
            and kind == "text"
            and plain
            and self._dictation.are_things("".join(words))
        )

    def names_a_thing(self, words: Words) -> bool:
        return self._grammar.has("names_a_thing", words)

    def chosen(self, choices: Sequence[str], tokens: Sequence[Token]) -> str | None:
        words = [token.word for token in tokens]
        if any(kind == "negation" for kind, _, _ in self._grammar.segments(words)):
            return None
        if (place := self._dictation.place_named(words, len(choices))) is not None:
            return choices[place]
        named = [choice for choice in choices if "".join(self._words_of(choice)) in "".join(words)]
        longest = max(named, key=len, default=None)
        return longest if longest and all(choice in longest for choice in named) else None
