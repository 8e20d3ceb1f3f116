"""The conversation's short-term memory. It is on disk, so successive `heedful ask` calls share it."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from heedful.clock import Clock
from heedful.store.language import is_main_language, language_in_use
from heedful.store.memory import CONVERSATION, Memory

OF_THE_HOUSE = "ring"
"""Keys that begin so have one value in all languages. Each language has its own of every other."""

_apart: ContextVar[tuple[str, Collection[str]]] = ContextVar("apart", default=("", ()))


@contextmanager
def kept_apart(owner: str, keys: Collection[str]) -> Iterator[None]:
    """Meanwhile, on this thread, these keys have values that are this owner's alone."""
    before = _apart.set((owner, keys))
    try:
        yield
    finally:
        _apart.reset(before)


def _stored_as(key: str) -> str:
    owner, keys = _apart.get()
    language = "" if is_main_language() or key.startswith(OF_THE_HOUSE) else f"{language_in_use()}:"
    return CONVERSATION + language + (f"{owner}.{key}" if key in keys else key)


class Recent:
    def __init__(self, memory: Memory, clock: Clock) -> None:
        self._memory = memory
        self._clock = clock

    def put(self, key: str, value: Any) -> None:
        stamped = None if value is None else [self._clock.boot_id(), self._clock.monotonic(), value]
        self._memory.put(_stored_as(key), stamped)

    def get(self, key: str, within_s: float) -> Any:
        boot_id, at, value = self._memory.get(_stored_as(key), ("", 0, None))
        return (
            value if boot_id == self._clock.boot_id() and self._clock.monotonic() - at <= within_s else None
        )
