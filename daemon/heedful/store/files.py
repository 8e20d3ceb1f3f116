"""The database's files: how they are made private, and opened."""

import os
import sqlite3
import stat
from contextlib import suppress
from pathlib import Path

from heedful.config.places import SERVICE_STATE

FILE_NAME = "heedful.db"
BUSY_WAIT_MS = 1000
SQLITE_FAULTS = (sqlite3.Error, UnicodeDecodeError, MemoryError)
"""Damage can also garble an error's message, or claim a value too large to allocate."""


def create_private(path: Path) -> None:
    """Make the file, if it is missing, for its owner alone; in the service's folder, for its group too."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    folder = path.parent.stat().st_mode
    shared = folder & stat.S_IWGRP and not folder & stat.S_IRWXO
    mode = 0o660 if shared and (folder & stat.S_ISGID or path.parent == SERVICE_STATE) else 0o600
    # Never open a file that exists: closing it would drop this process's SQLite locks on it.
    with suppress(FileExistsError):
        os.close(os.open(path, os.O_CREAT | os.O_EXCL | os.O_WRONLY, 0o600))
    if path.stat().st_uid == os.geteuid() and stat.S_IMODE(path.stat().st_mode) & 0o077 != mode & 0o077:
        path.chmod(mode)


def connect(name: str, wait_ms: int = BUSY_WAIT_MS) -> sqlite3.Connection:
    """`name` is a URI or ":memory:". Text that is not UTF-8 is read anyway, and judged with its row."""
    connection = sqlite3.connect(
        name, timeout=wait_ms / 1000, isolation_level=None, check_same_thread=False, uri=True
    )
    connection.row_factory = sqlite3.Row
    connection.text_factory = lambda data: data.decode(errors="surrogateescape")
    for setting in ("foreign_keys", "secure_delete", "cell_size_check"):
        connection.execute(f"PRAGMA {setting} = ON")
    return connection


def uri(path: Path, access: str = "mode=rw") -> str:
    return f"{path.absolute().as_uri()}?{access}"


def open_to_read(path: Path) -> sqlite3.Connection:
    """Whatever the state of the disk. A file of which nothing can be read gives an empty database."""
    # The second way needs no room for a shared index of the write-ahead log. The third does without that
    # log, and so needs neither a lock nor a writable folder.
    for access, locking in (("mode=ro", "NORMAL"), ("mode=rw", "EXCLUSIVE"), ("immutable=1", "NORMAL")):
        with suppress(*SQLITE_FAULTS):
            connection = connect(uri(path, access), wait_ms=0)
            try:
                connection.execute(f"PRAGMA locking_mode = {locking}")
                connection.execute("PRAGMA writable_schema = ON")  # one garbled table must not hide the rest
                connection.execute("BEGIN")
                connection.execute("SELECT count(*) FROM sqlite_master")
                return connection
            except SQLITE_FAULTS:
                connection.close()
    return connect(":memory:")


def create_draft(path: Path) -> sqlite3.Connection:
    """An empty database with no journal file, to be renamed once it is whole."""
    path.unlink(missing_ok=True)
    create_private(path)
    connection = connect(uri(path))
    connection.execute("PRAGMA journal_mode = MEMORY")
    return connection


def move_aside(path: Path, aside: Path) -> None:
    for suffix in ("-wal", "-shm", ""):
        with suppress(FileNotFoundError):
            Path(f"{path}{suffix}").rename(f"{aside}{suffix}")
