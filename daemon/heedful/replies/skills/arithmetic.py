"""Sums, with the usual precedence."""

import math
import operator
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from heedful.replies import phrasing
from heedful.replies.matching.numbers import SOUND_ALIKES, read_ordinal, read_signed
from heedful.replies.matching.slots import SlotType
from heedful.replies.matching.tokens import words_of
from heedful.replies.matching.words import Words, after, word_at
from heedful.replies.skill import Answer, Context, Skill

_Operation = Callable[[float, float], float]
_LAST_RESULT = "result"
_MAX_TERMS = 12
_ROUNDING_ERROR = 1e-15


def _add(a: float, b: float) -> float:
    """What is left of 0.1 + 0.2 - 0.3 is no part of the answer."""
    return 0.0 if abs(a + b) < _ROUNDING_ERROR * abs(a) else a + b


def _subtract(a: float, b: float) -> float:
    return _add(a, -b)


_OPERATORS: dict[tuple[str, ...], tuple[int, _Operation]] = {
    ("plus", "added to", "add"): (1, _add),
    ("minus", "take away", "less", "subtract"): (1, _subtract),
    ("times by", "times", "time", "x", "multiplied by", "multiplied with", "multiply by", "lots of", "by"): (
        2,
        operator.mul,
    ),
    ("divided by", "divide by", "over", "slash"): (2, operator.truediv),
    ("modulo", "mod"): (2, operator.mod),
    ("percent off",): (3, lambda share, whole: whole * (1 - share / 100)),
    ("percent of", "per cent of", "percent tip on", "percent tip for", "percent on"): (
        3,
        lambda share, whole: share * whole / 100,
    ),
    ("to the power of", "to the power", "raised to the power of", "raised to", "power"): (4, math.pow),
}
_PREFIXES: dict[tuple[str, ...], Callable[[float], float]] = {
    ("the square root of", "square root of", "square root", "the root of", "root of"): math.sqrt,
    ("the cube root of", "cube root of"): math.cbrt,
    ("the square of", "square of"): lambda value: value**2,
    ("double", "twice"): lambda value: value * 2,
    ("triple",): lambda value: value * 3,
}


@dataclass(frozen=True)
class Sum:
    """`value` is not a number if the sum has no answer, and infinite if that is too large."""

    value: float
    by_zero: bool = False


def _terms(words: Words, at: int, depth: int = 0) -> Iterator[tuple[int, float, bool, float]]:
    """(end, value, whether anything was worked out, cost)"""
    for phrases, function in _PREFIXES.items() if depth < 3 else ():
        if start := after(words, at, *phrases):
            for end, value, _, cost in _terms(words, start, depth + 1):
                yield (
                    end,
                    function(value) if value >= 0 or function is not math.sqrt else math.nan,
                    True,
                    cost,
                )
    numbers = [(end, value, 0.0) for end, value in read_signed(words, at)]
    if word_at(words, at) in SOUND_ALIKES:
        numbers.append((at + 1, SOUND_ALIKES[words[at]], 0.7))
    for end, value, cost in numbers:
        yield end, value, False, cost
        if power := {"squared": 2, "cubed": 3}.get(word_at(words, end)):
            yield end + 1, value**power, True, cost
        if 0 < value < 1 and depth < 3 and word_at(words, end) == "of":
            yield from (
                (last, value * whole, True, more)
                for last, whole, _, more in _terms(words, end + 1, depth + 1)
            )
        for last, power in read_ordinal(words, end + 2) if after(words, end, "to the") else ():
            yield (
                after(words, last, "power") or last,
                _evaluate([value, power], [(4, math.pow)]).value,
                True,
                cost,
            )


def _read_sum(words: Words, at: int) -> Iterator[tuple[int, Sum, float]]:
    def extend(
        start: int, values: list[float], operators: list[tuple[int, _Operation]], cost: float
    ) -> Iterator[tuple[int, Sum, float]]:
        for end, value, worked, more in _terms(words, start):
            if operators or worked:
                yield end, _evaluate([*values, value], operators), cost + more
            for phrases, operation in _OPERATORS.items() if len(values) < _MAX_TERMS else ():
                if following := after(words, end, *phrases):
                    yield from extend(following, [*values, value], [*operators, operation], cost + more)

    return extend(at, [], [], 0.0)


def _evaluate(values: list[float], operators: list[tuple[int, _Operation]]) -> Sum:
    values, operators = [float(value) for value in values], list(operators)
    try:
        while operators:
            at = max(range(len(operators)), key=lambda n: operators[n][0])
            values[at : at + 2] = [operators.pop(at)[1](values[at], values[at + 1])]
    except ZeroDivisionError:
        return Sum(math.nan, by_zero=True)
    except (OverflowError, ValueError) as error:
        return Sum(math.inf if isinstance(error, OverflowError) else math.nan)
    return Sum(values[0])


skill = Skill(
    "arithmetic",
    "do sums",
    keywords=("calculate", "plus", "divided", "multiplied"),
    rules={
        "what": "[what [is|does|do (you|i) get (for|(if|when) (you|i))|would]|how much (is|does|do)|calculate"
        "|compute|work out|figure out|solve|do the math] [(the answer to|the result of|the value of)]",
        "equals": "[equal|equals|make|makes|come to|be|is [what]|equals what]",
    },
    slot_types={"sum": SlotType(_read_sum, 'such as "12 times 7 plus 3"')},
)


@skill.intent(
    "<what> {sum} <equals>",
    manner="question",
    asks={"sum": "What's the sum?"},
    gists=["(what|how much|calculate|work out|figure out|tell|know|answer) {sum}"],
)
def calculate(context: Context, sum: Sum) -> Answer:
    """Work out a sum exactly."""
    if sum.by_zero:
        return "You can't divide by zero."
    if not math.isfinite(sum.value):
        return "That has no real answer." if math.isnan(sum.value) else "That's too large for me."
    context.recent.put(_LAST_RESULT, sum.value)
    exact, short = phrasing.amount(sum.value, 12), phrasing.amount(sum.value, 6)
    return f"That's {exact}." if len(exact.partition(".")[2]) <= 5 else f"That's about {short}."


def _pair(operation: _Operation, *sentences: str) -> None:
    @skill.intent(*(f"<what> {sentence} <equals>" for sentence in sentences), manner="question")
    def pair(context: Context, a: float, b: float) -> Answer:
        return calculate(context, _evaluate([a, b], [(1, operation)]))


_pair(
    _add,
    "(add [up|together]|sum of|total of) {number:a} (and|to|with|plus) {number:b} [together]",
    "is {number:a} and {number:b}",
    "[do] {number:a} and {number:b} (add up to|make|come to|total|added [up|together]|together|altogether)",
)
_pair(_subtract, "(subtract|take [away]) {number:b} [away] (from|off) {number:a}")
_pair(lambda a, b: abs(a - b), "difference between {number:a} and {number:b}")
_pair(operator.mul, "(multiply|product of|times) {number:a} (by|and|with|times) {number:b}")
_pair(
    operator.truediv,
    "(divide|split) {number:a} ((by|into|between) {number:b}|{number:b} ways)",
    "how many times does {number:b} go into {number:a}",
)
_pair(
    lambda a, b: 100 * a / b,
    "(percent|percentage) of {number:b} is {number:a}",
    "{number:a} [out] of {number:b} as (percent|percentage)",
)


@skill.intent(
    "(plus|add|minus|subtract|take away|times|multiplied by|divided by|multiply [it|that] by"
    "|divide [it|that] by) {number:b}",
    in_context=True,
)
def carry_on(context: Context, b: float) -> Answer:
    last, said = context.recent.get(_LAST_RESULT, 60), " ".join(words_of(context.text))
    if last is None:
        return None
    kinds = {
        "divi": operator.truediv,
        "times": operator.mul,
        "multi": operator.mul,
        "plus": _add,
        "add": _add,
    }
    operation = next((operation for word, operation in kinds.items() if word in said), _subtract)
    return calculate(context, _evaluate([last, b], [(1, operation)]))
