"""Everything that differs from one language to another. `language.py` says what a language must provide.

As with gettext, one language is in force at a time: the responder chooses it for each prompt.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from heedful.languages.tokens import Token

if TYPE_CHECKING:
    from heedful.languages.language import Language

DEFAULT = "en"
_in_force = ContextVar("language", default=DEFAULT)


@cache
def load(code: str) -> "Language":
    """A language that has no pack gets the default one."""
    packs = {path.parent.name for path in Path(__file__).parent.glob("*/pack.py")}
    language: Language = import_module(f"{__name__}.{code if code in packs else DEFAULT}.pack").LANGUAGE
    return language


def current() -> "Language":
    return load(_in_force.get())


@contextmanager
def in_force(code: str) -> Iterator[None]:
    before = _in_force.set(code)
    try:
        yield
    finally:
        _in_force.reset(before)


def say(key: str, /, **values: object) -> str:
    """A sentence of the catalogue, with its placeholders filled."""
    return current().replies.say(key, values)


def tokenise(text: str) -> list[Token]:
    return current().spelling.tokenise(text)


def mentions(words: Sequence[str], terms: Iterable[str]) -> bool:
    """Whether one of these terms is among the words. In a language read by the syllable, it spans several."""
    found = current().spelling.terms(words)
    return any(term in found for term in terms)


def words_of(text: str) -> list[str]:
    return [token.word for token in tokenise(text)]
