"""The connection, and what happens when the disk or the file lets it down."""

import logging
import os
import sqlite3
import stat
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from heedful.config.places import SERVICE_STATE
from heedful.errors import HeedfulError
from heedful.store.salvage import salvage
from heedful.store.schema import MIGRATIONS, migrate, version

FILE_NAME = "heedful.db"
_BUSY_WAIT_MS = 1000
_DAMAGED = "my database is damaged"
_LOCKED = "another program has locked my database"
_CAUSES = {
    sqlite3.SQLITE_FULL: "the disk is full",
    sqlite3.SQLITE_IOERR: "the disk is full or failing",
    sqlite3.SQLITE_READONLY: "the disk is read-only",
    sqlite3.SQLITE_CANTOPEN: "my data folder can't be written to",
    sqlite3.SQLITE_BUSY: _LOCKED,
    sqlite3.SQLITE_CORRUPT: _DAMAGED,
    sqlite3.SQLITE_NOTADB: _DAMAGED,
}

log = logging.getLogger(__name__)


class StoreError(HeedfulError):
    """`cause` is fit to be spoken."""

    def __init__(self, path: Path, cause: str) -> None:
        super().__init__(f"{path}: {cause}")
        self.cause = cause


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


class Database:
    """With `resilient`, a file that cannot be used gives way to a read-only copy in memory, so that the
    speaker carries on; `mend` goes back to the file. A damaged file is set aside and never deleted."""

    def __init__(self, directory: Path, resilient: bool = False) -> None:
        self.path = directory / FILE_NAME
        self.fault: str | None = None  # why the last write failed
        self.set_aside: Path | None = None
        self._resilient = resilient
        self._lock = threading.RLock()
        self._stand_in = False
        self._connection = self._open()

    def rows(self, sql: str, *values: Any) -> list[sqlite3.Row]:
        with self._lock, self._translated():
            return self._connection.execute(sql, values).fetchall()

    def write(self, sql: str, *values: Any) -> sqlite3.Cursor:
        with self.transaction():
            return self._connection.execute(sql, values)

    def insert(self, sql: str, *values: Any) -> int:
        return self.write(sql, *values).lastrowid or 0

    @contextmanager
    def transaction(self, durable: bool = True) -> Iterator[None]:
        """All or nothing; an inner one joins the outer. One that is not `durable` survives a crash, but
        waits for no disk, so a power cut may take it back."""
        with self._lock:
            connection = self._connection
            if connection.in_transaction:
                with self._translated():
                    yield
                return
            if self._stand_in:
                raise StoreError(self.path, self.fault or _DAMAGED)
            with self._translated():
                # One wait for a lock is enough: later writes must not each hold up the reply.
                connection.execute(f"PRAGMA busy_timeout = {0 if self.fault == _LOCKED else _BUSY_WAIT_MS}")
                connection.execute(f"PRAGMA synchronous = {'FULL' if durable else 'NORMAL'}")
                changes = connection.total_changes
                connection.execute("BEGIN IMMEDIATE")
                try:
                    yield
                    connection.execute("COMMIT")
                finally:
                    connection.rollback()
            if connection.total_changes > changes:
                self.fault = None

    def scrub(self) -> bool:
        """Overwrite the old copies of deleted rows that the write-ahead log holds. False if a reader
        is in the way."""
        with self._lock, self._translated():
            return not self._connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]

    @property
    def needs_mending(self) -> bool:
        return self._stand_in or self.fault == _DAMAGED

    def mend(self) -> None:
        with self._lock:
            stand_in = self._connection if self._stand_in else None
            if not stand_in:
                self._connection.close()
            self._connection = self._open(self.fault == _DAMAGED, stand_in)
            if stand_in and not self._stand_in:
                stand_in.close()

    def close(self) -> None:
        with self._lock:
            self._connection.close()

    @contextmanager
    def _translated(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            code = getattr(error, "sqlite_errorcode", 0) & 0xFF
            if code not in _CAUSES:
                raise
            raise self._failure(_CAUSES[code]) from error
        except OSError as error:
            if error.filename is None or self.path.parent not in (Path(error.filename) / "_").parents:
                raise
            raise self._failure(f"my data folder can't be used ({error.strerror})") from error

    def _failure(self, cause: str) -> StoreError:
        if cause != self.fault and self._resilient:
            log.error("%s: %s", self.path, cause)
        self.fault = cause
        return StoreError(self.path, cause)

    def _open(self, damaged: bool = False, stand_in: sqlite3.Connection | None = None) -> sqlite3.Connection:
        """A `stand_in` is kept if the file is still of no use, as copying a long history takes seconds."""
        try:
            connection = self._replace_damaged() if damaged else self._open_file()
        except StoreError as error:
            if not self._resilient:
                raise
            if error.cause == _DAMAGED and not damaged:
                return self._open(damaged=True, stand_in=stand_in)
            self._stand_in = True
            return stand_in or _memory_copy(self.path)
        self._stand_in, self.fault = False, None
        return connection

    def _open_file(self) -> sqlite3.Connection:
        try:
            create_private(self.path)
        except OSError as error:
            raise self._failure(f"my data folder can't be used ({error.strerror})") from error
        with self._translated():
            connection = _connect(str(self.path))
            try:
                if version(connection) > len(MIGRATIONS):
                    raise self._failure("my database is from a newer version of heedful; upgrade heedful")
                connection.execute("PRAGMA journal_mode = WAL")
                migrate(connection)
            except BaseException:
                connection.close()
                raise
        return connection

    def _replace_damaged(self) -> sqlite3.Connection:
        aside = self.path.with_name(f"{FILE_NAME}.damaged-{time.time_ns()}")
        with self._translated():
            for suffix in ("-wal", "-shm", ""):
                with suppress(FileNotFoundError):
                    Path(f"{self.path}{suffix}").rename(f"{aside}{suffix}")
        log.error("the damaged database is now %s", aside)
        self.set_aside = aside
        connection = self._open_file()
        salvage(aside, connection)
        return connection


def _connect(name: str) -> sqlite3.Connection:
    connection = sqlite3.connect(
        name, timeout=_BUSY_WAIT_MS / 1000, isolation_level=None, check_same_thread=False
    )
    connection.row_factory = sqlite3.Row
    connection.execute("PRAGMA foreign_keys = ON")
    connection.execute("PRAGMA secure_delete = ON")
    return connection


def _memory_copy(path: Path) -> sqlite3.Connection:
    connection = _connect(":memory:")
    migrate(connection)
    salvage(path, connection)
    return connection
