"""What was said and heard."""

import json
from collections import defaultdict, deque
from collections.abc import Sequence
from contextlib import closing, suppress
from dataclasses import asdict, astuple
from datetime import datetime
from pathlib import Path
from typing import Any

from heedful.conversation.exchange import Turn
from heedful.store.database import FILE_NAME, Database, StoreError
from heedful.store.records import ActionRecord, Entry, Step, Understood

MAX_UNSAVED_TURNS = 200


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
        rows = self._database.rows(
            "SELECT * FROM turns WHERE id IS NOT ? ORDER BY id DESC LIMIT ?", without, limit or -1
        )
        actions = self._actions(rows[-1]["id"]) if rows else {}
        saved = [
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
            for row in reversed(rows)
        ]
        return [*saved, *self._unsaved]

    def erase(self, since: float = float("-inf"), before: float = float("inf")) -> int:
        """Delete turns and their finished plans. A question that still waits is kept."""
        with self._database.transaction():
            self._database.write("DELETE FROM plans WHERE NOT open AND at >= ? AND at < ?", since, before)
            count = self._database.write("DELETE FROM turns WHERE at >= ? AND at < ?", since, before).rowcount
        self._unsaved = deque((e for e in self._unsaved if not since <= e.at < before), MAX_UNSAVED_TURNS)
        return count

    def oldest(self) -> float | None:
        at: float | None = self._database.rows("SELECT min(at) FROM turns")[0][0]
        return at

    def _actions(self, first_turn: int) -> dict[int, list[ActionRecord]]:
        actions = defaultdict(list)
        for row in self._database.rows(
            "SELECT turn, step, state, outcome, result FROM plans CROSS JOIN steps ON plan = plans.id"
            " WHERE turn >= ? ORDER BY turn, plans.id, position",
            first_turn,
        ):
            step = Step(**json.loads(row["step"]))
            actions[row["turn"]].append(ActionRecord(step, row["state"], row["outcome"], row["result"]))
        return actions


def read_history_json(state_directory: Path, limit: int | None = None) -> list[dict[str, Any]]:
    """What `heedful history --json` prints."""
    with suppress(PermissionError):  # opening it says why
        if not (state_directory / FILE_NAME).exists():
            return []
    with closing(Database(state_directory)) as database:
        return [_as_json(entry) for entry in History(database).recent(limit)]


def _as_json(entry: Entry) -> dict[str, Any]:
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
