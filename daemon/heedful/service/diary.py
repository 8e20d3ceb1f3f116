"""The core's recent notes: kept in memory for `heedful explain`, and logged without what was said."""

import logging
import time
from collections import deque
from typing import Any

from heedful.conversation.notes import Note

log = logging.getLogger(__name__)

KEPT_NOTES = 3000
KEPT_S = 900.0
_LOGGED = {
    "woke",
    "request",
    "stopped",
    "resumed",
    "declined",
    "ring_started",
    "ring_ended",
    "question_closed",
}
_PRIVATE = ("text", "words")


class Diary:
    def __init__(self) -> None:
        self._notes: deque[tuple[float, Note]] = deque(maxlen=KEPT_NOTES)

    def add(self, note: Note) -> None:
        self._notes.append((time.monotonic(), note))
        level = logging.INFO if note.type in _LOGGED else logging.DEBUG
        if log.isEnabledFor(level):
            details = " ".join(f"{key}={value}" for key, value in note.fields.items() if key not in _PRIVATE)
            log.log(level, "%s %s", note.type, details, extra={"HEEDFUL_EVENT": note.type})

    def recent(self) -> list[dict[str, Any]]:
        oldest = time.monotonic() - KEPT_S
        notes = [note for at, note in self._notes.copy() if at >= oldest]
        return [note.as_json() for note in sorted(notes, key=lambda note: note.t)]

    def erase(self) -> None:
        self._notes.clear()
