"""What Home Assistant's matcher leaves to us. None of it decides what is dangerous."""

import re
from collections.abc import Callable

from heedful.languages.syllabic.clauses import Clauses
from heedful.languages.syllabic.forms import Read
from heedful.languages.syllabic.grammar import Grammar, Row
from heedful.languages.tokens import Token, written

MAX_PARTS = 4


class House:
    def __init__(
        self, grammar: Grammar, clauses: Clauses, tokenise: Callable[[str], list[Token]], number: Read
    ) -> None:
        self._grammar, self._clauses, self._tokenise, self._number = grammar, clauses, tokenise, number
        self._table = grammar.tables["house"]

    def spelt(self, text: str) -> str:
        """Levels go in digits, which Home Assistant handles more surely. A name keeps its numerals."""
        return re.sub(self._table["level"], self._in_digits, text.lower().rstrip(" .!?。！？"))

    def _in_digits(self, found: re.Match[str]) -> str:
        words = [token.word for token in self._tokenise(found[0])]
        return next((f"{value:g}" for end, value, _ in self._number(words, 0) if end == len(words)), found[0])

    def bare(self, text: str) -> str:
        tokens = self._tokenise(text)
        row = Row.of([token.word for token in tokens])
        found = self._grammar.pattern("house_command").fullmatch(row.text)
        return written(tokens[slice(*row.span(found, "bare"))]) if found else text

    def mended(self, text: str) -> str:
        """In the few wordings that Home Assistant's matcher knows. If it is so already, by another verb."""
        known = self._known(text)
        return known if known != text else _rewritten(text, self._table["other_verbs"])

    def _known(self, text: str) -> str:
        tokens = self._tokenise(self.bare(text))
        plain = "".join(token.word + token.written[len(token.word) :] for token in tokens)
        return _rewritten(plain, self._table["rewrites"])

    def parts(self, text: str) -> list[str]:
        """Only whole commands: Home Assistant takes a device's bare name as an order to turn it on."""
        tokens = self._tokenise(text)
        joints = self._clauses.joints(tokens)
        starts, ends = [0, *(start for _, start in joints)], [*(end for end, _ in joints), len(tokens)]
        pieces = [self._known(written(tokens[start:end])) for start, end in zip(starts, ends, strict=True)]
        words = [token.word for token in tokens]
        whole = all(map(self.is_for_the_house, pieces)) and not any(
            self._clauses.forbids(words[start:]) for start in starts
        )
        return pieces if whole and 1 < len(pieces) <= MAX_PARTS else []

    def is_for_the_house(self, text: str) -> bool:
        return self._grammar.has("for_the_house", [token.word for token in self._tokenise(text)])

    def device_name(self, name: str, domain: str) -> str:
        return " ".join(name.split()[:12]) or domain


def _rewritten(text: str, rules: list[list[str]]) -> str:
    for old, new in rules:
        text = re.sub(old, new, text)
    return text
