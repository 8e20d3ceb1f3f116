"""Loads a language's word lists: the shipped ones, then the owner's."""

from dataclasses import dataclass
from pathlib import Path
from typing import get_args

from heedful import conversation
from heedful.config.settings import Settings
from heedful.config.tables import Invalid, read_toml
from heedful.conversation.lexicon import Kind, Lexicon, tokens
from heedful.errors import ConfigError

SHIPPED = Path(conversation.__file__).parent / "words"
MAX_ENTRY_TOKENS = 12


@dataclass(frozen=True)
class WordLists:
    filler: tuple[str, ...] = ()
    backchannel: tuple[str, ...] = ()
    resume: tuple[str, ...] = ()
    stop: tuple[str, ...] = ()
    hold: tuple[str, ...] = ()
    louder: tuple[str, ...] = ()
    quieter: tuple[str, ...] = ()
    take: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        for kind, entries in vars(self).items():
            for entry in entries:
                if not 0 < len(tokens(entry)) <= MAX_ENTRY_TOKENS:
                    raise Invalid(kind, f"{entry!r} must have 1 to {MAX_ENTRY_TOKENS} words")


def load_lexicon(settings: Settings) -> Lexicon:
    files = [path for path in SHIPPED.glob("*.toml") if path.stem == settings.language]
    files += settings.conversation.words
    if not files:
        shipped = ", ".join(sorted(path.stem for path in SHIPPED.glob("*.toml")))
        raise ConfigError(
            f"language: no word lists for {settings.language!r}; use one of {shipped}, "
            "or name a file of your own in conversation.words"
        )
    lists = [read_toml(path, WordLists) for path in files]
    entries = [(entry, kind) for file in lists for kind in get_args(Kind) for entry in getattr(file, kind)]
    return Lexicon(entries, settings.wake.word)
