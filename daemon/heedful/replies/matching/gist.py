"""Readings that may pass over any word. The caller must then answer for those that were passed over."""

from collections.abc import Collection, Sequence
from typing import Any

from heedful.languages import current
from heedful.languages.costs import MISHEARD_COST, NEVER, SOFT_COST
from heedful.languages.tokens import Token
from heedful.languages.values import SlotType
from heedful.replies.matching.matcher import Sentence

STRANGE_COST = 1.0
_OWN_COST = 0.25
_WEIGHTY_COST = 2.0


class Gist(Sentence):
    """The telling words of an owner's intent. It takes no word for another, since so little has to match."""

    def __init__(self, tokens: Sequence[Token], keywords: Collection[str] = ()) -> None:
        super().__init__(tokens)
        self.meanings = [[each for each in found if each[2] < MISHEARD_COST] for found in self.meanings]

    def _skip_cost(self, at: int, asking: bool, unknown: bool) -> float:
        role = self._leeway.role(self.words, at, asking)
        if role == "unknown":
            return STRANGE_COST if unknown else NEVER
        return NEVER if role in ("weighty", "binding", "negation") else SOFT_COST


class Loose(Gist):
    """For finding the values of an intent that is already known. `own` are the words of its templates."""

    def __init__(self, tokens: Sequence[Token], own: Collection[str]) -> None:
        super().__init__(tokens)
        self._own = own

    def values(self, kind: SlotType, at: int) -> list[tuple[int, Any, float]]:
        found = super().values(kind, at)
        return [
            each for each in found if kind.name != "name" or self._leeway.may_name(self.words, at, each[0])
        ]

    def _bears_out(self, cost: float) -> bool:
        return True

    def _skip_cost(self, at: int, asking: bool, unknown: bool) -> float:
        role = self._leeway.role(self.words, at, asking)
        if role == "negation":
            # Once the request has been made, a denial is about something else: "slow down, I can't follow".
            denies_it = any(
                word in self._own and role != "soft"
                for word, role in zip(self.words[at + 1 : at + 3], self.roles[at + 1 :], strict=False)
            )
            comes_later = not denies_it and current().clauses.is_imperative(self.words[:at])
            return _WEIGHTY_COST if asking or comes_later else NEVER
        if role in ("unknown", "weighty") and self.words[at] in self._own:
            return _OWN_COST
        return {"unknown": STRANGE_COST, "weighty": _WEIGHTY_COST, "binding": _WEIGHTY_COST}.get(
            role, SOFT_COST
        )
