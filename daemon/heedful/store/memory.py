"""Small values that outlast the process: preferences, the open question, what skills remember."""

import json
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from heedful.store.errors import StoreError

if TYPE_CHECKING:
    from heedful.store.database import Database

CONVERSATION = "conversation."
"""Keys that start so hold the user's words, and go when the history is forgotten."""


class Memory:
    """A value that cannot be saved is held until it can, so a full disk does not stop the talk."""

    def __init__(self, database: "Database") -> None:
        self._database = database
        self._unsaved: dict[str, Any] = {}

    def get(self, key: str, default: Any = None) -> Any:
        value = self._unsaved.get(key)
        if key not in self._unsaved:
            with suppress(StoreError):
                rows = self._database.sound_rows("memory", "key = ?", key)
                value = json.loads(rows[0]["value"]) if rows else None
        return default if value is None else value

    def put(self, key: str, value: Any) -> None:
        """None removes the key."""
        value = json.loads(json.dumps(value))
        with self._database.lock:
            if value != self.get(key):
                self._unsaved[key] = value
                self._flush()

    def flush(self) -> None:
        with self._database.lock:
            self._flush()

    def _flush(self) -> None:
        if not self._unsaved:
            return
        durable = not all(key.startswith(CONVERSATION) for key in self._unsaved)
        with suppress(StoreError):
            with self._database.transaction(durable):
                for key, value in self._unsaved.items():
                    if value is None:
                        self._database.write("DELETE FROM memory WHERE key = ?", key)
                    else:
                        self._database.write("REPLACE INTO memory VALUES (?, ?)", key, json.dumps(value))
            self._unsaved.clear()

    def forget_conversation(self) -> None:
        self._database.write("DELETE FROM memory WHERE key GLOB ?", CONVERSATION + "*")
        self._unsaved = {k: v for k, v in self._unsaved.items() if not k.startswith(CONVERSATION)}
