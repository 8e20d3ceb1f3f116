"""What the recognisers and the voices need to know of a language: its `speech.toml`."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from heedful.config.tables import read_toml
from heedful.languages import DEFAULT

_PACKS = Path(__file__).parent


@dataclass(frozen=True)
class SpeechFacts:
    letters: str = ""  # as a range for a character class; a scene's line that has one is in this language
    tag: str = ""  # where Home Assistant needs more than the code, as it has three kinds of Chinese
    unspaced: bool = False  # no space follows a sentence
    test_sentences: tuple[str, ...] = ()  # to time the voice and measure its echo
    test_requests: tuple[str, ...] = ()  # to compare recognisers
    negations: tuple[str, ...] = ()  # a second hearing may not lose one
    joining_words: tuple[str, ...] = ()  # a long sentence with no comma may be cut before one
    respellings: Mapping[str, str] = field(default_factory=dict)  # of what espeak-ng misreads
    request_prompt: str = ""  # Whisper is told that this came before a request
    interjection_prompt: str = ""  # ... and this before a word or two
    inventions: tuple[str, ...] = ()  # Whisper writes these for noise, having learnt from subtitles


@cache
def speech_facts(language: str) -> SpeechFacts:
    path = _PACKS / language / "speech.toml"
    return read_toml(path, SpeechFacts) if language.isalpha() and path.exists() else SpeechFacts()


def written_in(text: str, languages: Iterable[str]) -> list[str]:
    """Those whose script the text has, the one with most of it first. With no `letters`, that is Latin."""

    def syllables(language: str) -> int:
        letters = speech_facts(language).letters
        return len(re.findall(f"[{letters}]" if letters else "[A-Za-z]{1,3}", text))

    return sorted(filter(syllables, languages), key=syllables, reverse=True)


def sentences_to_time(language: str) -> tuple[str, ...]:
    return speech_facts(language).test_sentences or speech_facts(DEFAULT).test_sentences


@cache
def every_negation() -> frozenset[str]:
    languages = (path.parent.name for path in _PACKS.glob("*/speech.toml"))
    return frozenset(word for language in languages for word in speech_facts(language).negations)
