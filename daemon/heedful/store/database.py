"""The connection, and what happens when the disk or the file lets it down."""

import logging
import os
import sqlite3
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from datetime import date
from pathlib import Path
from typing import Any

from heedful.store import snapshots
from heedful.store.errors import DAMAGED, StoreError
from heedful.store.files import (
    BUSY_WAIT_MS,
    FILE_NAME,
    SQLITE_FAULTS,
    connect,
    create_draft,
    create_private,
    move_aside,
    open_to_read,
    uri,
)
from heedful.store.salvage import loss_in_words, salvage, salvage_from
from heedful.store.schema import has_its_tables, is_newer, is_well_built, migrate
from heedful.store.seals import is_sound, note_edits, seal_changes, select_sealed

__all__ = ["FILE_NAME", "Database", "StoreError", "create_private"]

_LOCKED = "another program has locked my database"
_NEWER = "my database is from a newer version of heedful; upgrade heedful"
_WRITE_VERSION_AT = 18  # in the file's header; SQLite only reads a file whose version it does not know
_CAUSES = {
    sqlite3.SQLITE_FULL: "the disk is full",
    sqlite3.SQLITE_IOERR: "the disk is full or failing",
    sqlite3.SQLITE_READONLY: "the disk is read-only",
    sqlite3.SQLITE_CANTOPEN: "my data folder can't be written to",
    sqlite3.SQLITE_BUSY: _LOCKED,
    sqlite3.SQLITE_CORRUPT: DAMAGED,
    sqlite3.SQLITE_NOTADB: DAMAGED,
}

log = logging.getLogger(__name__)


class Database:
    """With `resilient`, a file that cannot be used gives way to a read-only copy in memory, so that the
    speaker carries on; `mend` goes back to the file. A damaged file is set aside and never deleted.

    With `only_reading` there is that copy too, but the damage is left for the speaker to mend."""

    def __init__(self, directory: Path, resilient: bool = False, only_reading: bool = False) -> None:
        self.path = directory / FILE_NAME
        self.fault: str | None = None  # why the last write failed
        self.damaged = False
        self.set_aside: Path | None = None
        self._resilient = resilient
        self._only_reading = only_reading
        self.lock = threading.RLock()  # hold it for several reads that must agree
        self.listeners: list[Callable[[], None]] = []  # told of each change; they must only hand that on
        self._stand_in = False
        self._inode = 0
        self._connection = self._open()

    def sound_rows(
        self, table: str, where: str = "1", *values: Any, whole: bool = False
    ) -> list[sqlite3.Row]:
        """Whole rows, each with a last column `seal`. A damaged one is left out, or with `whole` all."""
        with self.lock:
            rows = self.rows(f"{select_sealed(table)} WHERE {where}", *values)
            writing = self._connection.in_transaction  # its own rows are sealed as it ends
        sound = [row for row in rows if (writing and row[-1] is None) or is_sound(table, row[:-1], row[-1])]
        if len(sound) < len(rows):
            self.note_damage(f"a row of {table} is damaged")
            return [] if whole else sound
        return sound

    def rows(self, sql: str, *values: Any) -> list[sqlite3.Row]:
        with self.lock, self._translated():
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
        with self.lock:
            connection = self._connection
            if connection.in_transaction:
                with self._translated():
                    yield
                return
            if self._stand_in:
                raise StoreError(self.path, self.fault or DAMAGED)
            with self._translated():
                # One wait for a lock is enough: later writes must not each hold up the reply.
                connection.execute(f"PRAGMA busy_timeout = {0 if self.fault == _LOCKED else BUSY_WAIT_MS}")
                connection.execute(f"PRAGMA synchronous = {'FULL' if durable else 'NORMAL'}")
                connection.execute("BEGIN IMMEDIATE")
                try:
                    note_edits(connection)
                    changes = connection.total_changes
                    yield
                    seal_changes(connection)
                    connection.execute("COMMIT")
                finally:
                    connection.rollback()
            if connection.total_changes > changes:
                self.fault = None
                for listener in self.listeners:
                    listener()

    def scrub(self) -> bool:
        """Overwrite the old copies of deleted rows that the write-ahead log and the snapshots hold. False if
        a reader is in the way."""
        with self.lock, self._translated():
            snapshots.erase_deleted(self.path, self._connection)
            return not self._connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]

    def snapshot_is_due(self, today: date) -> bool:
        with self.lock, self._translated():
            return snapshots.is_due(self.path, self._connection, today)

    def take_snapshot(self, today: date) -> None:
        with self.lock:
            if not self.needs_mending and not self.fault:
                snapshots.take(self.path, self._connection, today)

    def check_structure(self) -> None:
        with self.lock:
            self.rows("PRAGMA shrink_memory")  # so that it is the disk that is read, not the cache
            if self.rows("PRAGMA integrity_check(1)")[0][0] != "ok":
                self.note_damage("its pages or indexes are damaged")

    def note_damage(self, what: str) -> None:
        if not self.damaged and self._only_reading:
            log.warning("%s: %s, so something may be missing here; see `heedful doctor`", self.path, what)
        elif not self.damaged and self._resilient:
            log.error("%s: %s", self.path, what)
        self.damaged = True

    @property
    def needs_mending(self) -> bool:
        return self._stand_in or self.damaged or self._has_vanished()

    def mend(self) -> None:
        with self.lock:
            if self._has_vanished():
                # The open connection is all that is left of it, so that stays until there is a new file.
                self._rebuild(self._connection)
            stand_in = self._connection if self._stand_in else None
            if not stand_in:
                self._connection.close()
            self._connection = self._open(stand_in)
            if stand_in and not self._stand_in:
                stand_in.close()

    def close(self) -> None:
        with self.lock:
            self._connection.close()

    def _has_vanished(self) -> bool:
        """Deleted, emptied or replaced while it was open. SQLite would go on writing to no purpose."""
        try:
            now = self.path.stat()
        except OSError as error:
            return not self._stand_in and isinstance(error, FileNotFoundError)
        return not self._stand_in and (now.st_ino != self._inode or not now.st_size)

    def _header_forbids_writing(self) -> bool:
        """Read through SQLite, since closing the file in any other way would drop its locks."""
        with suppress(*SQLITE_FAULTS):
            return os.access(self.path, os.W_OK) and self._connection.serialize()[_WRITE_VERSION_AT] > 2
        return False

    @contextmanager
    def _translated(self, opening: bool = False) -> Iterator[None]:
        try:
            yield
        except SQLITE_FAULTS as error:
            code = getattr(error, "sqlite_errorcode", 0) & 0xFF
            cause = _CAUSES.get(code)
            if code == sqlite3.SQLITE_READONLY and not opening and self._header_forbids_writing():
                cause = DAMAGED
            # Any other error, such as "no such table", is a fault in the code unless the file explains it.
            if not cause and not opening and (_is_misuse(error) or is_well_built(self._connection)):
                raise
            raise self._failure(cause or DAMAGED) from error
        except OSError as error:
            if error.filename is None or self.path.parent not in (Path(error.filename) / "_").parents:
                raise
            raise self._failure(f"my data folder can't be used ({error.strerror})") from error

    def _failure(self, cause: str) -> StoreError:
        if cause != self.fault and self._resilient:
            log.error("%s: %s", self.path, cause)
        self.fault = cause
        self.damaged |= cause == DAMAGED
        return StoreError(self.path, cause)

    def _open(self, stand_in: sqlite3.Connection | None = None) -> sqlite3.Connection:
        """A `stand_in` is kept if the file is still of no use, as copying a long history takes seconds."""
        was_damaged = self.damaged
        try:
            if was_damaged:
                with closing(open_to_read(self.path)) as source:
                    self._rebuild(source)
            connection = self._open_file()
        except StoreError as error:
            if self._resilient and self.damaged and not was_damaged:
                return self._open(stand_in)
            if not self._resilient and not (self._only_reading and self._can_be_copied(error.cause)):
                raise
            self._stand_in = True
            return stand_in or self._memory_copy()
        self._stand_in, self.fault = False, None
        return connection

    def _can_be_copied(self, cause: str) -> bool:
        return cause != _NEWER and (self.damaged or os.access(self.path, os.R_OK))

    def _memory_copy(self) -> sqlite3.Connection:
        connection = connect(":memory:")
        migrate(connection)
        if salvage(self.path, connection) and self._only_reading:
            self.damaged = False  # so that it is told
            self.note_damage("it is damaged")
        return connection

    def _open_file(self) -> sqlite3.Connection:
        try:
            # Snapshots tell a file that is lost from one that is yet to be made.
            if snapshots.snapshots(self.path) and not (self.path.exists() and self.path.stat().st_size):
                raise self._failure(DAMAGED)
            create_private(self.path)
            self._inode = self.path.stat().st_ino
        except OSError as error:
            raise self._failure(f"my data folder can't be used ({error.strerror})") from error
        with self._translated(opening=True):
            connection = connect(uri(self.path))
            try:
                connection.execute("BEGIN")  # another process may be migrating it
                if is_newer(connection):
                    raise self._failure(_NEWER)
                if not has_its_tables(connection):
                    raise self._failure(DAMAGED)
                connection.execute("COMMIT")
                connection.execute("PRAGMA journal_mode = WAL")
                migrate(connection)
            except BaseException:
                connection.close()
                raise
        return connection

    def _rebuild(self, source: sqlite3.Connection) -> None:
        """The old file stays in its place until the new one is whole, so a full disk loses nothing."""
        draft = self.path.with_name(f"{FILE_NAME}.mending")
        aside = self.path.with_name(f"{FILE_NAME}.damaged-{time.time_ns()}")
        with self._translated(opening=True):
            try:
                with closing(create_draft(draft)) as target:
                    migrate(target)
                    harmed = salvage_from(source, target, snapshots.snapshots(self.path))
                    target.execute(
                        "INSERT OR IGNORE INTO notices (text) VALUES (?)", (loss_in_words(harmed),)
                    )
                move_aside(self.path, aside)
                draft.replace(self.path)
            finally:
                with suppress(OSError):
                    draft.unlink()
        log.error("the database is rebuilt; losses: %s; what was left is %s", sorted(harmed) or "none", aside)
        self.set_aside, self.damaged = aside, False


def _is_misuse(error: BaseException) -> bool:
    return isinstance(error, sqlite3.ProgrammingError | sqlite3.InterfaceError)
