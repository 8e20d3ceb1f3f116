"""A table of requests, each with its right intent, values or time."""

import csv
import io
import json
import zlib
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path

from heedful.config.tables import read_text
from heedful.conversation.exchange import MAX_TEXT_CHARS
from heedful.errors import HeedfulError

MAX_FILE_BYTES = 50_000_000


@dataclass(frozen=True)
class Row:
    text: str
    intent: str
    slots: Mapping[str, Sequence[str]] = field(default_factory=dict)
    now: datetime | None = None
    due: tuple[datetime, ...] = ()  # any of these is right


def read_rows(path: Path, language: str) -> list[Row]:
    table = csv.DictReader(io.StringIO(read_text(path, MAX_FILE_BYTES).lstrip()), restval="")
    try:
        table.fieldnames = names = [name.strip().casefold() for name in table.fieldnames or ()]
        if "text" not in names or not {"intent", "due"}.intersection(names):
            raise HeedfulError(
                f"{path}: the first line must name the columns, with commas between:"
                " `text`, and `intent` or `due`"
            )
        rows = [
            _row(cells)
            for cells in table
            if cells["text"].strip() and cells.get("language", "").strip().casefold() in ("", language)
        ]
    except (csv.Error, ValueError) as error:
        raise HeedfulError(f"{path}, line {table.line_num}: {error}") from error
    if not rows:
        raise HeedfulError(f"{path} has no row in the language {language!r}")
    return rows


def sample(rows: Sequence[Row], most: int) -> list[Row]:
    """So many of each intent, the same ones every time."""
    seen = Counter[str]()
    return [row for row in shuffled(rows) if seen.update([row.intent]) or seen[row.intent] <= most]


def shuffled(rows: Sequence[Row]) -> list[Row]:
    return sorted(rows, key=lambda row: zlib.crc32(row.text.encode()))


def _row(cells: Mapping[str, str]) -> Row:
    if len(text := cells["text"].strip()) > MAX_TEXT_CHARS:
        raise ValueError(f"the text is longer than {MAX_TEXT_CHARS} characters")
    try:
        slots = {
            name: list(map(str, texts)) for name, texts in json.loads(cells.get("slots") or "{}").items()
        }
    except (ValueError, AttributeError, TypeError):
        raise ValueError('`slots` must be JSON such as {"todo": ["call Sam"]}') from None
    try:
        now = _moment(cells["now"]) if cells.get("now", "").strip() else None
        due = tuple(_moment(each) for each in cells.get("due", "").split(";") if each.strip())
    except ValueError:
        raise ValueError("`now` and `due` must be written as 2027-03-10 13:00") from None
    if not (intent := cells.get("intent", "").strip().casefold() or ("reminder.set" if due else "")):
        raise ValueError("it has neither an `intent` nor a `due`")
    return Row(text, intent, slots, now, due)


def _moment(text: str) -> datetime:
    moment = datetime.fromisoformat(text.strip())
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)
