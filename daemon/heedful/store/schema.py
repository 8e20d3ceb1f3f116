"""The tables. `MIGRATIONS[n]` takes a database from version n to n + 1; append, never edit."""

import sqlite3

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
)


def version(connection: sqlite3.Connection) -> int:
    return int(connection.execute("PRAGMA user_version").fetchone()[0])


def migrate(connection: sqlite3.Connection) -> None:
    if version(connection) == len(MIGRATIONS):
        return
    connection.execute("BEGIN IMMEDIATE")
    # Read again under the lock: another process may have just done it.
    for script in MIGRATIONS[version(connection) :]:
        for statement in script.split(";"):
            connection.execute(statement)
    connection.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")
    connection.execute("COMMIT")
