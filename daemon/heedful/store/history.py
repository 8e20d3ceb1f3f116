"""What was said and heard."""

import json
import sqlite3
from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import asdict, astuple
from datetime import datetime
from pathlib import Path
from typing import Any

from heedful.conversation.exchange import Turn
from heedful.store.database import FILE_NAME, Database, StoreError
from heedful.store.records import ActionRecord, Entry, Understood, decode_step
from heedful.store.snapshots import snapshots

MAX_UNSAVED_TURNS = 200
_SLICE_TURNS = 1000


class History:
    """Turns that cannot be saved wait in memory, the newest `MAX_UNSAVED_TURNS` of them."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._unsaved: deque[Entry] = deque(maxlen=MAX_UNSAVED_TURNS)

    def add(self, turn: Turn, at: float) -> int | None:
        """The turn's id, or None while it is unsaved."""
        self._unsaved.append(Entry(turn, at))
        return self.flush()

    def flush(self) -> int | None:
        if self._unsaved:
            with suppress(StoreError):
                with self._database.transaction(durable=False):
                    ids = [
                        self._database.insert(
                            "INSERT INTO turns VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, NULL)",
                            entry.at,
                            *astuple(entry.turn),
                        )
                        for entry in self._unsaved
                    ]
                self._unsaved.clear()
                return ids[-1]
        return None

    def reword(self, turn_id: int, text: str) -> None:
        with suppress(StoreError), self._database.transaction(durable=False):
            self._database.write("UPDATE turns SET text = ? WHERE id = ?", text, turn_id)

    def note_understood(self, turn_id: int, understood: Sequence[Understood]) -> None:
        with suppress(StoreError), self._database.transaction(durable=False):
            text = json.dumps([asdict(each) for each in understood])
            self._database.write("UPDATE turns SET understood = ? WHERE id = ?", text, turn_id)

    def recent(self, limit: int | None, without: int | None = None) -> list[Entry]:
        """The newest turns, oldest first."""
        rows = self._database.sound_rows(
            "turns", "id IS NOT ? ORDER BY id DESC LIMIT ?", without, limit or -1
        )
        return [*self._entries(rows[::-1]), *self._unsaved]

    def stream(self, limit: int | None) -> Iterator[Entry]:
        """The newest saved turns, oldest first, with few in memory at a time."""
        before = self._database.rows("SELECT id FROM turns ORDER BY id DESC LIMIT 1 OFFSET ?", limit or 0)
        after = before[0][0] if limit and before else 0
        following = (
            f"SELECT max(id) FROM (SELECT id FROM turns WHERE id > ? ORDER BY id LIMIT {_SLICE_TURNS})"
        )
        while (last := self._database.rows(following, after)[0][0]) and last > after:
            yield from self._entries(
                self._database.sound_rows("turns", "id > ? AND id <= ? ORDER BY id", after, last)
            )
            after = last

    def _entries(self, rows: Sequence[sqlite3.Row]) -> list[Entry]:
        actions = self._actions(rows[0]["id"], rows[-1]["id"]) if rows else {}
        return [
            Entry(
                Turn(
                    row["role"],
                    row["text"],
                    bool(row["interrupted"]),
                    row["talked_over"],
                    row["unheard"],
                    bool(row["announcement"]),
                ),
                row["at"],
                tuple(actions.get(row["id"], ())),
                tuple(Understood(**each) for each in json.loads(row["understood"] or "[]")),
            )
            for row in rows
        ]

    def erase(self, since: float = float("-inf"), before: float = float("inf")) -> int:
        """Delete turns and their finished plans. A question that still waits is kept."""
        with self._database.transaction():
            self._database.write("DELETE FROM plans WHERE NOT open AND at >= ? AND at < ?", since, before)
            count = self._database.write("DELETE FROM turns WHERE at >= ? AND at < ?", since, before).rowcount
        self._unsaved = deque((e for e in self._unsaved if not since <= e.at < before), MAX_UNSAVED_TURNS)
        return count

    def erase_through(self, turn: int, plan: int) -> None:
        """As `erase`, by the ids that `newest_ids` once gave."""
        with self._database.transaction():
            self._database.write("DELETE FROM plans WHERE NOT open AND id <= ?", plan)
            self._database.write("DELETE FROM turns WHERE id <= ?", turn)

    def newest_ids(self) -> tuple[int, int]:
        """Of the turns and of the plans; 0 for none."""
        turn, plan = self._database.rows("SELECT (SELECT max(id) FROM turns), (SELECT max(id) FROM plans)")[0]
        return turn or 0, plan or 0

    def oldest(self) -> float | None:
        rows = self._database.sound_rows("turns", "1 ORDER BY at LIMIT 1")
        return rows[0]["at"] if rows else None

    def _actions(self, first_turn: int, last_turn: int) -> dict[int, list[ActionRecord]]:
        actions, among = defaultdict(list), "turn BETWEEN ? AND ?"
        turns = {
            row["id"]: row["turn"] for row in self._database.sound_rows("plans", among, first_turn, last_turn)
        }
        for row in self._database.sound_rows(
            "steps",
            f"plan IN (SELECT id FROM plans WHERE {among}) ORDER BY plan, position",
            first_turn,
            last_turn,
        ):
            if turn := turns.get(row["plan"]):
                step, _ = decode_step(row["step"])
                actions[turn].append(ActionRecord(step, row["state"], row["outcome"], row["result"]))
        return actions


def read_history_json(state_directory: Path, limit: int | None = None) -> list[dict[str, Any]]:
    """What `heedful history --json` prints."""
    return list(stream_history_json(state_directory, limit))


def stream_history_json(state_directory: Path, limit: int | None = None) -> Iterator[dict[str, Any]]:
    with suppress(PermissionError):  # opening it says why
        if not (state_directory / FILE_NAME).exists() and not snapshots(state_directory / FILE_NAME):
            return
    with closing(Database(state_directory, only_reading=True)) as database:
        yield from map(entry_as_json, History(database).stream(limit))


def entry_as_json(entry: Entry) -> dict[str, Any]:
    at = datetime.fromtimestamp(entry.at).astimezone().isoformat(timespec="seconds")
    if entry.turn.role == "assistant":
        return {**asdict(entry.turn), "at": at}
    actions = [
        {
            "action": record.step.action,
            "target": record.step.target,
            "summary": record.step.summary,
            "state": record.state,
            "outcome": record.outcome,
            "result": record.result,
        }
        for record in entry.actions
    ]
    details = {"understood": [asdict(each) for each in entry.understood], "actions": actions}
    return {"role": "user", "text": entry.turn.text, "at": at, **{k: v for k, v in details.items() if v}}
