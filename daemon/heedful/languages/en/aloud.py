"""Reads English times, dates, amounts, units, phone numbers and addresses as a person would.

The rules run in order over one string in which tabs part the written words. A rule may put spaces into a
word but keeps the tabs, so that every spoken word still belongs to a written one.
"""

import re
import tomllib
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from heedful.languages.en.aloud_numbers import digits, fraction, number, ordinal, two_digits, year

Found = re.Match[str]
Say = Callable[[Found], str]

_WORDS = tomllib.loads(Path(__file__).with_name("aloud.toml").read_text(encoding="utf-8"))
_RULES: list[tuple[re.Pattern[str], Say]] = []


def _any_of(words: Iterable[str]) -> str:
    return "|".join(map(re.escape, sorted(words, key=len, reverse=True)))


_NUMBER = r"(?:\d{1,3}(?:,\d{2,3})*,\d{3}(?!\d)|\d+)(?:\.\d+)?"
_MONTHS = {form: name for name in _WORDS["months"] for form in (name, name[:3], f"{name[:3]}.")}
_MONTHS |= {"Sept": "September", "Sept.": "September"}
del _MONTHS["May."]
_MONTH = rf"(?:{_any_of(_MONTHS)})(?!\w)"
_DAY = r"(3[01]|[12]\d|0?[1-9])(?:st|nd|rd|th)?"
_YEAR = r"(?:1[1-9]|20)\d\d"
_ALONE = r"(?![\w%°]|[.,:]\d)"
_UNIT = rf"(?:{_any_of(_WORDS['units'])})(?![\w'’])"
_CURRENCY = _any_of(_WORDS["currencies"])
_HALF_DAY = r"[AaPp](?:\.[Mm]\b\.?|[Mm]\b)"


def spoken_forms(words: Sequence[str]) -> list[str]:
    text = "\t".join(words)
    for pattern, say in _RULES:
        text = pattern.sub(say, text)
    spoken = [" ".join(word.split()) for word in text.split("\t")] if words else []
    # An abbreviation's full stop may have been the sentence's too.
    if words and words[-1].endswith(".") and not spoken[-1].endswith("."):
        spoken[-1] += "."
    return [re.sub(r" (?=[,.;:!?])", "", word) for word in spoken]


def _rule(pattern: str) -> Callable[[Say], Say]:
    def register(say: Say) -> Say:
        _RULES.append((re.compile(pattern), say))
        return say

    return register


@_rule(
    r"(?:https?://|\bwww\.)[^\t]*[\w/]|(?<![\w.+-])[\w.+-]+@[\w-]+(?:\.[\w-]+)+"
    r"|(?<![\w.-])(?:[\w-]+\.)+(?:com|org|net|edu|gov|io|dev|local|uk)\b(?:/[^\t]*\w)?"
)
def _address(found: Found) -> str:
    address = re.sub(r"^(?:https?://)?(?:www\.)?|[?#].*", "", found[0]).rstrip("/")
    names = {".": "dot", "/": "slash", "@": "at", "-": "dash", "_": "underscore", ":": "colon"}
    return re.sub(r"[./@_:-]", lambda mark: f" {names[mark[0]]} ", address)


@_rule(r"(?<![\d.])\d+(?:\.\d+){2,}")
def _dotted(found: Found) -> str:
    parts = found[0].split(".")
    if [len(part) for part in parts] == [3, 3, 4]:
        return ", ".join(map(digits, parts))
    return " " + " dot ".join(digits(part) if len(part) > 2 else number(part) for part in parts)


@_rule(r"\b(\d{4})-(0[1-9]|1[0-2])-([0-3]\d)(T(?=\d)|\b)")
def _iso_date(found: Found) -> str:
    month = _WORDS["months"][int(found[2]) - 1]
    return f"{month} {ordinal(found[3])}, {year(found[1])}{' at ' if found[4] else ''}"


@_rule(r"\b(\d\d?)/(\d\d?)/(\d{4})\b")
def _slashed_date(found: Found) -> str:
    first, second = int(found[1]), int(found[2])
    month, day = sorted((first, second))
    if 1 <= month <= 12 and (12 < day <= 31 or day == month):
        return f"{_WORDS['months'][month - 1]} {ordinal(str(day))}, {year(found[3])}"
    # Which is the month depends on the country, so they are read as they stand.
    return f"{number(str(first))}, {number(str(second))}, {year(found[3])}"


@_rule(
    r"(?<![\w$£€₹.,])(?:\+\d{1,3}(?:[\t-]?\(?\d{2,5}\)?){2,5}|\(\d{2,5}\)\t?\d{3,4}[\t-]?\d{4}"
    r"|\d{1,4}(?:-\d{2,5}){2,4}|\d{3}-(?!\d\d00)\d{4}|0\d{2,4}(?:\t\d{3,6}){1,2}|\d{3}\t\d{3}\t\d{4}"
    rf"|\d{{5}}\t\d{{5}}|(?!\d+000\b)\d{{10,}}){_ALONE}"
)
def _phone_number(found: Found) -> str:
    text = re.sub(r"\d{6,}", lambda run: "-".join(re.findall(r"\d{4}$|\d{1,3}", run[0])), found[0])
    text = re.sub(r"\(?(\d+)\)?-?", lambda group: f"{digits(group[1])}, ", text)
    return text.replace("+", "plus ").removesuffix(", ")


@_rule(
    r"(?i)\b((?:code|pin|otp|zip|postcode|number|id|extension|ext\.|call|dial|flight|order)"
    rf"(?:\tis)?:?\t#?)(\d{{4,9}}|911|999|112){_ALONE}"
)
def _identifier(found: Found) -> str:
    return found[1].replace("#", "number ") + digits(found[2])


@_rule(rf"\b(?:{_any_of(_WORDS['states'])})\t\d{{5}}{_ALONE}")
def _postal_code(found: Found) -> str:
    state, code = found[0].split("\t")
    return f"{'-'.join(state)}\t{digits(code)}"


@_rule(r"\b([A-Z][a-z]+\t)((?=[IVX]{2}|(?<=War\t)I)X{0,2}(?:IX|IV|V?I{0,3}))(?!\w)")
def _roman_numeral(found: Found) -> str:
    """ "World War II" is two, and "Henry VIII" the eighth."""
    values = [{"I": 1, "V": 5, "X": 10}[letter] for letter in found[2]]
    value = str(sum(-a if a < b else a for a, b in zip(values, [*values[1:], 0], strict=True)))
    if not found[2]:
        return found[0]
    return found[1] + (f"the {ordinal(value)}" if found[1].strip() in _WORDS["rulers"] else number(value))


@_rule(r"(?<=[\d)]\t)-(?=\t[\d(][^=A-Za-z]*=)")
def _subtraction(_: Found) -> str:
    return "minus"


@_rule(rf"\b([Tt]he\t)({_YEAR}){_ALONE}(?=\t(?!{_UNIT}|people)[A-Za-z])")
def _year_before_a_noun(found: Found) -> str:
    return found[1] + year(found[2])


@_rule(
    rf"(?<![\w-])((?:{_CURRENCY})?\d[\d.,:]*(?:\t?{_HALF_DAY}|%|°[CF]?)?)(-|\t?–\t?)(?=(?:{_CURRENCY})?\d[^\t-]*(?:\t|$))"
)
def _range(found: Found) -> str:
    return found[1] + re.sub("[-–]", " to ", found[2])


@_rule(rf"(?<![\w)])[-−](?=(?:{_CURRENCY})?\.?\d)")
def _minus(_: Found) -> str:
    return "minus "


@_rule(rf"(?<![\w:])(1[0-2]|0?[1-9])(?:[:.]([0-5]\d)(?::00)?)?(\t?)({_HALF_DAY})")
def _time_of_half_day(found: Found) -> str:
    minutes = "" if found[2] in (None, "00") else two_digits(found[2])
    # espeak-ng takes a lone "A" for the article.
    half = "eigh em" if found[4][0] in "Aa" else "pee em"
    return f"{number(found[1].lstrip('0'))} {minutes} {found[3]}{half}"


@_rule(r"(?<![\w:])(2[0-4]|[01]?\d):([0-5]\d)(?::([0-5]\d))?(?![\d:])")
def _time(found: Found) -> str:
    hour = int(found[1])
    seconds = f" and {int(found[3])} sec" if found[3] not in (None, "00") else ""
    if found[2] != "00":
        return f"{number(str(hour))} {two_digits(found[2])}{seconds}"
    if hour % 24 == 0:
        return f"midnight{seconds}"
    return number(str(hour)) + (" o'clock" if hour <= 12 else " hundred") + seconds


@_rule(rf"\b({_any_of(_WORDS['weekdays'])})\b\.?(?=,?\t(?:{_MONTH}|\d))")
def _weekday(found: Found) -> str:
    return str(_WORDS["weekdays"][found[1]])


@_rule(rf"\b((?i:the)\t)?(?<![.,]){_DAY}\t(of\t)?({_MONTH})(?!\t\d\d?\b)(?:(,?\t)({_YEAR}){_ALONE})?")
def _day_then_month(found: Found) -> str:
    of = found[3] or "of "
    date = f"{found[1] or 'the '}{ordinal(found[2])}\t{of}{_MONTHS[found[4]]}"
    return date + (found[5] + year(found[6]) if found[6] else "")


@_rule(rf"\b({_MONTH})\t{_DAY}{_ALONE}(?:(,?\t)({_YEAR}){_ALONE})?")
def _month_then_day(found: Found) -> str:
    return f"{_MONTHS[found[1]]}\t{ordinal(found[2])}" + (found[3] + year(found[4]) if found[4] else "")


@_rule(
    rf"(?<![A-Za-z])({_CURRENCY})(\t?)({_NUMBER})"
    rf"(?:({_any_of(_WORDS['scales'])})\b|(\t(?:thousand|million|billion|trillion|lakh|crore))\b)?"
)
def _money(found: Found) -> str:
    scale = f" {_WORDS['scales'][found[4]]}" if found[4] else found[5]
    if scale:
        return f"{found[2]}{number(found[3])}{scale} {_WORDS['currencies'][found[1]][1]}"
    return found[2] + _amount(found[3], found[1])


@_rule(rf"(?<![\d.,])({_NUMBER})(\t?)({_CURRENCY})(?!\w)")
def _money_with_sign_last(found: Found) -> str:
    amount, _, last_word = _amount(found[1], found[3]).rpartition(" ")
    return f"{amount} {found[2]}{last_word}"


def _amount(written: str, currency: str) -> str:
    one, many, one_part, many_parts = _WORDS["currencies"][currency]
    whole, _, decimals = written.partition(".")
    if len(decimals) > 2:
        return f"{number(written)} {many}"
    hundredths = int(decimals.ljust(2, "0"))
    units = f"{number(whole)} {one if whole == '1' else many}"
    parts = f"{number(str(hundredths))} {one_part if hundredths == 1 else many_parts}"
    if not hundredths:
        return units
    return parts if whole == "0" else f"{units} and {parts}"


@_rule(r"(?<!\w)['’]?(1[1-9]|20)?(\d0)['’]?s\b")
def _decade(found: Found) -> str:
    if not found[1] and not re.search(
        r"(?i)\b(?:the|her|his|their|your|my|early|mid|late|low|high)[\t-]$", found.string[: found.start()]
    ):
        return found[0]
    said = year(found[1] + found[2]) if found[1] else number(found[2])
    return re.sub("y$", "ie", said) + "s"


@_rule(
    rf"((?:\b(?i:in|since|from|until|by|year|before|after|between|of|circa)|\b{_MONTH},?)\t)({_YEAR}){_ALONE}"
    rf"(?:(\t(?:to|and)\t|\t? to \t?)({_YEAR}){_ALONE})?(?!\t(?:{_UNIT}|(?!was|is|has|as|his)[a-z]+s\b))"
)
def _year(found: Found) -> str:
    return found[1] + year(found[2]) + (found[3] + year(found[4]) if found[4] else "")


@_rule(r"(?<![^\t(])((?:19|20)\d\d)(?:(\t? to \t?)((?:19|20)\d\d))?(?=[.,;:!?)]+(?:\t|$)|$)")
def _year_by_itself(found: Found) -> str:
    return year(found[1]) + (found[2] + year(found[3]) if found[3] else "")


@_rule(r"\b(\d)['’′](\d\d?)[\"”″]")
def _height(found: Found) -> str:
    return f"{found[1]} foot {found[2]}"


@_rule(r"(?<=\dh)(\t?)(\d\d?)m\b")
def _minutes_after_hours(found: Found) -> str:
    return f" {found[1]}{found[2]}min"


@_rule(rf"(?<=[\w%])/({_any_of(_WORDS['rates'])})\b")
def _rate(found: Found) -> str:
    return f" per {_WORDS['rates'][found[1]]}"


@_rule(_any_of(_WORDS["fractions"]))
def _fraction_sign(found: Found) -> str:
    return f" {_WORDS['fractions'][found[0]]}"


@_rule(rf"(?<![\w/.,])(?:(\d+)([\t ]+))?([1-9])/(10|16|[2-9])(?![\w/])(?:(\t)({_UNIT}))?")
def _fraction(found: Found) -> str:
    if int(found[3]) >= int(found[4]):
        return found[0]
    said = fraction(found[3], found[4])
    if found[1]:
        said = f"{number(found[1])}{found[2]}and {re.sub('^one (?!e)', 'a ', said)}"
    return said + (f"\t{_WORDS['units'][found[6]][bool(found[1])]}" if found[6] else "")


@_rule(rf"(?<![\w.,])({_NUMBER})([\t -]?)({_UNIT})(?:\.(?=\t[a-z]))?")
def _measure(found: Found) -> str:
    unit = _WORDS["units"][found[3]][found[1] != "1" and found[2] != "-"]
    return f"{number(found[1])} {found[2].strip('-')}{unit}"


@_rule(r"(?<![\d,])(\d{1,3}(?:,\d{3}){1,3}|\d{1,9})(?:st|nd|rd|th)\b")
def _ordinal(found: Found) -> str:
    return ordinal(found[1])


@_rule(r"(?:#|\bNo\.(\t?))(?=\d)")
def _number_sign(found: Found) -> str:
    return f"number {found[1] or ''}"


@_rule(r"\b(?=[A-Z\d-]*\d)(?=[\d-]*[A-Z])[A-Z\d][A-Z\d-]{3,}[A-Z\d]\b(?<!COVID-19)")
def _reference_code(found: Found) -> str:
    parts = re.findall(r"\d+|[A-Z]+", found[0])
    return " ".join(digits(part) or (part if len(part) > 3 else "-".join(part)) for part in parts)


@_rule(r"(?<=\d)(\t?)([x/:^])(\t?)(?=\d)|~(?=\d)")
def _operator(found: Found) -> str:
    word = {"x": "by", "/": "", ":": "to", "^": "to the power of", None: "about"}[found[2]]
    return f"{found[1] or ''} {word} {found[3] or ''}"


@_rule(r"(?<=\d)x\b|(?<=\b[A-G])#")
def _suffix(found: Found) -> str:
    return " times" if found[0] == "x" else " sharp"


@_rule(rf"{_NUMBER}|(?<![\w.])\.\d+")
def _number(found: Found) -> str:
    return f" {number(found[0])} "


@_rule(r"\b(Dr|St)\b\.?(?=(\t[A-Z])?)")
def _title_or_street(found: Found) -> str:
    title, street = {"Dr": ("Doctor", "Drive"), "St": ("Saint", "Street")}[found[1]]
    follows_name = re.search(r"[^.!?]\t[A-Z]\w+\t$", found.string[: found.start()])
    return title if found[2] and not (follows_name and found[1] == "St") else street


@_rule(rf"(?<![\w.])(?:{_any_of(_WORDS['abbreviations'])})(?!\w)")
def _abbreviation(found: Found) -> str:
    return str(_WORDS["abbreviations"][found[0]])


@_rule(r"(?<![\w.&])(?:[A-Z]\.)+(?=\t)")
def _initials(found: Found) -> str:
    # With its last full stop, espeak-ng would end the sentence here.
    return "eigh" if found[0] == "A." else found[0][:-1]


@_rule(_any_of(_WORDS["symbols"]))
def _symbol(found: Found) -> str:
    return f" {_WORDS['symbols'][found[0]]} "


@_rule(r"\t?(?:[—–]|(?<=\t)-(?=\t)|--|(?:\.\.\.|…)(?!$))|\t\(|\)(?=\t)")
def _pause(found: Found) -> str:
    # espeak-ng gives these no pause, and may run the words on either side together.
    return ", " + "\t" * found[0].count("\t")


@_rule(r"[*_#|\\/^~{}()]")
def _silent_mark(_: Found) -> str:
    return " "
