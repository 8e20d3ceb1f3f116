"""Saves what it can from a database file that cannot be used, and fills the gaps from snapshots."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from typing import Any

from heedful.store.files import SQLITE_FAULTS, open_to_read
from heedful.store.memory import CONVERSATION
from heedful.store.schema import KEYS, is_newer, is_well_built
from heedful.store.seals import MIGRATED, checksum, is_sound, seal_changes
from heedful.store.shapes import width
from heedful.store.snapshots import snapshots

Row = tuple[Any, ...]


def salvage(path: Path, target: sqlite3.Connection) -> set[str]:
    """Copies the sound rows of any schema up to ours into an empty database. Gives the tables of which
    something is lost, may be, or is back as it was some time ago."""
    with closing(open_to_read(path)) as source:
        return salvage_from(source, target, snapshots(path))


def salvage_from(source: sqlite3.Connection, target: sqlite3.Connection, spares: Sequence[Path]) -> set[str]:
    with suppress(*SQLITE_FAULTS):
        if is_newer(source):
            return set(KEYS)
    with ExitStack() as stack:
        copies = [stack.enter_context(closing(open_to_read(path))) for path in spares]
        target.execute("PRAGMA foreign_keys = OFF")
        target.execute("BEGIN")
        well_built = is_well_built(source)
        harmed = {table for table in KEYS if not _copy_table(table, source, well_built, copies, target)}
        harmed |= _tie_loose_ends(target, bool(harmed & {"plans", "steps"}))
        for connection in (source, *copies):
            _keep_ids_unused(connection, target)
        seal_changes(target)
        target.execute("COMMIT")
        target.execute("PRAGMA foreign_keys = ON")
    return harmed


class _Reading:
    """One table of one file. After `rows`, `missing` has the seals of those that it could not give."""

    def __init__(self, source: sqlite3.Connection, table: str) -> None:
        self._source, self._table = source, table
        self.missing: dict[Any, Any] = {}
        self.has_seals = self.scanned = False
        with suppress(*SQLITE_FAULTS):
            for key, seal in source.execute("SELECT row_key, crc FROM seals WHERE kind = ?", (table,)):
                self.missing[key] = seal
            self.has_seals = True

    def rows(self) -> Iterator[Row]:
        given, strays = set(), {}
        for row in self._candidates():
            if row[0] in self.missing and is_sound(self._table, row, self.missing[row[0]]):
                del self.missing[row[0]]
                given.add(row[0])
                yield row
            elif row[0] not in self.missing and row[0] not in given:
                strays[row[0]] = row
        # A row with no seal is from an older schema, or the damage is to the key in one of the two.
        by_checksum = {seal: key for key, seal in self.missing.items()}
        for key, row in list(strays.items()):
            if (seal := checksum(self._table, row)) in by_checksum:
                del self.missing[by_checksum.pop(seal)]
                yield strays.pop(key)
        trusted = not self.missing or not self.has_seals
        for key, row in strays.items():
            if trusted and is_sound(self._table, row, MIGRATED):
                yield row
            else:
                self.missing[key] = None

    def _candidates(self) -> Iterator[Row]:
        """A scan ends at a broken page, so what lies behind is sought from the other end, and by key."""
        for order in ("ASC", "DESC"):
            with suppress(*SQLITE_FAULTS):
                yield from self._select(f"ORDER BY rowid {order}")
                self.scanned = order == "ASC"
                break
        for key in list(self.missing):
            with suppress(*SQLITE_FAULTS, UnicodeEncodeError):
                yield from self._select(f"WHERE {KEYS[self._table]} = ?", key)

    def _select(self, clause: str, *values: Any) -> Iterator[Row]:
        # By position, which outlives a garbled name. The columns that later schemas added are left empty.
        for rowid, *row in self._source.execute(f"SELECT rowid, * FROM {self._table} {clause}", values):
            if KEYS[self._table] == "id":
                row[0] = rowid
            yield (*row, *[None] * (width(self._table) - len(row)))


def _copy_table(
    table: str,
    source: sqlite3.Connection,
    well_built: bool,
    copies: Sequence[sqlite3.Connection],
    target: sqlite3.Connection,
) -> bool:
    """Whether it is known to be whole."""
    insert = f"INSERT OR IGNORE INTO {table} VALUES ({','.join('?' * width(table))})"
    reading = _Reading(source, table)
    target.executemany(insert, reading.rows())
    wanted = {key: seal for key, seal in reading.missing.items() if not str(key).startswith(CONVERSATION)}
    whole = reading.has_seals or (reading.scanned and well_built)
    wants_all = not reading.has_seals and not reading.scanned  # nothing tells what there was
    for copy in copies:
        if not wanted and not wants_all:
            break
        spare = _Reading(copy, table)
        for row in spare.rows():
            if wants_all or row[0] in wanted:
                target.execute(insert, row)
                whole &= wanted.pop(row[0], None) == checksum(table, row)
        if wants_all and (spare.has_seals or spare.scanned):
            wanted, wants_all = spare.missing, False
    return whole and not wanted


def _tie_loose_ends(target: sqlite3.Connection, journal_harmed: bool) -> set[str]:
    """Gives the tables in which a row had lost the one that it belongs to."""
    if journal_harmed:  # half a journal, or an old one, could run a step twice
        unfinished = "SELECT plan FROM steps WHERE state IN ('waiting', 'asked', 'postponed', 'started')"
        target.execute(f"DELETE FROM plans WHERE open OR id IN ({unfinished})")
    # As after a power cut, no plan carries on by itself.
    target.execute("UPDATE plans SET boot_id = '' WHERE open")
    mends = {
        "lists": "INSERT INTO lists SELECT DISTINCT list, 'recovered ' || list, NULL FROM items"
        " WHERE list NOT IN (SELECT id FROM lists)",
        "plans": "UPDATE plans SET turn = NULL WHERE turn NOT IN (SELECT id FROM turns)",
        "steps": "DELETE FROM steps WHERE plan NOT IN (SELECT id FROM plans)",
    }
    return {table for table, mend in mends.items() if target.execute(mend).rowcount}


def _keep_ids_unused(source: sqlite3.Connection, target: sqlite3.Connection) -> None:
    """Or an id in a stored step, or in a snapshot, could come to mean another row."""
    counters = []
    with suppress(*SQLITE_FAULTS):
        counters = source.execute("SELECT name, seq FROM sqlite_sequence WHERE seq < 1 << 40").fetchall()
    for name, last in counters:
        if name in KEYS:
            known = target.execute("DELETE FROM sqlite_sequence WHERE name = ? RETURNING seq", (name,))
            highest = max([last, *(row[0] for row in known)])
            target.execute("INSERT INTO sqlite_sequence VALUES (?, ?)", (name, highest))


def loss_in_words(harmed: set[str]) -> str:
    """What the user is told."""
    things = {
        "your timers, alarms and reminders": {"schedule"},
        "your lists and notes": {"lists", "items"},
        "the volume and the mute": {"memory"},
    }
    to_check = ", and ".join(words for words, tables in things.items() if tables & harmed)
    sentences = [
        "My database was damaged, so I set it aside and saved what I could.",
        f"Please check {to_check}." * bool(to_check),
        "Some of the history or its open questions may be gone." * bool(harmed & {"turns", "plans", "steps"}),
        "I may have lost a message for you." * (harmed == {"notices"}),
        "I found nothing missing." * (not harmed),
    ]
    return " ".join(filter(None, sentences))
