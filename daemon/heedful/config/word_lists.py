"""Loads a language's word lists: the shipped ones, then the owner's."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Literal, get_args

from heedful.config.settings import Settings
from heedful.config.tables import Invalid, read_toml
from heedful.conversation.lexicon import Kind, Lexicon, Weights, tokens
from heedful.conversation.phrasebook import Asides, Phrasebook, Recall, Steering
from heedful.conversation.tokens import Script, is_syllable
from heedful.errors import ConfigError

SHIPPED = Path(__file__).parents[1] / "languages/word_lists"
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
    remark: tuple[str, ...] = ()
    over_talk: tuple[str, ...] = ()
    dismiss: tuple[str, ...] = ()
    misheard: tuple[str, ...] = ()
    endings: tuple[str, ...] = ()
    names: tuple[str, ...] = ()  # a wake word's name, then how this language writes it
    fold: Literal["", "t2s"] = ""  # OpenCC's name for a conversion
    steering: Steering = field(default_factory=Steering)
    asides: Asides = field(default_factory=Asides)
    recall: Recall = field(default_factory=Recall)

    def __post_init__(self) -> None:
        tables = [
            ("", self),
            *((f"{name}.", getattr(self, name)) for name in ("steering", "asides", "recall")),
        ]
        tables += [("recall.questions.", question) for question in self.recall.questions]
        for prefix, table in tables:
            for kind, entries in vars(table).items():
                for entry in entries if isinstance(entries, tuple) else ():
                    if isinstance(entry, str) and not 0 < len(tokens(entry)) <= MAX_ENTRY_TOKENS:
                        raise Invalid(prefix + kind, f"{entry!r} must have 1 to {MAX_ENTRY_TOKENS} words")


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
    called = tokens(" ".join(settings.wake.words))
    names = [entry.split() for file in lists for entry in file.names]
    spellings = [spelt for name, *rest in names if name.casefold() in called for spelt in rest]
    fold = next((_folding(file.fold) for file in lists if file.fold), str)
    harmless = [entry for entry, kind in entries if kind in ("filler", "backchannel", "hold")]
    phrasebook = Phrasebook(
        [
            Steering(go_on=tuple(entry for entry, kind in entries if kind == "resume")),
            *(file.steering for file in lists),
        ],
        [file.asides for file in lists],
        [file.recall for file in lists],
        [entry for file in lists for entry in file.dismiss],
        [entry for file in lists for entry in file.misheard],
        [*harmless, *" ".join(settings.wake.words).split(), *spellings],
        [entry for file in lists for entry in file.remark],
        [entry for file in lists for entry in file.over_talk],
        Script(fold, tuple(entry for file in lists for entry in file.endings)),
    )
    return Lexicon(
        entries,
        settings.wake.word,
        settings.wake.words[1:],
        phrasebook,
        _weights(settings.language),
        spellings,
    )


@cache
def _folding(conversion: str) -> Callable[[str], str]:
    """Character by character, so that an entry folds alike wherever it stands."""
    import opencc

    convert = cache(opencc.OpenCC(conversion).convert)
    return lambda text: "".join(
        convert(character) if is_syllable(character) else character for character in text
    )


@cache
def _weights(language: str) -> Weights | None:
    path = SHIPPED / f"{language}.judge.json"
    return Weights(**json.loads(path.read_bytes())) if path.exists() else None
