"""The language of the conversation that is using the store.

A house has one set of timers and lists. But what is stored on the way notes the language, and questions,
notices and the short-term memory belong to one language each. Outside a conversation, all of them show.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_scope: ContextVar[tuple[str, tuple[str, ...]]] = ContextVar("store language", default=("", ("",)))


@contextmanager
def used_in(language: str, spoken: tuple[str, ...]) -> Iterator[None]:
    """`spoken`: every language of the house, the main one first."""
    before = _scope.set((language, spoken))
    try:
        yield
    finally:
        _scope.reset(before)


def language_in_use() -> str:
    return _scope.get()[0]


def is_main_language() -> bool:
    language, spoken = _scope.get()
    return language == spoken[0]


def is_in_use(noted: str) -> bool:
    """What has no language noted is the main one's."""
    language, spoken = _scope.get()
    return not language or language == (noted or spoken[0])


def is_spoken(noted: str) -> bool:
    return not noted or noted in _scope.get()[1]
