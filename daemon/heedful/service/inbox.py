"""The core's one queue."""

import queue
import threading
from collections import deque
from collections.abc import Sequence

from heedful.conversation.events import Event

Entry = Sequence[Event] | None
"""None asks the core to end."""


class Inbox:
    """Bounded and in order. Waking the core costs more than a frame does, so one may wait for the next."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._entries: deque[Entry] = deque()
        self._lock = threading.Lock()
        self._news = threading.Condition(self._lock)
        self._room = threading.Condition(self._lock)

    def put(self, entry: Entry, timeout_s: float | None = None, wake: bool = True) -> None:
        """Raises `queue.Full` if no room comes in time."""
        with self._lock:
            if not (self._has_room() or self._room.wait_for(self._has_room, timeout_s)):
                raise queue.Full
            self._entries.append(entry)
            if wake:
                self._news.notify()

    def take(self, timeout_s: float) -> Entry:
        """The oldest entry, or an empty one if none comes in time."""
        with self._lock:
            if not self._entries:
                self._news.wait(timeout_s)
            self._room.notify()
            return self._entries.popleft() if self._entries else ()

    def _has_room(self) -> bool:
        return len(self._entries) < self._size
