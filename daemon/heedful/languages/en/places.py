"""Places and time zones by name. The towns, states and countries are GeoNames'."""

import gzip
import re
from collections.abc import Iterator
from functools import cache, lru_cache
from pathlib import Path

from heedful.languages.words import Words, after, phrase_list, word_at

Place = tuple[str, str]
"""Its name, as it is to be said, and its time zone."""

_WELL_KNOWN = 300_000  # people; "reading time" and "nice time" are not about places
_MAX_WORDS = 4
_ZONES = {
    "America/Los_Angeles": "pacific, pst, pdt, west coast",
    "America/Denver": "mountain, mst, mdt",
    "America/Chicago": "central, cst, cdt, midwest",
    "America/New_York": "eastern, est, edt, east coast",
    "America/Halifax": "atlantic",
    "Europe/Paris": "central european, cet, cest",
    "Europe/London": "bst, british",
    "Asia/Kolkata": "ist, indian",
    "Asia/Tokyo": "jst",
    "Pacific/Honolulu": "hst, hawaiian",
    "Australia/Sydney": "aest",
    "UTC": "utc, gmt, greenwich mean, greenwich, universal",
}
_ZONE_NAMES = {name: zone for zone, names in _ZONES.items() for name in phrase_list(names)}
_ALSO_CALLED = {
    "new york city": "nyc", "los angeles": "la, l a", "las vegas": "vegas", "netherlands": "holland",
    "united kingdom": "uk, u k, britain, great britain, england, scotland, wales",
    "united states": "usa, america, u s, u s a", "south korea": "korea", "bengaluru": "bangalore",
    "united arab emirates": "uae", "district of columbia": "dc, d c, washington dc, washington d c",
}  # fmt: skip
_NAMES = {other: name for name, others in _ALSO_CALLED.items() for other in phrase_list(others)}


def read_place(words: Words, at: int) -> Iterator[tuple[int, Place, float]]:
    """ "Tokyo", "Paris, Texas", "Pacific time"."""
    yield from ((end, place, 0.0) for end, place in _places(words, at, 0))
    yield from ((end, place, 0.0) for end, place in read_zone(words, at))


def read_known_place(words: Words, at: int) -> Iterator[tuple[int, Place, float]]:
    return ((end, place, 0.0) for end, place in _places(words, at, _WELL_KNOWN))


def read_zone(words: Words, at: int) -> Iterator[tuple[int, Place]]:
    """ "New York time", "in the Eastern time zone", "GMT"."""
    named = "time" in words[at : at + _MAX_WORDS + 2]
    for end, place in _places(words, at, _WELL_KNOWN) if named else _zones(words, at):
        if last := after(words, end + (word_at(words, end) in ("standard", "daylight")), "time zone", "time"):
            yield last, place
        elif place[0].isupper() or words[at] in ("eastern", "pacific"):
            yield end, place


def full_name(name: str) -> str:
    """ "NYC" is New York City."""
    return ", ".join(_NAMES.get(part.lower(), "").title() or part for part in name.split(", "))


def _zones(words: Words, at: int) -> Iterator[tuple[int, Place]]:
    for end in range(at + 1, min(at + 3, len(words)) + 1):
        said = words[at:end]
        name = "".join(said) if all(len(word) == 1 for word in said) else " ".join(said)
        if name in _ZONE_NAMES:
            yield end, (name.upper() if len(name) < 5 else f"{name.title()} time", _ZONE_NAMES[name])


def _places(words: Words, at: int, people: int) -> Iterator[tuple[int, Place]]:
    zones = dict(_zones(words, at))
    yield from zones.items()
    for end in range(at + 1, min(at + _MAX_WORDS, len(words)) + 1):
        name = " ".join(words[at:end])
        rows = [] if end in zones else _namesakes(_NAMES.get(name, name))
        if rows and rows[0][2] >= people:
            yield end, (_title(name), rows[0][1])
        start = end + (word_at(words, end) == "in")
        for last in range(start + 1, min(start + 3, len(words)) + 1) if rows else ():
            region = " ".join(words[start:last])
            if zone := next(
                (zone for regions, zone, _ in rows if _NAMES.get(region, region) in regions), None
            ):
                yield last, (f"{_title(name)}, {_title(region)}", zone)


def _title(name: str) -> str:
    return name.upper() if len(name) < 4 else name.title()


@lru_cache(maxsize=512)
def _namesakes(name: str) -> list[tuple[list[str], str, int]]:
    """The regions, zone and population of each, the largest first."""
    table, key = _table(), f"\n{name}\t".encode(errors="replace")
    if (start := table.find(key)) < 0:
        return []
    rows = re.findall(re.escape(key) + rb"(.*)\t(.*)\t(\d+)", table[start : start + 4000])
    return [(regions.decode().split(","), zone.decode(), int(people)) for regions, zone, people in rows]


@cache
def _table() -> bytes:
    """One string is a tenth the size of a dictionary of it."""
    return gzip.decompress(Path(__file__).with_name("places.tsv.gz").read_bytes())
