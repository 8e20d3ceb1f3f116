"""Spells out the numbers and signs of a text, and keeps what is said with its written word.

A pack gives its numerals as code, and the words around them in `aloud.toml`.
"""

import re
import tomllib
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Protocol

Found = re.Match[str]

_NUMBER = r"(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)?"
_MINUS = r"(?<![\dA-Za-z)%°℃\0])[-−]"
_PHONE = (
    r"(?<![\d.])(?<!\d,)(?:\+\d{1,3}(?:[ -]?\d{2,5}){2,5}|\d{2,4}-\d{3,4}-\d{4}|0\d{1,3}-\d{7,8}"
    r"|1[5-8]\d\d-(?!1[5-9]\d\d|\d\d00)\d{4}|0\d{1,3}(?: \d{3,4}){2}|0\d{2,}|\d{16,})"
)
_TAKEN = "\0"


class Numerals(Protocol):
    def whole(self, value: int, before: str, after: str) -> str:
        """`before` and `after` are the text around it, since a counter may call for other numerals."""


def any_of(words: Iterable[str]) -> str:
    return "|".join(map(re.escape, sorted(words, key=len, reverse=True)))


class Aloud:
    def __init__(self, path: Path, numerals: Numerals) -> None:
        self._words = words = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        self._numerals = numerals
        unit = rf"(?:{any_of(words['units'])})(?![A-Za-z])"
        rules: list[tuple[str, Callable[[Found], str]]] = [
            (r"(?<!\d)(\d{4})([-/.])(1[0-2]|0?[1-9])\2(3[01]|[12]\d|0?[1-9])(?!\d)", self._date),
            (r"(?<![\d.])\d+(?:\.\d+){2,}", self._dotted),
            (r"(?<![\d:])(2[0-4]|[01]?\d):([0-5]\d)(?::([0-5]\d))?(?!\d)", self._clock),
            (_PHONE, self._digit_by_digit),
            (
                rf"(?:{words['before_digits']})[ :：]*(?P<own>\d{{3,}}(?:-\d+)*)(?!\d|{words['counted']})",
                self._digit_by_digit,
            ),
            (rf"(?<![\d.,])(?:{words['mobile']})(?!\d|{words['counted']})", self._digit_by_digit),
            (
                rf"({_MINUS})?({any_of(words['currencies'])}) ?({_NUMBER})((?:{words['scales']})*)",
                self._money,
            ),
            (rf"({_MINUS})?({_NUMBER})(?:[-~–]({_NUMBER}))? ?({unit})", self._measure),
            (r"(?<![\d/.])(\d{1,3})/(\d{1,3})(?![\d/]|\.\d)", self._fraction),
            (rf"(?<=[\d)\0]) ?(?P<own>{any_of(words['signs'])}) ?(?=[-−(]?[\d\0])", self._sign),
            (rf"{_MINUS}(?=\d)", self._minus),
            (_NUMBER, self._plain),
        ]
        self._rules = [(re.compile(pattern, re.ASCII), say) for pattern, say in rules]

    def __call__(self, words: Sequence[str]) -> list[str]:
        # Where a script has no spaces, only two words of other scripts can have had one between them.
        gaps = [
            self._words["space"] or " " * (word[-1:] + following[:1]).isascii()
            for word, following in zip(words, [*words[1:], ""], strict=False)
        ]
        written = [word + gap for word, gap in zip(words, gaps, strict=True)]
        text = "".join(map(_narrow, "".join(written)))
        said = list(text)
        for pattern, say in self._rules:
            for found in pattern.finditer(text):
                start, end = found.span("own" if "own" in pattern.groupindex else 0)
                first_digit = next((at for at in range(start, end) if text[at].isdigit()), start)
                said[start:end] = [say(found) if at == first_digit else "" for at in range(start, end)]
                text = text[:start] + _TAKEN * (end - start) + text[end:]
        ends = list(accumulate(map(len, written), initial=0))
        return [" ".join("".join(said[start:end]).split()) for start, end in pairwise(ends)]

    def _number(self, written: str, before: str = "", after: str = "") -> str:
        whole, _, decimals = written.replace(",", "").partition(".")
        if len(whole) > 15:
            said = self._digits(whole, "digits")
        else:
            said = self._numerals.whole(
                int(whole), before + "0" * whole.startswith("0"), "" if decimals else after
            )
        return f"{said}{self._words['point']}{self._digits(decimals, 'digits')}" if decimals else said

    def _digits(self, written: str, names: str) -> str:
        return "".join(self._words[names][int(digit)] for digit in written)

    def _spelt(self, template: str, **values: object) -> str:
        """Reads a template that is filled with digits, so that each meets its counter."""
        return re.sub(_NUMBER, self._plain, template.format(**values))

    def _plain(self, found: Found) -> str:
        text, (start, end) = found.string, found.span()
        return self._number(found[0], text[max(0, start - 8) : start], text[end : end + 12])

    def _date(self, found: Found) -> str:
        return self._spelt(self._words["date"], year=found[1], month=int(found[3]), day=int(found[4]))

    def _dotted(self, found: Found) -> str:
        return str(self._words["point"]).join(self._digits(part, "digits") for part in found[0].split("."))

    def _clock(self, found: Found) -> str:
        form = "with_seconds" if int(found[3] or 0) else "with_minutes" if int(found[2]) else "hour"
        return self._spelt(self._words["clock"][form], hour=int(found[1]), minute=found[2], second=found[3])

    def _digit_by_digit(self, found: Found) -> str:
        written = found.groupdict().get("own") or found[0]
        groups = (
            re.findall(r"\d{1,4}?(?=(?:\d{4})+(?!\d))|\d{1,4}", written)
            if len(written) > 6
            else re.findall(r"\d+", written)
        )
        said = self._words["pause"].join(self._digits(group, "phone_digits") for group in groups)
        return str(self._words["plus"] * written.startswith("+") + said)

    def _money(self, found: Found) -> str:
        amount = found[3].rstrip("0").rstrip(".") if "." in found[3] else found[3]
        said = self._spelt(self._words["currencies"][found[2]], amount=amount + found[4])
        return str(self._words["minus"] * bool(found[1]) + said)

    def _measure(self, found: Found) -> str:
        amount = self._words["signs"]["~"].join(filter(None, (found[2], found[3])))
        sign = self._words["below_zero" if found[4][0] in "°℃℉" else "minus"] if found[1] else ""
        return sign + self._spelt(self._words["units"][found[4]], amount=amount)

    def _fraction(self, found: Found) -> str:
        return str(self._words["fraction"]).format(top=self._number(found[1]), bottom=self._number(found[2]))

    def _sign(self, found: Found) -> str:
        """A hyphen is a range, unless spaces or an equals sign make it a sum."""
        is_range = found[0] == "-" and "=" not in found.string
        return str(self._words["signs"]["~" if is_range else found["own"]])

    def _minus(self, found: Found) -> str:
        is_cold = re.match(rf"{_NUMBER} ?(?:{self._words['degrees']})", found.string[found.end() :])
        return str(self._words["below_zero" if is_cold else "minus"])


def _narrow(character: str) -> str:
    """Full-width digits and signs are read like plain ones; punctuation is left for the voice."""
    return (
        unicodedata.normalize("NFKC", character)
        if character in "０１２３４５６７８９％＋－＝～￥￦＄"
        else character
    )
