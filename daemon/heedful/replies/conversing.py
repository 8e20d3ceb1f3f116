"""Puts one of the house's languages in force, for the words and for the store."""

from collections.abc import Iterator
from contextlib import contextmanager

from heedful.config.settings import Settings
from heedful.languages import in_force
from heedful.store.language import used_in


@contextmanager
def conversing(settings: Settings, language: str) -> Iterator[str]:
    """Gives the language, which is the main one unless the house has the one named."""
    code = settings.spoken_or_main(language)
    with in_force(code), used_in(code, settings.spoken):
        yield code
