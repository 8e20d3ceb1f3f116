"""Looking at a place in a row of words."""

from collections.abc import Sequence
from functools import cache

Words = Sequence[str]


def word_at(words: Words, at: int) -> str:
    return words[at] if 0 <= at < len(words) else ""


def after(words: Words, at: int, *phrases: str) -> int | None:
    """Where the first of these phrases to stand at `at` ends."""
    for parts in _by_first_word(phrases).get(word_at(words, at), ()):
        if tuple(words[at : at + len(parts)]) == parts:
            return at + len(parts)
    return None


def phrase_ends(words: Words, at: int, phrases: tuple[str, ...]) -> list[int]:
    """Where each of these phrases that stands at `at` ends."""
    starting = _by_first_word(phrases).get(word_at(words, at), ())
    return [at + len(parts) for parts in starting if tuple(words[at : at + len(parts)]) == parts]


@cache
def _by_first_word(phrases: tuple[str, ...]) -> dict[str, list[tuple[str, ...]]]:
    table: dict[str, list[tuple[str, ...]]] = {}
    for parts in map(str.split, phrases):
        table.setdefault(parts[0], []).append(tuple(parts))
    return table


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


def phrase_list(text: str) -> tuple[str, ...]:
    return tuple(text.split(", "))
