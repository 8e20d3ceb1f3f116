"""Numbers that are said as digits and powers of ten, in groups of four: 三万五千, 삼만 오천, 3만 5000."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from heedful.languages.syllabic.forms import FIGURES, Read, Reading, Starting
from heedful.languages.words import Words, word_at

_FIGURES = re.compile(r"[0-9]{1,18}(\.[0-9]{1,18})?")
_GROUP = 10_000
_MAX_DIGITS = 18


@dataclass(frozen=True)
class Numerals:
    digits: Mapping[str, int]
    powers: Mapping[str, int]
    shortens: bool
    """Whether the last power goes unsaid, as in 两百五 for 250. A zero then marks a gap: 两百零五."""
    needs_no_one: tuple[str, ...]
    """The powers that can begin a number."""
    takes_no_one: tuple[str, ...] = ()
    """The powers before which "one" is never said, so that it belongs to the word before."""

    def __contains__(self, word: str) -> bool:
        return word in self.digits or word in self.powers or word[:1].isdecimal()

    def starting(self, read: Read) -> Starting:
        """For a reader that always starts at a numeral."""
        return Starting(frozenset({*self.digits, *self.powers, FIGURES}), read)

    def any_one(self, words: Words, at: int) -> list[Reading]:
        return [(at + 1, True, 0.0)] if word_at(words, at) in self else []

    def whole(self, words: Words, at: int) -> list[Reading]:
        return [(end, int(value), 0.0) for end, value, _ in self.read(words, at) if value == int(value)]

    def read(self, words: Words, at: int) -> Iterator[Reading]:
        """Every number that starts here, the shortest first."""
        word = word_at(words, at)
        if word not in self or (word in self.powers and word not in self.needs_no_one):
            return
        total = group = 0.0
        power = large = 10**20  # the last power that was said, and the last that closed a group
        count, gap = None, False
        for end in range(at + 1, len(words) + 1):
            word = words[end - 1]
            if size := self.powers.get(word):
                if count == 0 or (count == 1 and word in self.takes_no_one and words[end - 2] in self.digits):
                    return
                if size >= _GROUP and end > at + 1 and words[end - 2] in self.powers and not group:
                    if size <= power:
                        return
                    total, large = total * size, size * power  # 万亿
                elif _GROUP <= size < large:
                    total, group, large = total + (group + (count or 0) or 1) * size, 0, size
                elif size < min(power, _GROUP) and (count or 1) < 10:
                    group += (count or 1) * size
                else:
                    return
                power, count, gap = size, None, False
                yield end, round(total + group, 6), 0.0
            elif count is not None or (count := self._count(word)) is None or count >= power:
                return
            elif end == at + 1:
                yield end, count, 0.0
            elif not count:
                if gap or not self.shortens:
                    return
                count, gap = None, True
            elif self.shortens or word[0].isdecimal() or not words[at][0].isdecimal():  # 2만이 has a particle
                is_short = self.shortens and not gap and count < 10
                yield end, total + group + count * (power // 10 if is_short else 1), 0.0

    def one_by_one(self, words: Words, at: int) -> Iterator[Reading]:
        """Digits with no powers, as text: a year, or what follows a decimal point."""
        text = ""
        for end, word in enumerate(words[at : at + _MAX_DIGITS], at + 1):
            if word.isdecimal() and not text and len(word) <= _MAX_DIGITS:
                yield end, word, 0.0
            if self.digits.get(word, 10) > 9:
                return
            text += str(self.digits[word])
            yield end, text, 0.0

    def _count(self, word: str) -> float | None:
        if _FIGURES.fullmatch(word):
            return float(word) if "." in word else int(word)
        return self.digits.get(word)


def decimal(whole: float, digits: str, power: int = 1) -> float:
    return round(float(f"{int(whole)}.{digits}") * power, 12)


def plain(value: float) -> float:
    return int(value) if value == int(value) else value
