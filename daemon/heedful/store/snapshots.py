"""Copies of the database from the last few days, for `salvage`. They are files beside it."""

import logging
import os
import re
import shutil
import sqlite3
from contextlib import closing, suppress
from datetime import date
from pathlib import Path

from heedful.store.files import SQLITE_FAULTS, connect, create_draft, open_to_read, uri
from heedful.store.memory import CONVERSATION
from heedful.store.schema import is_well_built

KEPT = 3
# The number gives the order, since a Pi's date may go backwards.
_NAME = re.compile(r".*\.snapshot-(\d+)-[\d-]{10}")
_SCHEDULE_AND_LISTS = (
    "SELECT * FROM seals WHERE kind IN ('schedule', 'lists', 'items') ORDER BY kind, row_key"
)

log = logging.getLogger(__name__)


def snapshots(database: Path) -> list[Path]:
    """Newest first."""
    found = [
        path for path in database.parent.glob(f"{database.name}.snapshot-*") if _NAME.fullmatch(path.name)
    ]
    return sorted(found, key=_number, reverse=True)


def _number(snapshot: Path) -> int:
    return int(_NAME.sub(r"\1", snapshot.name))


def is_due(database: Path, live: sqlite3.Connection, today: date) -> bool:
    """There is none for today, or the schedule or the lists have changed since."""
    newest = snapshots(database)[:1]
    if not newest or not newest[0].name.endswith(str(today)):
        return True
    with closing(open_to_read(newest[0])) as snapshot, suppress(*SQLITE_FAULTS):
        return (
            snapshot.execute(_SCHEDULE_AND_LISTS).fetchall() != live.execute(_SCHEDULE_AND_LISTS).fetchall()
        )
    return True


def take(database: Path, live: sqlite3.Connection, today: date) -> None:
    """It replaces an earlier one of the same day. A failure is only logged."""
    draft, earlier = database.with_name(f"{database.name}.draft-{os.getpid()}"), snapshots(database)
    if earlier and earlier[0].name.endswith(str(today)):
        path = earlier.pop(0)
    else:
        path = database.with_name(
            f"{database.name}.snapshot-{_number(earlier[0]) + 1 if earlier else 1}-{today}"
        )
    try:
        if shutil.disk_usage(database.parent).free < 3 * database.stat().st_size:
            raise OSError("the disk is nearly full")
        with closing(create_draft(draft)) as copy:
            live.backup(copy)
            copy.execute("PRAGMA journal_mode = MEMORY")
            copy.execute("DELETE FROM memory WHERE key GLOB ?", (CONVERSATION + "*",))
        draft.replace(path)
        for old in earlier[KEPT - 1 :]:
            old.unlink()
    except (OSError, *SQLITE_FAULTS) as error:
        log.warning("no snapshot of the database was taken: %s", error)
        with suppress(OSError):
            draft.unlink()


def erase_deleted(database: Path, live: sqlite3.Connection) -> None:
    """Takes out of every snapshot the history and the list items that the database no longer has. One that
    cannot be changed is deleted."""
    for draft in database.parent.glob(f"{database.name}.draft-*"):
        draft.unlink(missing_ok=True)
    for path in snapshots(database):
        try:
            with closing(connect(uri(path))) as snapshot:
                snapshot.execute("PRAGMA journal_mode = MEMORY")
                snapshot.execute("ATTACH ? AS live", (uri(database, "mode=ro"),))
                snapshot.execute("BEGIN")
                # By the seals, which also list a row that damage has taken and a snapshot could give back.
                for table in ("steps", "plans", "turns", "items", "lists"):
                    snapshot.execute(
                        f"DELETE FROM main.{table} WHERE NOT EXISTS"
                        f" (SELECT 1 FROM live.seals WHERE kind = '{table}' AND row_key = +id)"
                    )
                snapshot.execute("DELETE FROM main.memory WHERE key GLOB ?", (CONVERSATION + "*",))
                snapshot.execute("COMMIT")
        except SQLITE_FAULTS:
            if not is_well_built(live):  # then the fault is there, and the snapshot is about to be needed
                raise
            path.unlink(missing_ok=True)
