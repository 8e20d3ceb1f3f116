"""Unit conversion."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

from heedful.replies import phrasing
from heedful.replies.matching.matcher import MISHEARD_COST
from heedful.replies.matching.numbers import read_signed
from heedful.replies.matching.slots import SlotType
from heedful.replies.matching.sounds import SoundIndex
from heedful.replies.matching.words import Words, after
from heedful.replies.skill import Answer, Context, Skill
from heedful.replies.skills.unit_sizes import SOME_DEGREES, UNITS, Unit

_LONG_LETTERS = 8
_LONG_NAMES = SoundIndex(name for name, *more in UNITS if not more and len(name) >= _LONG_LETTERS)
_Quantity = tuple[tuple[float, Unit], ...]


def _read_unit(words: Words, at: int) -> Iterator[tuple[int, Unit, float]]:
    for end in range(at + 1, min(at + 3, len(words)) + 1):
        if unit := UNITS.get(tuple(words[at:end])):
            yield end, unit, 0.0
    if at < len(words) and (words[at],) not in UNITS and (unit := _misheard_unit(words[at])):
        yield at + 1, unit, MISHEARD_COST


@lru_cache(maxsize=256)
def _misheard_unit(word: str) -> Unit | None:
    """Only a long word is safe to take for another: "millitars"."""
    near = _LONG_NAMES.near(word) if len(word) >= _LONG_LETTERS else {}
    return UNITS[min(near, key=lambda name: (near[name], name)),] if near else None


def _read_quantity(words: Words, at: int, more: bool = True) -> Iterator[tuple[int, _Quantity, float]]:
    """One amount, or two as in "five feet ten inches"."""
    amounts = [
        (after(words, end, "of an", "of a", "an", "a") or end, value) for end, value in read_signed(words, at)
    ]
    for start, value in [*amounts, (after(words, at, "an", "a") or at, 1)] if more else amounts:
        for end, unit, _ in _read_unit(words, start):
            yield end, ((value, unit),), 0.0 if start > at else 0.3
            if last := after(words, end, "and a half"):
                yield last, ((value + 0.5, unit),), 0.0
            for last, rest, _ in (
                _read_quantity(words, after(words, end, "and") or end, False) if more else ()
            ):
                if rest[0][1].kind == unit.kind:
                    yield last, ((value, unit), *rest), 0.0
            for last, inches in read_signed(words, end) if unit.one == "foot" else ():
                yield last, ((value, unit), (inches, UNITS["inch",])), 0.0


skill = Skill(
    "units",
    "convert units",
    keywords=("convert",),
    slot_types={
        "unit": SlotType(_read_unit, 'such as "kilometers"'),
        "quantity": SlotType(_read_quantity, 'a number and its unit, such as "5 miles"'),
    },
)


@skill.intent(
    "[convert|change|turn|what is|what are|how (much|far|long|heavy|hot|cold|warm|fast|tall|big|many)"
    " (is|are)|calculate] {quantity} [converted|be|equal] (to|in|into|as) {unit}",
    "how (many|much) {unit} [are|is|do|does|would] [there] [in|to|per|make [up]|equal|equals|go into|fit in]"
    " {quantity} [make|equal|be|weigh]",
    "{quantity} (is|equals|are|makes) (how many|what in|how much in) {unit}",
    "[what is the] number of {unit} in {quantity}",
    "{quantity} (is|equals) (what|how much) in {unit}",
    "how many {unit} (does|would|do) {quantity} (have|contain|hold)",
    "what (would|does) {quantity} (be|come to|make|equal) in {unit}",
    manner="question",
    asks={"quantity": "How much of what?", "unit": "Into what unit?"},
    gists=[
        "({quantity};(to|in|into|as) {unit})",
        "(how (many|much) {unit};{quantity})",
    ],
)
def convert(context: Context, quantity: _Quantity, unit: Unit) -> Answer:
    """Convert a quantity to another unit."""
    kinds = {unit.kind, quantity[0][1].kind}

    def meant(said: Unit) -> Unit:
        if said.one == "ounce" and "volume" in kinds:
            said = UNITS["fluid", "ounce"]
        if said is SOME_DEGREES:
            said = UNITS["celsius",] if "Fahrenheit" in unit.one else UNITS["fahrenheit",]
        imperial = said.imperial_size and context.settings.skills.measures == "imperial"
        return replace(said, size=said.imperial_size) if imperial and said.imperial_size else said

    unit, parts = meant(unit), [(value, meant(source)) for value, source in quantity]
    if unit.kind != parts[0][1].kind:
        return f"I can't convert {parts[0][1].many} to {unit.many}; they measure different things."
    result = round(
        sum((value + source.zero) * source.size for value, source in parts) / unit.size - unit.zero, 12
    )
    digits = 4 if abs(result) >= 10 else 3
    text = phrasing.amount(round(result, 1) if unit.kind == "temperature" else result, digits)
    about = "" if text == phrasing.amount(result, 9) else "about "
    given = " ".join(
        f"{phrasing.amount(value)} {source.one if value == 1 else source.many}" for value, source in parts
    )
    return phrasing.sentence(f"{given} is {about}{text} {unit.one if text == '1' else unit.many}")
