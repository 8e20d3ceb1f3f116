"""Reads sums: "twelve times seven plus three", "(2+3)*4", "80 plus 15 percent"."""

import math
import operator
from collections.abc import Callable, Iterator

from heedful.languages.arithmetic import Operator, Sum, add, evaluate, subtract
from heedful.languages.costs import GUESS_COST
from heedful.languages.en.numbers import SOUND_ALIKES, read_ordinal, read_signed
from heedful.languages.words import Words, after, phrase_list, word_at

_MAX_TERMS = 12
_MAX_DEPTH = 3
_OPERATORS: dict[tuple[str, ...], Operator] = {
    ("plus", "added to", "add"): (1, add),
    ("minus", "take away", "less", "subtract", "subtracted by"): (1, subtract),
    phrase_list("times by, times, time, x, multiplied by, multiplied with, multiply by, lots of, by"): (
        2,
        operator.mul,
    ),
    ("divided by", "divide by", "divided buy", "over", "slash"): (2, operator.truediv),
    ("modulo", "mod"): (2, operator.mod),
    ("percent off of", "percent off"): (3, lambda share, whole: whole * (1 - share / 100)),
    ("percent of", "per cent of", "percent tip on", "percent tip for", "percent on"): (
        3,
        lambda share, whole: share * whole / 100,
    ),
    ("to the power of", "to the power", "raised to the power of", "raised to", "power"): (4, math.pow),
}
_PREFIXES: dict[tuple[str, ...], Callable[[float], float]] = {
    ("the square root of", "square root of", "square root", "the root of", "root of"): (
        lambda value: math.sqrt(value) if value >= 0 else math.nan
    ),
    ("the cube root of", "cube root of", "the cubed root of", "cubed root of"): math.cbrt,
    ("the square of", "square of"): lambda value: value * value,
    ("double", "twice"): lambda value: value * 2,
    ("triple",): lambda value: value * 3,
}
_OF_MANY: dict[str, Callable[[list[float]], float]] = {
    **dict.fromkeys(("sum of", "total of", "add up", "add together"), math.fsum),
    **dict.fromkeys(("average of", "mean of"), lambda values: math.fsum(values) / len(values)),
    "product of": math.prod,
}
_Terms = Iterator[tuple[int, float, bool, float]]
"""Each end, value, whether anything was worked out, and cost."""


def read_sum(words: Words, at: int, depth: int = 0) -> Iterator[tuple[int, Sum, float]]:
    def extend(
        start: int, values: list[float], operators: list[Operator], cost: float
    ) -> Iterator[tuple[int, Sum, float]]:
        for end, value, worked, more in _terms(words, start, depth):
            if operators or worked:
                yield end, evaluate([*values, value], operators), cost + more
            if operators and (last := after(words, end, "percent", "per cent")):
                # As on a calculator, a share that is added or taken away is a share of the rest.
                whole = evaluate(values, operators[:-1]).value if operators[-1][0] == 1 else 1
                yield last, evaluate([*values, whole * value / 100], operators), cost + more
            for phrases, operation in _OPERATORS.items() if len(values) < _MAX_TERMS else ():
                if following := after(words, end, *phrases):
                    yield from extend(following, [*values, value], [*operators, operation], cost + more)

    return extend(at, [], [], 0.0)


def _terms(words: Words, at: int, depth: int) -> _Terms:
    for phrases, function in _PREFIXES.items() if depth < _MAX_DEPTH else ():
        if start := after(words, at, *phrases):
            yield from ((end, function(v), True, cost) for end, v, _, cost in _terms(words, start, depth + 1))
    if start := after(words, at, *_OF_MANY):
        yield from (
            (end, _OF_MANY[" ".join(words[at:start])](v), True, 0.0) for end, v in _many(words, start)
        )
    for end, value, worked, cost in _atoms(words, at, depth):
        yield end, value, worked, cost
        if power := {"squared": 2, "cubed": 3}.get(word_at(words, end)):
            yield end + 1, evaluate([value, power], [(4, math.pow)]).value, True, cost
        if word_at(words, end) == "factorial" and value in range(171):
            yield end + 1, float(math.factorial(int(value))), True, cost
        if 0 < value < 1 and depth < _MAX_DEPTH and word_at(words, end) == "of":
            yield from (
                (last, value * v, True, more) for last, v, _, more in _terms(words, end + 1, depth + 1)
            )
        for last, power in read_ordinal(words, end + 2) if after(words, end, "to the") else ():
            yield (
                after(words, last, "power") or last,
                evaluate([value, power], [(4, math.pow)]).value,
                True,
                cost,
            )


def _atoms(words: Words, at: int, depth: int) -> _Terms:
    yield from ((end, value, False, 0.0) for end, value in read_signed(words, at))
    if word_at(words, at) in SOUND_ALIKES:
        yield at + 1, SOUND_ALIKES[words[at]], False, GUESS_COST
    if depth < _MAX_DEPTH and (start := after(words, at, "(", "open bracket", "open parenthesis")):
        inner = [(end, found.value, cost) for end, found, cost in read_sum(words, start, depth + 1)]
        for end, value, cost in (*inner, *((end, value, 0.0) for end, value in read_signed(words, start))):
            if last := after(words, end, ")", "close bracket", "close parenthesis"):
                yield last, value, True, cost


def _many(words: Words, at: int) -> Iterator[tuple[int, list[float]]]:
    values: list[float] = []
    # "100 and 5" in a row of numbers are two of them, and "twenty five" is one.
    while len(values) < 2 * _MAX_TERMS and (readings := list(read_signed(words, at))):
        end, value = max(readings)
        values.append(value)
        if len(values) > 1:
            yield end, list(values)
        at = after(words, end, "and", "plus") or end
