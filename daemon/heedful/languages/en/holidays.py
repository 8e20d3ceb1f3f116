"""Holidays by name. The dates are those of the `holidays` package, for the speaker's own country first."""

import gzip
import os
import re
import zoneinfo
from collections.abc import Iterator
from datetime import date, timedelta
from functools import cache
from pathlib import Path

from heedful.languages.when import When
from heedful.languages.words import Words, phrase_list

_MAX_WORDS = 6
_ALSO_CALLED = {
    "christmas day": "christmas, xmas",
    "new year day": "new year",
    "easter sunday": "easter, easter day",
    "thanksgiving day": "thanksgiving",
    "valentine day": "valentine, saint valentine day",
    "saint patrick day": "saint patrick",
    "chinese new year": "lunar new year, spring festival",
    "martin luther king jr day": "martin luther king day, mlk day",
    "juneteenth national independence day": "juneteenth",
    "washington birthday": "president day",
    "labor day": "labour day",
    "pesach": "passover",
    "eid al fitr": "eid",
}


def read_holiday(words: Words, at: int) -> Iterator[tuple[int, When]]:
    for end in range(at + 1, min(at + _MAX_WORDS, len(words)) + 1):
        if dates := _dates().get(_plain(" ".join(words[at:end]))):
            yield end, When(dates=dates.split())


def _plain(name: str) -> str:
    return re.sub(r"s\b", "", re.sub(r"^st ", "saint ", name))


@cache
def _dates() -> dict[str, str]:
    text = gzip.decompress(Path(__file__).with_name("holidays.tsv.gz").read_bytes()).decode()
    rows, home = [line.split("\t") for line in text.strip().split("\n")], _home_country()
    dates: dict[str, str] = {}
    for name, _, days in sorted(rows, key=lambda row: row[1] != home):
        dates.setdefault(_plain(name), days)
    if home in ("GB", "IE"):  # Mothering Sunday is no public holiday, so the package lacks it
        easters = map(date.fromisoformat, dates["easter sunday"].split())
        dates["mother day"] = " ".join(str(easter - timedelta(21)) for easter in easters)
    for name, others in _ALSO_CALLED.items():
        dates |= {_plain(other): dates[_plain(name)] for other in phrase_list(others)}
    return dates


def _home_country() -> str:
    """By the machine's time zone."""
    zone = os.environ.get("TZ") or str(Path("/etc/localtime").resolve()).partition("zoneinfo/")[2]
    tables = (path for folder in zoneinfo.TZPATH if (path := Path(folder, "zone.tab")).exists())
    lines = (line for table in tables for line in table.read_text(encoding="utf-8").splitlines())
    return next((line[:2] for line in lines if zone in line.split("\t")[2:3]), "")
