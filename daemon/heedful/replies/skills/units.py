"""Unit conversion."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

from heedful.replies import phrasing
from heedful.replies.matching.matcher import MISHEARD_COST
from heedful.replies.matching.numbers import read_signed
from heedful.replies.matching.slots import SlotType
from heedful.replies.matching.sounds import SoundIndex
from heedful.replies.matching.tokens import words_of
from heedful.replies.matching.words import Words, after
from heedful.replies.skill import Answer, Context, Skill

_US_GALLON_L, _IMPERIAL_GALLON_L = 3.785411784, 4.54609
_POUND_KG = 0.45359237

# Each line: its size in the first unit of its kind; then singular, plural and other names.
_SIZES: dict[str, dict[str, float]] = {
    "length": {
        "meter, meters, metre, metres, m": 1,
        "kilometer, kilometers, kilometre, kilometres, km, kms": 1000,
        "centimeter, centimeters, centimetre, centimetres, cm": 0.01,
        "millimeter, millimeters, millimetre, millimetres, mm": 0.001,
        "inch, inches": 0.0254,
        "foot, feet, ft": 0.3048,
        "yard, yards, yd": 0.9144,
        "mile, miles, mi": 1609.344,
        "nautical mile, nautical miles": 1852,
    },
    "weight": {
        "kilogram, kilograms, kilo, kilos, kg, kgs, kilogramme, kilogrammes": 1,
        "gram, grams, g, gramme, grammes": 0.001,
        "milligram, milligrams, mg": 1e-6,
        "pound, pounds, lb, lbs": _POUND_KG,
        "ounce, ounces, oz": _POUND_KG / 16,
        "stone, stone, stones": _POUND_KG * 14,
        "metric ton, metric tons, tonne, tonnes": 1000,
        "US ton, US tons, ton, tons": _POUND_KG * 2000,
    },
    "volume": {
        "liter, liters, litre, litres, l, leaders": 1,
        "milliliter, milliliters, millilitre, millilitres, ml, mls, mils": 0.001,
        "centiliter, centiliters, centilitre, centilitres, cl": 0.01,
        "deciliter, deciliters, decilitre, decilitres, dl": 0.1,
        "teaspoon, teaspoons, tsp, tea spoon, tea spoons": _US_GALLON_L / 768,
        "tablespoon, tablespoons, tbsp, table spoon, table spoons": _US_GALLON_L / 256,
        "cup, cups": _US_GALLON_L / 16,
    },
    "time": {
        "second, seconds": 1,
        "millisecond, milliseconds": 0.001,
        "minute, minutes": 60,
        "hour, hours": 3600,
        "day, days": 86_400,
        "week, weeks": 7 * 86_400,
        "fortnight, fortnights": 14 * 86_400,
        "month, months": 365 * 86_400 / 12,
        "year, years": 365 * 86_400,
    },
    "speed": {
        "meter per second, meters per second, metres per second": 1,
        "kilometer per hour, kilometers per hour, kilometres per hour, kilometers an hour,"
        " kilometres an hour, km/h, kph, kmh, km per hour": 1 / 3.6,
        "mile per hour, miles per hour, miles an hour, mph": 0.44704,
        "knot, knots": 1852 / 3600,
    },
    "area": {
        "square meter, square meters, square metre, square metres": 1,
        "square foot, square feet": 0.3048**2,
        "square kilometer, square kilometers, square kilometre, square kilometres": 1e6,
        "square mile, square miles": 1609.344**2,
        "acre, acres": 4046.8564224,
        "hectare, hectares": 10_000,
    },
    "energy": {
        "joule, joules": 1,
        "kilojoule, kilojoules, kj": 1000,
        "kilocalorie, kilocalories, calorie, calories, kcal": 4184,
        "kilowatt hour, kilowatt hours, kwh": 3.6e6,
    },
    "pressure": {
        "pascal, pascals": 1,
        "kilopascal, kilopascals, kpa": 1000,
        "bar, bar, bars": 1e5,
        "PSI, PSI": 6894.757,
    },
    "data": {
        "byte, bytes": 1,
        "kilobyte, kilobytes, kb": 1e3,
        "megabyte, megabytes, mb": 1e6,
        "gigabyte, gigabytes, gb": 1e9,
        "terabyte, terabytes, tb": 1e12,
    },
}
# How many make a gallon, in the US and in the imperial system.
_OF_A_GALLON = {
    "gallon, gallons": (1, 1),
    "quart, quarts": (4, 4),
    "pint, pints": (8, 8),
    "fluid ounce, fluid ounces, fl oz": (128, 160),
}


@dataclass(frozen=True)
class Unit:
    kind: str
    one: str
    many: str
    size: float
    zero: float = 0.0
    imperial_size: float | None = None  # for a name that leaves the system open


_SOME_DEGREES = Unit("temperature", "degree", "degrees", 1)


def _units() -> dict[tuple[str, ...], Unit]:
    named: list[tuple[list[str], Unit]] = []
    for kind, sizes in _SIZES.items():
        for text, size in sizes.items():
            names = text.split(", ")
            named.append((names, Unit(kind, names[0], names[1], size)))
    for text, (us, imperial) in _OF_A_GALLON.items():
        names = text.split(", ")
        unit = Unit("volume", names[0], names[1], _US_GALLON_L / us)
        named.append((names, replace(unit, imperial_size=_IMPERIAL_GALLON_L / imperial)))
        named.append(([f"{system} {name}" for system in ("us", "american") for name in names], unit))
        systems = ("imperial", "uk", "british")
        named.append(
            (
                [f"{system} {name}" for system in systems for name in names],
                replace(unit, size=_IMPERIAL_GALLON_L / imperial),
            )
        )
    for text, size, zero in (
        ("Celsius, centigrade, c", 1, 273.15),
        ("Fahrenheit, f, farenheit, fair and height", 5 / 9, 459.67),
        ("Kelvin, kelvins", 1, 0),
    ):
        names = text.split(", ")
        unit = Unit("temperature", f"degree {names[0]}", f"degrees {names[0]}", size, zero)
        named.append(([f"{lead} {name}" for lead in ("", "degree", "degrees") for name in names], unit))
    named.append((["degree", "degrees"], _SOME_DEGREES))
    return {tuple(words_of(name)): unit for names, unit in named for name in names}


_UNITS = _units()
_LONG_LETTERS = 8
_LONG_NAMES = SoundIndex(name for name, *more in _UNITS if not more and len(name) >= _LONG_LETTERS)
_Quantity = tuple[tuple[float, Unit], ...]


def _read_unit(words: Words, at: int) -> Iterator[tuple[int, Unit, float]]:
    for end in range(at + 1, min(at + 3, len(words)) + 1):
        if unit := _UNITS.get(tuple(words[at:end])):
            yield end, unit, 0.0
    if at < len(words) and (words[at],) not in _UNITS and (unit := _misheard_unit(words[at])):
        yield at + 1, unit, MISHEARD_COST


@lru_cache(maxsize=256)
def _misheard_unit(word: str) -> Unit | None:
    """Only a long word is safe to take for another: "millitars"."""
    near = _LONG_NAMES.near(word) if len(word) >= _LONG_LETTERS else {}
    return _UNITS[min(near, key=lambda name: (near[name], name)),] if near else None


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
                yield last, ((value, unit), (inches, _UNITS["inch",])), 0.0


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
    "how (many|much) {unit} [are|is|do|does|would] [there]"
    " [in|to|per|make [up]|equal|equals|go into|fit in] {quantity} [make|equal|be|weigh]",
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
            said = _UNITS["fluid", "ounce"]
        if said is _SOME_DEGREES:
            said = _UNITS["celsius",] if "Fahrenheit" in unit.one else _UNITS["fahrenheit",]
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
