"""Database files to start from, and what they hold."""

import sqlite3
from contextlib import closing
from pathlib import Path

from heedful.store.database import FILE_NAME
from heedful.store.schema import KEYS


def schema_1(folder):
    folder.mkdir(exist_ok=True)
    run_sql(folder, Path(__file__).with_name("schema_1.sql").read_text())
    return folder / FILE_NAME


def run_sql(folder, script):
    with closing(sqlite3.connect(folder / FILE_NAME)) as connection:
        connection.executescript(script)


def contents(path):
    """Every row by its table and key, as far as schema 1 has columns for it."""
    with closing(sqlite3.connect(path)) as connection:
        return {
            (table, row[0]): row[:8] if table == "turns" else row
            for table in KEYS
            for row in connection.execute(f"SELECT * FROM {table}")
        }
