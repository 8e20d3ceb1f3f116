"""English words for numbers."""

import functools
import re

from unicode_rbnf import RbnfEngine

_DIGITS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
_MAX_WHOLE_DIGITS = 15


@functools.cache
def _engine() -> RbnfEngine:
    return RbnfEngine.for_language("en")


def _spell(value: int, rules: str) -> str:
    return _engine().format_number(value, ruleset_names=[rules]).text.replace("-", " ")


def digits(text: str) -> str:
    return " ".join(_DIGITS[int(digit)] for digit in re.findall(r"\d", text))


def number(text: str) -> str:
    """A written number, with any separators and decimals. "007" is read digit by digit."""
    whole, _, decimals = text.replace(",", "").partition(".")
    if not whole or len(whole) > _MAX_WHOLE_DIGITS or whole.startswith("0"):
        said = digits(whole)
    else:
        said = _spell(int(whole), "spellout-numbering")
    return f"{said} point {digits(decimals)}".strip() if decimals else said


def ordinal(text: str) -> str:
    return _spell(int(text.replace(",", "")), "spellout-ordinal")


def two_digits(text: str) -> str:
    """The second half of a year or a time: "oh five", "forty two"."""
    return f"oh {digits(text[1])}" if text[0] == "0" else number(text)


def year(text: str) -> str:
    if text[1:3] == "00":
        return number(text)
    return f"{number(text[:2])} {'hundred' if text[2:] == '00' else two_digits(text[2:])}"


def fraction(top: str, bottom: str) -> str:
    singular = {"2": "half", "4": "quarter"}.get(bottom) or ordinal(bottom)
    return f"{number(top)} {singular}{'s' * (top != '1')}"
