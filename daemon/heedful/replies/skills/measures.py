"""Kitchen measures: weight against volume, sticks of butter, gas marks, and fractions of a cup."""

from fractions import Fraction

from heedful.languages import say
from heedful.languages.arithmetic import Sum
from heedful.languages.values import NO_UNIT, Quantity, Unit
from heedful.replies import phrasing
from heedful.replies.skill import Answer, Context, Skill

Ingredient = tuple[str, float]
"""Its name, and the kilograms in a litre of it."""

_STICK_KG, _BUTTER_KG_PER_L = 0.1134, 0.9586
_CUP_L = 0.2365882365
_GAS_MARKS_C = {0.25: 110, 0.5: 120, 1: 140, 2: 150, 3: 160, 4: 180, 5: 190, 6: 200, 7: 220, 8: 230, 9: 240}
_FAN_C = 20
_SPOON_PARTS = (1, 2, 3, 4, 8)

skill = Skill.from_language("measures")


@skill.intent(manner="question")
def weigh(context: Context, quantity: Quantity, ingredient: Ingredient, unit: Unit | None = None) -> Answer:
    (amount, source), (name, density) = quantity[0], ingredient
    if source is NO_UNIT or not {source.kind, (unit or source).kind} <= {"weight", "volume"}:
        return None
    kilograms = sum(value * each.size * (density if each.kind == "volume" else 1) for value, each in quantity)
    given = say("measures.of", measure=_measure(amount, source), ingredient=name)
    return _equal(given, kilograms, density, unit, source.kind == "volume")


@skill.intent(manner="question")
def sticks(context: Context, count: float = 1, unit: Unit | None = None) -> Answer:
    if unit and unit.kind not in ("weight", "volume"):
        return None
    given = say("measures.sticks", count=max(1, count), amount=_fraction(count))
    return _equal(given, count * _STICK_KG, _BUTTER_KG_PER_L, unit, True)


@skill.intent(manner="question")
def into_sticks(context: Context, quantity: Quantity) -> Answer:
    if any(unit.kind not in ("weight", "volume") for _, unit in quantity):
        return None
    kilograms = sum(
        v * unit.size * (_BUTTER_KG_PER_L if unit.kind == "volume" else 1) for v, unit in quantity
    )
    count = _nearest(kilograms / _STICK_KG)
    result = say("measures.sticks", count=max(1, count), amount=_fraction(count))
    return phrasing.sentence(say("units.about", given=_measure(*quantity[0]), result=result))


@skill.intent(manner="question")
def gas_mark(context: Context, mark: float) -> Answer:
    if mark not in _GAS_MARKS_C:
        return say("measures.no_such_mark")
    celsius, fahrenheit = _GAS_MARKS_C[mark], 250 + 25 * mark if mark >= 1 else 200 + 100 * mark
    return say(
        "measures.gas_mark",
        mark=_fraction(mark),
        celsius=celsius,
        fan=celsius - _FAN_C,
        fahrenheit=round(fahrenheit),
    )


@skill.intent(manner="question")
def into_gas_mark(context: Context, quantity: Quantity) -> Answer:
    degrees, unit = quantity[0]
    if unit is NO_UNIT or unit.scales:  # no oven goes above 260 Celsius
        celsius = degrees if degrees <= 260 else (degrees - 32) / 1.8
    elif unit.kind == "temperature":
        celsius = (degrees + unit.zero) * unit.size - 273.15
    else:
        return None
    mark = min(_GAS_MARKS_C, key=lambda mark: abs(_GAS_MARKS_C[mark] - celsius))
    if abs(_GAS_MARKS_C[mark] - celsius) > _FAN_C:
        return say("measures.no_such_mark")
    return say("measures.nearest_mark", mark=_fraction(mark))


@skill.intent(manner="question")
def share(context: Context, sum: Sum, unit: Unit, ingredient: Ingredient | None = None) -> Answer:
    if not 0 < sum.value < 1e9:
        return None
    text = _measure(sum.value, unit)
    # No cup measure has eighths, but spoons can make them up.
    if (
        abs(unit.size - _CUP_L) < 1e-6
        and sum.value < 1
        and Fraction(sum.value).limit_denominator(48).denominator > 4
    ):
        spoons = _nearest(sum.value * 16)
        text = say("measures.or_spoons", measure=text, count=spoons, amount=_fraction(spoons))
    return say("arithmetic.exactly", amount=text)


def _equal(given: str, kilograms: float, density: float, unit: Unit | None, as_weight: bool) -> str:
    """With no unit asked for, it is grams or cups."""
    if unit is None and as_weight:
        result = say("measures.grams", amount=phrasing.amount(kilograms * 1000, 3))
    elif unit is None:
        result = say(
            "measures.cups",
            count=max(1, cups := _nearest(kilograms / density / _CUP_L)),
            amount=_fraction(cups),
        )
    else:
        amount = kilograms / (density if unit.kind == "volume" else 1) / unit.size
        result = _measure(
            _nearest(amount) if unit.kind == "volume" and amount < 20 else float(f"{amount:.3g}"), unit
        )
    return phrasing.sentence(say("units.about", given=given, result=result))


def _nearest(amount: float) -> float:
    """That a cook can measure."""
    return (
        min((round(amount * parts) / parts for parts in _SPOON_PARTS), key=lambda near: abs(near - amount))
        or amount
    )


def _fraction(amount: float) -> str:
    whole, part = divmod(exact := Fraction(amount).limit_denominator(16), 1)
    if not part or abs(exact - Fraction(amount)) > 1e-6 or part.denominator not in (2, 3, 4, 6, 8, 16):
        return phrasing.amount(amount, 3)
    return f"{whole} {part}" if whole else str(part)


def _measure(amount: float, unit: Unit) -> str:
    text = _fraction(amount)
    if amount < 1 and "/" in text:
        return say("measures.part_of", amount=text, unit=unit.one)
    return say("units.measure", amount=text, unit=unit.one if text == "1" else unit.many)
