"""What Home Assistant's matcher leaves to us. None of it decides what is dangerous."""

import re
from collections.abc import Callable

from heedful.languages.syllabic.clauses import Clauses
from heedful.languages.syllabic.grammar import Grammar, Row
from heedful.languages.tokens import Token, written

MAX_PARTS = 4


class House:
    def __init__(self, grammar: Grammar, clauses: Clauses, tokenise: Callable[[str], list[Token]]) -> None:
        self._grammar, self._clauses, self._tokenise = grammar, clauses, tokenise

    def bare(self, text: str) -> str:
        tokens = self._tokenise(text)
        row = Row.of([token.word for token in tokens])
        found = self._grammar.pattern("house_command").fullmatch(row.text)
        return written(tokens[slice(*row.span(found, "bare"))]) if found else text

    def mended(self, text: str) -> str:
        """In the few wordings that Home Assistant's matcher knows."""
        text = "".join(token.word + token.written[len(token.word) :] for token in self._tokenise(self.bare(text)))
        for old, new in self._grammar.tables["house"]["rewrites"]:
            text = re.sub(old, new, text)
        return text

    def parts(self, text: str) -> list[str]:
        """Only whole commands: Home Assistant takes a device's bare name as an order to turn it on."""
        tokens = self._tokenise(text)
        joints = self._clauses.joints(tokens)
        starts, ends = [0, *(start for _, start in joints)], [*(end for end, _ in joints), len(tokens)]
        pieces = [written(tokens[start:end]) for start, end in zip(starts, ends, strict=True)]
        words = [token.word for token in tokens]
        whole = all(map(self.is_for_the_house, pieces)) and not any(
            self._clauses.forbids(words[start:]) for start in starts
        )
        return pieces if whole and 1 < len(pieces) <= MAX_PARTS else []

    def is_for_the_house(self, text: str) -> bool:
        return self._grammar.has("for_the_house", [token.word for token in self._tokenise(text)])

    def device_name(self, name: str, domain: str) -> str:
        return " ".join(name.split()[:12]) or domain
