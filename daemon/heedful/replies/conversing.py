"""Puts one of the house's languages in force, for the words and for the store."""

from collections.abc import Iterator
from contextlib import contextmanager

from heedful.config.settings import Settings
from heedful.languages import DEFAULT, in_force, say
from heedful.store.journal import StoredStep
from heedful.store.language import used_in


@contextmanager
def conversing(settings: Settings, language: str) -> Iterator[str]:
    """Gives the language, which is the main one unless the house has the one named."""
    code = settings.spoken_or_main(language)
    with in_force(code), used_in(code, settings.spoken):
        yield code


def question_of(stored: StoredStep) -> str:
    """As a listing shows it, in the language of the request."""
    with in_force(stored.language or DEFAULT):
        return stored.step.question or say("confirm.shall_i", step=stored.step.summary)
