"""The units that can be converted, by every name that they go by."""

from dataclasses import replace

from heedful.languages.en.tokens import words_of
from heedful.languages.values import Unit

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
    units = {tuple(words_of(name)): unit for names, unit in named for name in names}
    degrees = Unit("temperature", "degree", "degrees", 1, scales=(units["fahrenheit",], units["celsius",]))
    ounce = replace(units["ounce",], by_volume=units["fluid", "ounce"])
    units = {name: ounce if unit.one == "ounce" else unit for name, unit in units.items()}
    return {**units, ("degree",): degrees, ("degrees",): degrees}


UNITS = _units()
SOME_DEGREES = UNITS["degrees",]
