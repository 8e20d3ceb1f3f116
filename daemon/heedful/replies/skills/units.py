"""Unit conversion."""

from dataclasses import replace

from heedful.languages import say
from heedful.languages.values import NO_UNIT, Quantity, Unit
from heedful.replies import phrasing
from heedful.replies.skill import Answer, Context, Skill

skill = Skill.from_language("units")


@skill.intent(manner="question", needs=["quantity", "unit"])
def convert(context: Context, quantity: Quantity, unit: Unit) -> Answer:
    """Convert a quantity to another unit."""
    if quantity[0][1] is NO_UNIT:
        return None
    kinds = {unit.kind, quantity[0][1].kind}

    def meant(said: Unit) -> Unit:
        said = said.by_volume if said.by_volume and "volume" in kinds else said
        said = next((scale for scale in said.scales if scale != unit), said)
        imperial = said.imperial_size and context.settings.skills.measures == "imperial"
        return replace(said, size=said.imperial_size) if imperial and said.imperial_size else said

    target, parts = meant(unit), [(value, meant(source)) for value, source in quantity]
    if target.kind != parts[0][1].kind:
        return say("units.unlike", source=parts[0][1].many, target=target.many)
    result = round(
        sum((value + source.zero) * source.size for value, source in parts) / target.size - target.zero, 12
    )
    digits = 4 if abs(result) >= 10 else 3
    amount = phrasing.amount(round(result, 1) if target.kind == "temperature" else result, digits)
    given = phrasing.joined(*(_measure(phrasing.amount(value), source) for value, source in parts))
    if amount == phrasing.amount(result, 9):
        return phrasing.sentence(say("units.exactly", given=given, result=_measure(amount, target)))
    return phrasing.sentence(say("units.about", given=given, result=_measure(amount, target)))


def _measure(amount: str, unit: Unit) -> str:
    return say("units.measure", amount=amount, unit=unit.one if amount == "1" else unit.many)
