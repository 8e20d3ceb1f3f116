"""A checksum for every row, since SQLite has none and a worn SD card flips bits without a word.

Triggers keep one entry in `seals` for each row, and blank its checksum whenever any program changes the row
with SQL. So a checksum that differs, or a seal with no row, is damage and never an edit.
"""

import json
import sqlite3
import zlib
from collections.abc import Sequence
from typing import Any

from heedful.store.memory import CONVERSATION
from heedful.store.schema import KEYS
from heedful.store.shapes import well_shaped

MIGRATED = -1  # in place of a checksum: the row is older than the seals
EDITED = -2  # or another program wrote it
_as_json = json.JSONEncoder(default=repr).encode


def checksum(table: str, row: Sequence[Any]) -> int:
    """An id is left out, so that a row can be recognised when the damage is to its id."""
    values = [float(value) if isinstance(value, int) else value for value in row[KEYS[table] == "id" :]]
    return zlib.crc32(_as_json(values).encode())


def is_sealed(seal: Any) -> bool:
    return seal not in (None, MIGRATED, EDITED)


def is_sound(table: str, row: Sequence[Any], seal: Any) -> bool:
    if is_sealed(seal):
        return bool(seal == checksum(table, row))
    # What the dialogue remembers has shapes that the store does not know.
    unknowable = table == "memory" and seal != MIGRATED and str(row[0]).startswith(CONVERSATION)
    return not unknowable and well_shaped(table, row)


def select_sealed(table: str) -> str:
    """The start of a query for whole rows, each with its seal as a last column."""
    seal = f"SELECT crc FROM seals WHERE seals.kind = '{table}' AND row_key = +{table}.{KEYS[table]}"
    return f"SELECT *, ({seal}) AS seal FROM {table}"


def note_edits(connection: sqlite3.Connection) -> None:
    """Begins a transaction's work, so that `seal_changes` vouches only for what that wrote."""
    connection.execute("UPDATE seals SET crc = ? WHERE crc IS NULL", (EDITED,))


def seal_changes(connection: sqlite3.Connection) -> None:
    unsealed = "seals INDEXED BY unsealed"
    for (table,) in connection.execute(f"SELECT DISTINCT kind FROM {unsealed} WHERE crc IS NULL").fetchall():
        if table in KEYS:
            keys = f"SELECT row_key FROM {unsealed} WHERE crc IS NULL AND kind = '{table}'"
            rows = connection.execute(f"SELECT * FROM {table} WHERE {KEYS[table]} IN ({keys})")
            connection.executemany(
                f"UPDATE seals SET crc = ? WHERE kind = '{table}' AND row_key = ?",
                [(checksum(table, row), row[0]) for row in rows],
            )
