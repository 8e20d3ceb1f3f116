"""Sums, from a pack's words for the operations."""

import math
import operator
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from heedful.languages.arithmetic import Operator, Sum, add, evaluate, subtract
from heedful.languages.syllabic.forms import Read, Reading, cheapest
from heedful.languages.words import Words, word_at

PLUS: Operator = (1, add)
MINUS: Operator = (1, subtract)
TIMES: Operator = (2, operator.mul)
OVER: Operator = (2, operator.truediv)
REMAINDER: Operator = (2, operator.mod)
SHARE: Operator = (3, operator.mul)
POWER: Operator = (4, math.pow)
ROOT: Operator = (4, lambda value, degree: math.cbrt(value) if degree == 3 else math.pow(value, 1 / degree))
FACTORIAL: Operator = (4, lambda value, _: math.gamma(value + 1) if value == int(value) else math.nan)
_SYMBOLS = {"+": PLUS, "-": MINUS, "*": TIMES, "×": TIMES, "x": TIMES, "/": OVER, "÷": OVER, "^": POWER}
_MAX_TERMS = 12
_MAX_DEPTH = 3


class Step(NamedTuple):
    """Something done to a value: "squared", "and then take away three"."""

    operation: Operator
    operand: float = 0


class Percent(float):
    """As on a calculator, one that is added or taken away is a share of the rest."""


def percent(number: float) -> Percent:
    return Percent(number / 100)


def of_all(operation: Operator | None, numbers: Sequence[float]) -> Sum | None:
    """With no operation, their mean."""
    if len(numbers) < 2:
        return None
    total = evaluate(numbers, [operation or PLUS] * (len(numbers) - 1))
    return total if operation else Sum(total.value / len(numbers))


def between_figures(words: Words, at: int) -> list[Reading]:
    """Where a comma was: it is no token, but two runs of digits cannot be one number."""
    return [(at, True, 0.0)] if (word_at(words, at - 1)[-1:] + word_at(words, at)[:1]).isdecimal() else []


def step(operation: Operator, operand: float = 0) -> Callable[..., Step]:
    """The meaning of a form, whose part `number` is the operand if it has one."""
    return lambda number=operand: Step(operation, number)


@dataclass(frozen=True)
class Sums:
    number: Read
    between: Read
    """Operators that stand between two terms."""
    before: Read
    """Steps that stand before a term: 根号."""
    after: Read
    """Steps that follow a term: 的平方."""
    onward: Read
    """Steps that take all that came before: 再乘以二, 에서 3을 빼면."""
    whole: Read
    """Sums that are a form of their own: 三和五的和."""
    closing: Read
    """Words that close a bracket that was never opened: the 的和 of 三加五的和乘以二."""

    def read(self, words: Words, at: int) -> list[Reading]:
        found = list(self._row(words, at, [], [], 0))
        wholes = list(self.whole(words, at))
        totals = cheapest([*((end, total, 0.0) for end, total, _ in found), *wholes])
        readings = [*((end, total, 0.0) for end, total, worked in found if worked), *wholes]
        for _ in range(_MAX_TERMS if totals else 0):
            ends = {end for end, _, _ in readings}
            totals = cheapest(
                each for end, total, _ in totals for each in self._go_on(words, end, total, end in ends)
            )
            readings += totals
        return cheapest(readings)

    def _go_on(self, words: Words, at: int, total: Sum, is_worked: bool) -> Iterator[Reading]:
        for end, (operation, operand), _ in self.onward(words, at):
            yield end, _worked([total, _share(total, operation, operand)], [operation]), 0.0
        for end, _, _ in self.closing(words, at) if is_worked else ():
            yield end, total, 0.0
            for start, operation in self._operators(words, end):
                for last, longer, _ in self._row(words, start, [total], [operation], _MAX_DEPTH - 1):
                    yield last, longer, 0.0

    def _operators(self, words: Words, at: int) -> list[tuple[int, Operator]]:
        if symbol := _SYMBOLS.get(word_at(words, at)):
            return [(at + 1, symbol)]
        return [(end, operation) for end, operation, _ in cheapest(self.between(words, at))]

    def _row(
        self, words: Words, at: int, terms: list[Sum], operators: list[Operator], depth: int
    ) -> Iterator[tuple[int, Sum, bool]]:
        """Each end, the value so far, and whether anything was worked out."""
        ends = {end: (term, worked) for end, term, worked in self._terms(words, at, depth)}
        for end, (term, worked) in ends.items():
            if operators and isinstance(term.value, Percent):
                term = _share(_worked(terms, operators[:-1]), operators[-1], term.value)
            yield end, _worked([*terms, term], operators), worked or bool(operators)
            for start, operation in self._operators(words, end) if len(terms) < _MAX_TERMS else ():
                yield from self._row(words, start, [*terms, term], [*operators, operation], depth)

    def _terms(self, words: Words, at: int, depth: int) -> Iterator[tuple[int, Sum, bool]]:
        atoms = [(end, Sum(value), False) for end, value, _ in self.number(words, at)]
        if depth < _MAX_DEPTH:
            for start, (operation, operand), _ in self.before(words, at):
                for end, term, _ in self._terms(words, start, depth + 1):
                    yield end, _worked([term, Sum(operand)], [operation]), True
            if word_at(words, at) == "(":
                inner = self._row(words, at + 1, [], [], depth + 1)
                atoms += [(end + 1, total, True) for end, total, _ in inner if word_at(words, end) == ")"]
        for _ in range(_MAX_DEPTH):
            yield from atoms
            atoms = [
                (last, _worked([term, Sum(operand)], [operation]), True)
                for end, term, _ in atoms
                for last, (operation, operand), _ in self.after(words, end)
            ]


def _share(rest: Sum, operation: Operator, operand: float) -> Sum:
    is_share = isinstance(operand, Percent) and operation in (PLUS, MINUS)
    return Sum(rest.value * operand if is_share else operand)


def _worked(terms: Sequence[Sum], operators: Sequence[Operator]) -> Sum:
    by_zero = next((term for term in terms if term.by_zero), None)
    return by_zero or evaluate([term.value for term in terms], operators)
