"""Words as they are compared: without case or punctuation."""

import re
import unicodedata
from collections.abc import Iterable

Tokens = tuple[str, ...]

# Recognisers disagree about spaces in these scripts, so each syllable is a token.
SYLLABLE = r"[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7a3]"
_TOKEN = re.compile(rf"{SYLLABLE}|(?:(?!{SYLLABLE})[^\s\x00-/:-@\[-`{{-~\u2000-\u206f\u3000-\u303f¿¡«»])+")


def tokens(text: str) -> Tokens:
    plain = re.sub("['’]", "", unicodedata.normalize("NFKC", text).casefold())
    return tuple(_TOKEN.findall(re.sub(r"([a-z])\1{2,}", r"\1\1", plain)))


def holds_any(text: str, phrases: Iterable[str]) -> bool:
    said = f" {' '.join(tokens(text))} "
    return any(f" {' '.join(tokens(phrase))} " in said for phrase in phrases if tokens(phrase))
