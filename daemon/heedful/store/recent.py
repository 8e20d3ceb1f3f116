"""The conversation's short-term memory. It is on disk, so successive `heedful ask` calls share it."""

from typing import Any

from heedful.clock import Clock
from heedful.store.memory import CONVERSATION, Memory


class Recent:
    def __init__(self, memory: Memory, clock: Clock) -> None:
        self._memory = memory
        self._clock = clock

    def put(self, key: str, value: Any) -> None:
        stamped = None if value is None else [self._clock.boot_id(), self._clock.monotonic(), value]
        self._memory.put(CONVERSATION + key, stamped)

    def get(self, key: str, within_s: float) -> Any:
        boot_id, at, value = self._memory.get(CONVERSATION + key, ("", 0, None))
        return (
            value if boot_id == self._clock.boot_id() and self._clock.monotonic() - at <= within_s else None
        )
