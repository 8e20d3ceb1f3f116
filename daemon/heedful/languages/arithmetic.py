"""Works out a sum that has been read, with the usual precedence."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

Operation = Callable[[float, float], float]
Operator = tuple[int, Operation]
"""Its precedence, and what it does."""

_ROUNDING_ERROR = 1e-15


@dataclass(frozen=True)
class Sum:
    """`value` is not a number if the sum has no answer, and infinite if that is too large."""

    value: float
    by_zero: bool = False


def add(a: float, b: float) -> float:
    """What is left of 0.1 + 0.2 - 0.3 is no part of the answer."""
    return 0.0 if abs(a + b) < _ROUNDING_ERROR * abs(a) else a + b


def subtract(a: float, b: float) -> float:
    return add(a, -b)


def evaluate(terms: Sequence[float], between: Sequence[Operator]) -> Sum:
    values, operators = [float(value) for value in terms], list(between)
    try:
        while operators:
            at = max(range(len(operators)), key=lambda n: operators[n][0])
            values[at : at + 2] = [operators.pop(at)[1](values[at], values[at + 1])]
    except ZeroDivisionError:
        return Sum(math.nan, by_zero=True)
    except (OverflowError, ValueError) as error:
        return Sum(math.inf if isinstance(error, OverflowError) else math.nan)
    return Sum(values[0])
