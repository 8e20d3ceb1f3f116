"""Chinese is read in Simplified characters, however it came, and its key words by their sound."""

import tomllib
from functools import cache
from pathlib import Path

import opencc

from heedful.languages.syllabic.spelling import Syllables
from heedful.languages.zh.sounds import Homophones

_TO_SIMPLIFIED = opencc.OpenCC("t2s")
_LISTS = tomllib.loads(Path(__file__).with_name("homophones.toml").read_text("utf-8-sig"))
_HOMOPHONES = Homophones(_LISTS["words"].split(), _LISTS["others"].split())


@cache
def _simplified(character: str) -> str:
    return str(_TO_SIMPLIFIED.convert(character))[:1] if "\u3400" <= character <= "\u9fff" else character


SPELLING = Syllables("呃", lambda text: _HOMOPHONES.respelt("".join(map(_simplified, text))))
tokenise, words_of = SPELLING.tokenise, SPELLING.words_of
