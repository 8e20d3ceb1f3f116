"""The shape of a sentence: where one request ends and the next begins, and whether it is one."""

from collections.abc import Sequence

from heedful.languages.syllabic.grammar import Grammar, Row
from heedful.languages.syllabic.leeway import Leeway
from heedful.languages.tokens import Token
from heedful.languages.words import Words


class Clauses:
    def __init__(self, grammar: Grammar, leeway: Leeway) -> None:
        self._grammar, self._leeway = grammar, leeway

    def joints(self, tokens: Sequence[Token]) -> list[tuple[int, int]]:
        row, found = Row.of([token.word for token in tokens]), list[tuple[int, int]]()
        for at in range(1, len(tokens)):
            start = at
            while end := row.end_of(self._grammar.pattern("joint"), start):
                start = end
            is_new = not (found and at <= found[-1][1])
            if (start > at or tokens[at - 1].ends_clause) and start < len(tokens) and is_new:
                found.append((at, start))
        return found

    def has_remarks(self, tokens: Sequence[Token]) -> bool:
        return bool(self._grammar.pattern("after_a_remark").search(Row.with_pauses(tokens).text))

    def opens_request(self, words: Words) -> bool:
        return self.is_imperative(words) or self._is("wish", words)

    def is_imperative(self, words: Words) -> bool:
        return self._is("command", words) or self.is_for_the_speaker(words)

    def is_for_the_speaker(self, words: Words) -> bool:
        return self._is("for_the_speaker", words)

    def with_verb(self, first: Sequence[Token], second: Sequence[Token]) -> list[Token] | None:
        row = Row.of([token.word for token in first])
        verb = self._grammar.pattern("shared_verb").search(row.text)
        return [*first[slice(*row.span(verb))], *second] if verb else None

    def is_only_talk(self, words: Words) -> bool:
        return self._is("only_talk", words) or self.is_hearsay(words)

    def is_hearsay(self, words: Words) -> bool:
        return self._is("hearsay", words)

    def sets_terms(self, words: Words) -> bool:
        opening = max(self._leeway.starts(words))
        timed = any(start == opening for start, _ in self._leeway.time_spans(words))
        return self._is("condition", words) or (timed and self._is("time_as_terms", words))

    def is_for_a_person(self, words: Words) -> bool:
        return self._is("for_a_person", words)

    def forbids(self, words: Words) -> bool:
        return self._is("forbidding", words)

    def breaks_off(self, words: Words, is_question: bool = False) -> bool:
        return self._grammar.has("breaks_off", words)

    def may_break_off(self, words: Words) -> bool:
        return self._grammar.has("may_break_off", words)

    def is_statement(self, words: Words) -> bool:
        return self._is("statement", words)

    def is_bare_opening(self, words: Words) -> bool:
        return self._is("bare_opening", words)

    def may_go_on(self, words: Words) -> bool:
        return self._is("may_go_on", words)

    def ends_in_number(self, words: Words) -> bool:
        return self._grammar.has("ends_in_number", words)

    def _is(self, shape: str, words: Words) -> bool:
        return self._grammar.has(shape, words[max(self._leeway.starts(words)) :])
