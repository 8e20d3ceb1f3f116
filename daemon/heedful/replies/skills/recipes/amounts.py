"""The amounts in a recipe's text: which of them scale, and how they are said."""

import re
import unicodedata
from collections.abc import Collection, Iterator
from fractions import Fraction
from functools import cache
from itertools import takewhile
from typing import Any

from heedful.languages import current, say, words_of
from heedful.replies import phrasing
from heedful.replies.quoting import sayable
from heedful.replies.skills.recipes.recipe import SCALES, Ingredient

MAX_CHARS = 1500
_NUMBER = r"\d{1,4}[ -]\d\d?/[1-9]\d?|\d\d?/[1-9]\d?|\d{1,3},\d{3}|\d{1,5}(?:[.,]\d{1,3})?|\.\d{1,3}"
_PARTS = ("1/2", "1/3", "2/3", "1/4", "3/4", "1/8", "3/8", "5/8", "7/8", "1/6", "1/16")
_CLOSE = 0.011
_SHORTEST_TIMER_S = 10  # "a second bowl" is none


def plain(text: str) -> str:
    """With "1½" as "1 1/2"."""
    text = re.sub("[¼-¾⅐-⅞]", lambda found: " " + unicodedata.normalize("NFKC", found[0]), text)
    return sayable(text.replace("⁄", "/").replace("℃", "°C").replace("℉", "°F"), MAX_CHARS)


def ingredient(line: str) -> Ingredient:
    """In "1 cup (120 g) flour" both amounts scale, and in "2 cans (400 g)" only the first."""
    found = list(_amounts().finditer(line))
    found = [each for each in found if not _is_fixed(line[each.end() :])]
    first_is_measured = bool(found and found[0]["unit"])
    scaling = [each for each in found if each is found[0] or (first_is_measured and each["unit"])]
    if len(scaling) > 1 and _has("container", line[scaling[0].end() :]):
        scaling = scaling[:1]
    name = re.sub(r"\([^)]*\)", " ", line)
    name = _amounts().sub(lambda each: each[0] if _is_fixed(each.string[each.end() :]) else " ", name)
    name = re.sub(
        _wordings()["not_in_a_name"], "", name.strip(" /,:;.-–—").split(",")[0], flags=re.IGNORECASE
    )
    return Ingredient(_marked(line, scaling), " ".join(name.split()).strip(" /:;.-–—") or line)


def step(text: str, names: Collection[str]) -> str:
    """An amount in a step scales if an ingredient's name follows it."""
    stems = current().dictation.stems
    known = set().union(*map(stems, names))

    def scales(found: re.Match[str]) -> bool:
        rest = re.split(r"[,.;:]", text[found.end() :])[0]
        following = takewhile(lambda word: not _has("joins_on", word), rest.split()[:3])
        return not _is_fixed(rest) and bool(stems(" ".join(following)) & known)

    return _marked(text, [found for found in _amounts().finditer(text) if scales(found)])


def spoken(text: str, factor: float = 1) -> str:
    def said(found: re.Match[str]) -> str:
        values = [
            value(each) * (factor if found["scales"] else 1) for each in (found["low"], found["high"]) if each
        ]
        unit = _unit(found["unit"] or "")
        if not (unit or found["scales"] or found["high"] or "/" in found["low"]):
            return found[0]
        amount = _amount(values[-1], unit)
        if len(values) > 1:
            amount = say("recipe.between", low=_amount(values[0], "", unit), high=amount)
        rest = found.string[found.end() :]
        needs_of = unit and re.match(r" [^\W\d]", rest) and not _has("no_of", rest.split()[0])
        return say("recipe.of", amount=amount) if needs_of else amount + " " * rest[:1].isalpha()

    return _amounts().sub(said, text).replace(SCALES, "")


def value(number: str) -> float:
    number = number.replace(",", "" if re.fullmatch(r"[1-9]\d*,\d{3}", number) else ".")
    return float(sum(map(Fraction, re.split("[ -]", number))))


def first_number(text: str) -> float | None:
    found = re.search(_NUMBER, text)
    return (value(found[0]) or None) if found else None


def sentences(text: str) -> list[str]:
    return re.split(r"(?<=[.!])\s+(?=[A-Z])", text)


def times_in(text: str) -> Iterator[float]:
    """In seconds. Of "20 to 25 minutes" it is the shorter, which is when to look."""
    text = _amounts().sub(lambda found: found["low"] + " " if found["high"] else found[0], text)
    words, at = words_of(text.replace(SCALES, "")), 0
    while at < len(words):
        read = current().slot_types["duration"].read(words, at)
        end, seconds = max(((end, each.seconds) for end, each, _ in read if each.unit_s), default=(at + 1, 0))
        if seconds >= _SHORTEST_TIMER_S:
            yield seconds
        at = end


def _amount(number: float, unit: str, like: str = "") -> str:
    """`like` is the unit of a range's other end."""
    whole = int(number + _CLOSE)
    part = next((each for each in _PARTS if abs(number - whole - Fraction(each)) < _CLOSE), "")
    if not part or (unit or like) in _wordings()["decimal_units"]:
        figure = phrasing.amount(number, 3 if number >= 1 else 2)
        return say(f"recipe.unit_{unit}", count=1 if figure == "1" else figure) if unit else figure
    key = f"recipe.part_{part.replace('/', '_')}"
    if whole:
        figure = say("recipe.mixed", whole=whole, part=say(key))
        return say(f"recipe.unit_{unit}", count=figure) if unit else figure
    if not unit:
        return say("recipe.half") if part == "1/2" else say(key)
    return say(
        "recipe.half_of" if part == "1/2" else "recipe.part_of", part=say(key), unit=say(f"recipe.a_{unit}")
    )


def _marked(text: str, amounts: list[re.Match[str]]) -> str:
    for found in reversed(amounts):
        text = text[: found.start()] + SCALES + text[found.start() :]
    return text


def _is_fixed(following: str) -> bool:
    return bool(re.match(_wordings()["not_an_amount"], following, re.IGNORECASE))


def _has(cue: str, text: str) -> bool:
    return current().requests.has_cue(cue, words_of(text))


def _unit(written: str) -> str:
    """A capital tells a "T" from a "t"."""
    units = _wordings()["units"].items()
    spellings = (written.rstrip("."), written.rstrip(".").lower())
    return next((unit for each in spellings for unit, names in units if each in names.split(", ")), "")


def _wordings() -> Any:
    return current().requests.of_skill("recipe")["text"]


def _amounts() -> re.Pattern[str]:
    return _pattern(", ".join(_wordings()["units"].values()), _wordings()["range"])


@cache
def _pattern(units: str, to: str) -> re.Pattern[str]:
    names = "|".join(map(re.escape, sorted(units.split(", "), key=len, reverse=True)))
    return re.compile(
        rf"(?P<scales>{SCALES})?(?<![\w.,])(?P<low>{_NUMBER})(?:(?:{to})(?P<high>{_NUMBER}))?(?!\d)"
        rf"(?: ?(?P<unit>(?:{names})(?![\w-])(?:\.(?= (?-i:[a-z])))?))?",
        re.IGNORECASE,
    )
