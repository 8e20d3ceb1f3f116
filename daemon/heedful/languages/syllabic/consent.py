"""What an answer to a confirmation means. Only an answer made wholly of yes is yes."""

from collections.abc import Callable, Sequence

from heedful.languages.language import Verdict
from heedful.languages.syllabic.grammar import Grammar, Row
from heedful.languages.tokens import Token


class Consent:
    def __init__(self, grammar: Grammar, words_of: Callable[[str], list[str]]) -> None:
        table, self._words_of = grammar.tables["answers"], words_of
        self._kinds = {kind: grammar.any_of(text) for kind, text in table["words"].items()}
        self._verbs = [grammar.any_of(forms) for forms in table["verbs"]]
        self._order = grammar.compile(table["order"])

    def __call__(self, tokens: Sequence[Token], summary: str = "") -> Verdict:
        """`summary` is the step's. An answer may repeat its words: "yes, delete the shopping list"."""
        row = Row.of([token.word for token in tokens])
        kinds = self._classify(row, "".join(self._words_of(summary)))
        found = set(kinds) - {"filler", "echo"}
        if "other" in found:
            first = next(kind for kind in kinds if kind != "filler")
            return "no_but" if first in ("no", "stop") and "yes" not in found else "other"
        if found and found <= {"yes", "verb"}:
            asks = any(mark in token.written for token in tokens for mark in "?？")
            # A bare verb may be the first half of its own denial.
            return "yes" if not asks and ("yes" in found or self._order.search(row.text)) else "unclear"
        if "yes" in found:
            return "later" if found == {"yes", "later"} else "unclear"
        refusals: tuple[Verdict, ...] = ("later", "stop", "no")
        return next((verdict for verdict in refusals if verdict in found), "unclear")

    def _classify(self, row: Row, summary: str) -> list[str]:
        own = [verb for verb in self._verbs if verb.search(summary)]
        patterns = [*(("verb", verb) for verb in own), *self._kinds.items()]
        kinds, at, size = [], 0, len(row.offsets) - 1
        while at < size:
            known = [(end, kind) for kind, pattern in patterns if (end := row.end_of(pattern, at))]
            echoed = [
                (end, "echo")
                for end in range(at + 2, size + 1)
                if row.text[row.offsets[at] : row.offsets[end]] in summary
            ]
            at, kind = max(known or echoed, key=lambda each: each[0], default=(at + 1, "other"))
            kinds.append(kind)
        return kinds
