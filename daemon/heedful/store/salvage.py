"""Saves what it can from a database file that cannot be used."""

import sqlite3
from contextlib import suppress
from pathlib import Path

from heedful.store.schema import MIGRATIONS, version


def salvage(path: Path, target: sqlite3.Connection) -> None:
    """Copy the rows that can still be read, so that alarms ring. Plans stay behind: half a journal could
    run a step twice."""
    for table in ("schedule", "lists", "items", "memory", "notices", "turns"):
        # The first way sees the write-ahead log; the second needs neither a lock nor a writable folder.
        for access in ("mode=ro", "immutable=1"):
            with suppress(sqlite3.Error):
                source = sqlite3.connect(
                    f"{path.absolute().as_uri()}?{access}", uri=True, timeout=0, isolation_level=None
                )
                try:
                    if version(source) != len(MIGRATIONS):
                        return
                    target.execute("BEGIN")
                    for row in source.execute(f"SELECT * FROM {table}"):
                        with suppress(sqlite3.IntegrityError):
                            target.execute(f"INSERT INTO {table} VALUES ({','.join('?' * len(row))})", row)
                    break
                finally:
                    source.close()
                    target.commit()
