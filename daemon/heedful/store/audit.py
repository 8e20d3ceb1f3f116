"""Looks for damage everywhere, a slice at a time, so that a long history holds up no reply."""

from collections import deque
from collections.abc import Iterable, Iterator

from heedful.store.database import Database, StoreError
from heedful.store.schema import KEYS
from heedful.store.seals import is_sealed

SLICE_ROWS = 1000


def audit(database: Database, tables: Iterable[str] = KEYS, seal: bool = False) -> Iterator[None]:
    """Yields between slices; what it finds shows in `database.damaged`. With `seal`, sound rows that have no
    checksum get one."""
    for table in tables:
        key, after = KEYS[table], float("-inf")
        while True:
            rows = database.sound_rows(table, f"{key} > ? ORDER BY {key} LIMIT {SLICE_ROWS}", after)
            if database.damaged:
                return
            if seal and not database.fault and not all(is_sealed(row["seal"]) for row in rows):
                _seal(database, table, rows[0][key], rows[-1][key])
            if len(rows) < SLICE_ROWS:
                break
            after = rows[-1][key]
            yield
        of_table = f"seals WHERE kind = '{table}'"
        counted = (table, of_table, f"{of_table} AND EXISTS (SELECT 1 FROM {table} WHERE {key} = +row_key)")
        counts = database.rows("SELECT " + ", ".join(f"(SELECT count(*) FROM {each})" for each in counted))
        if len(set(counts[0])) > 1:
            database.note_damage(f"rows of {table} are missing")


def _seal(database: Database, table: str, first: object, last: object) -> None:
    with database.transaction(durable=False):
        # Read again under the lock, as another program may have just written.
        for row in database.sound_rows(table, f"{KEYS[table]} BETWEEN ? AND ?", first, last):
            if not is_sealed(row["seal"]):
                database.write("UPDATE seals SET crc = NULL WHERE kind = ? AND row_key = ?", table, row[0])


def is_undamaged(database: Database) -> bool:
    """The whole audit at once, with SQLite's own check."""
    try:
        deque(audit(database), maxlen=0)
        database.check_structure()
    except StoreError:
        if not database.damaged:
            raise
    return not database.damaged
