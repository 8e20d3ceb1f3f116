"""Sums."""

import math
import operator

from heedful.languages import say
from heedful.languages.arithmetic import Operation, Sum, add, evaluate, subtract
from heedful.replies import phrasing
from heedful.replies.skill import Answer, Context, Plan, Skill

__all__ = ["Sum", "calculate", "carry_on", "skill"]

_LAST_RESULT = "result"
_STILL_THE_SUBJECT_S = 60

skill = Skill.from_language("arithmetic")


@skill.intent(manner="question", needs=["sum"])
def calculate(context: Context, sum: Sum) -> Answer:
    """Work out a sum exactly."""
    if sum.by_zero:
        return say("arithmetic.by_zero")
    if not math.isfinite(sum.value):
        return say("arithmetic.not_real") if math.isnan(sum.value) else say("arithmetic.too_large")
    if math.isclose(sum.value, round(sum.value, 5), rel_tol=1e-12) or not 1e-6 <= abs(sum.value) < 1e15:
        text = say("arithmetic.exactly", amount=phrasing.amount(sum.value, 12))
    else:
        text = say("arithmetic.about", amount=phrasing.amount(sum.value, 6))
    return Plan(say=text, remember={_LAST_RESULT: sum.value})


def _pair(operation: Operation) -> None:
    @skill.intent(manner="question")
    def pair(context: Context, a: float, b: float) -> Answer:
        return calculate(context, evaluate([a, b], [(1, operation)]))


# Their names are stored, and follow from this order: arithmetic_pair, arithmetic_pair_2, ...
_pair(add)
_pair(subtract)
_pair(lambda a, b: abs(a - b))
_pair(operator.mul)
_pair(operator.truediv)
_pair(lambda a, b: 100 * a / b)


@skill.intent(in_context=True)
def carry_on(context: Context, b: float) -> Answer:
    if (last := context.recent.get(_LAST_RESULT, _STILL_THE_SUBJECT_S)) is None:
        return None
    kinds = {"dividing": operator.truediv, "multiplying": operator.mul, "adding": add}
    operation = next((operation for cue, operation in kinds.items() if context.says(cue)), subtract)
    return calculate(context, evaluate([last, b], [(1, operation)]))
