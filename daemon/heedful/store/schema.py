"""The tables. `MIGRATIONS[n]` takes a database from version n to n + 1; append, never edit.

One that adds a column must also set the seals of that table to -1, as the checksums cover whole rows.
"""

import sqlite3
from contextlib import closing, suppress
from functools import cache

from heedful.store.files import SQLITE_FAULTS

KEYS = {
    "schedule": "id",
    "lists": "id",
    "items": "id",
    "memory": "key",
    "notices": "id",
    "turns": "id",
    "plans": "id",
    "steps": "id",
}
"""Each table of data, with the column that names a row."""


def _sealed(table: str, key: str = "id") -> str:
    """See `seals`. The plus keeps a column's affinity from barring the use of the index."""
    drop = f"DELETE FROM seals WHERE kind = '{table}' AND row_key"
    add = f"INSERT INTO seals VALUES ('{table}', NEW.{key}, NULL)"
    return f"""
    INSERT INTO seals SELECT '{table}', {key}, -1 FROM {table};
    CREATE TRIGGER {table}_added AFTER INSERT ON {table} BEGIN {drop} = +NEW.{key}; {add}; END;
    CREATE TRIGGER {table}_changed AFTER UPDATE ON {table}
        BEGIN {drop} IN (+OLD.{key}, +NEW.{key}); {add}; END;
    CREATE TRIGGER {table}_deleted AFTER DELETE ON {table} BEGIN {drop} = +OLD.{key}; END;
    """


MIGRATIONS = (
    """
    CREATE TABLE turns (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        at REAL NOT NULL,
        role TEXT NOT NULL,
        text TEXT NOT NULL,
        interrupted INTEGER NOT NULL,
        talked_over TEXT NOT NULL,
        unheard TEXT NOT NULL,
        announcement INTEGER NOT NULL
    );
    CREATE INDEX turns_by_time ON turns (at);

    CREATE TABLE plans (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        turn INTEGER REFERENCES turns ON DELETE SET NULL,
        channel TEXT NOT NULL,
        open INTEGER NOT NULL,
        at REAL NOT NULL,
        boot_id TEXT NOT NULL,
        monotonic REAL NOT NULL
    );
    CREATE INDEX plans_by_turn ON plans (turn);
    CREATE INDEX open_plans ON plans (id) WHERE open;

    CREATE TABLE steps (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        plan INTEGER NOT NULL REFERENCES plans ON DELETE CASCADE,
        position REAL NOT NULL,
        step TEXT NOT NULL,
        call TEXT,
        state TEXT NOT NULL,
        outcome TEXT,
        asked INTEGER NOT NULL DEFAULT 0,
        unclear INTEGER NOT NULL DEFAULT 0,
        result TEXT NOT NULL DEFAULT '',
        undo TEXT
    );
    CREATE INDEX steps_by_plan ON steps (plan, position);

    CREATE TABLE schedule (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        kind TEXT NOT NULL,
        label TEXT NOT NULL,
        timing TEXT NOT NULL
    );

    CREATE TABLE lists (id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL, binned INTEGER);
    CREATE TABLE items (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        list INTEGER NOT NULL REFERENCES lists ON DELETE CASCADE,
        text TEXT NOT NULL,
        binned INTEGER
    );
    CREATE INDEX items_by_list ON items (list);

    CREATE TABLE notices (id INTEGER PRIMARY KEY AUTOINCREMENT, text TEXT NOT NULL UNIQUE);

    CREATE TABLE memory (key TEXT PRIMARY KEY, value TEXT NOT NULL);
    """,
    "ALTER TABLE turns ADD COLUMN understood TEXT",
    """
    CREATE TABLE seals (kind TEXT, row_key, crc INTEGER, PRIMARY KEY (kind, row_key)) WITHOUT ROWID;
    CREATE INDEX unsealed ON seals (crc) WHERE crc IS NULL;
    """
    + "".join(map(_sealed, ("schedule", "lists", "items", "notices", "turns", "plans", "steps")))
    + _sealed("memory", "key"),
)


def version(connection: sqlite3.Connection) -> int:
    return int(connection.execute("PRAGMA user_version").fetchone()[0])


def migrate(connection: sqlite3.Connection) -> None:
    if version(connection) == len(MIGRATIONS):
        return
    connection.execute("BEGIN IMMEDIATE")
    # Read again under the lock: another process may have just done it.
    for script in MIGRATIONS[version(connection) :]:
        statement = ""
        for part in script.split(";"):  # `executescript` would end the transaction
            if sqlite3.complete_statement(statement := f"{statement}{part};"):
                connection.execute(statement)
                statement = ""
    connection.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")
    connection.execute("COMMIT")


def has_its_tables(connection: sqlite3.Connection) -> bool:
    """Whether all that its version should have is there, to the letter. An owner may add more."""
    number, found = version(connection), _definitions(connection)
    return not found if number == 0 else 0 < number <= len(MIGRATIONS) and _expected(number) <= found


def is_newer(connection: sqlite3.Connection) -> bool:
    """And not one of ours with a flipped bit in its number."""
    number = version(connection)
    return number > len(MIGRATIONS) and not any(
        (number ^ known).bit_count() == 1 and _definitions(connection) == _expected(known)
        for known in range(1, len(MIGRATIONS) + 1)
    )


def is_well_built(connection: sqlite3.Connection) -> bool:
    """Its tables, indexes and pages are in order. That says nothing of what the rows hold."""
    with suppress(*SQLITE_FAULTS):
        verdict = connection.execute("PRAGMA integrity_check(1)").fetchone()[0]
        return verdict == "ok" and version(connection) > 0 and has_its_tables(connection)
    return False


def _definitions(connection: sqlite3.Connection) -> set[str]:
    rows = connection.execute("SELECT type, name, tbl_name, sql FROM sqlite_master").fetchall()
    return {"".join("".join(map(str, row)).split()) for row in rows}


@cache
def _expected(number: int) -> set[str]:
    with closing(sqlite3.connect(":memory:")) as model:
        model.executescript(";".join(MIGRATIONS[:number]))
        return _definitions(model)
