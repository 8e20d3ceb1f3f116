"""Days that the ordinary calendar cannot place: lunar dates, solar terms and Easter."""

import gzip
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cached_property
from pathlib import Path

from heedful.languages.syllabic.forms import Read, Reading, Starting, firsts_of
from heedful.languages.when import When
from heedful.languages.words import Words


@dataclass
class Almanac:
    """Each pack has its own, since a new moon can fall on different days in Beijing and in Seoul."""

    folder: Path

    def lunar(self, month: int, day: int, year: int | None = None) -> When | None:
        """Never in a leap month. A year whose month is too short for the day is passed over."""
        months = (each.split("/") for each in self._rows[f"month {month}"])
        years = (int(each[:4]) for each in self._rows["month 1"])
        dates = [
            _later(first, day - 1)
            for (first, size), its_year in zip(months, years, strict=True)
            if day <= int(size) and year in (None, its_year)
        ]
        return When(dates=dates) if dates else None

    def new_years_eve(self) -> When:
        return When(dates=[_later(each.partition("/")[0], -1) for each in self._rows["month 1"]])

    def named(self, name: str) -> When:
        return When(dates=self._rows[name])

    @cached_property
    def _rows(self) -> dict[str, list[str]]:
        text = gzip.decompress((self.folder / "almanac.tsv.gz").read_bytes()).decode()
        return {name: days.split() for name, days in (line.split("\t") for line in text.splitlines())}


def unless_lunar(dates: Read, lunar: Read) -> Read:
    """Wherever a sentence names the lunar calendar, no date in it is taken for an ordinary one."""

    def read(words: Words, at: int) -> list[Reading]:
        found = list(dates(words, at))
        if found and any(lunar(words, start) for start in range(len(words))):
            return [each for each in found if not (each[1].day or each[1].month)]
        return found

    return Starting(firsts_of(dates), read)


def _later(day: str, days: int) -> str:
    return str(date.fromisoformat(day) + timedelta(days))
