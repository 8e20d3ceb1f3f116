"""Words as they are compared: without case or punctuation, and by the syllable where spaces are no guide."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from dataclasses import dataclass

Tokens = tuple[str, ...]

_HAN_AND_KANA, _HANGUL = r"\u3040-\u30ff\u3400-\u9fff", r"\uac00-\ud7a3"
# Recognisers disagree about spaces in these scripts, so each syllable is a token.
SYLLABLE = rf"[{_HAN_AND_KANA}{_HANGUL}]"
_TOKEN = re.compile(rf"{SYLLABLE}|(?:(?!{SYLLABLE})[^\s\x00-/:-@\[-`{{-~\u2000-\u206f\u3000-\u303f¿¡«»])+")
_SYLLABLE = re.compile(SYLLABLE)
_UNSPACED = re.compile(rf"[{_HAN_AND_KANA}\u3001-\u303f\uff01-\uff60]")


def tokens(text: str) -> Tokens:
    plain = re.sub("['’]", "", unicodedata.normalize("NFKC", text).casefold())
    return tuple(_TOKEN.findall(re.sub(r"([a-z])\1{2,}", r"\1\1", plain)))


def is_syllable(token: str) -> bool:
    return _SYLLABLE.match(token) is not None


def is_unspaced(character: str) -> bool:
    """It belongs to a script that is written without spaces, or to that script's punctuation."""
    return _UNSPACED.match(character) is not None


def word_count(words: Iterable[str]) -> float:
    """A word is about one and a half Han characters, or two Hangul syllables."""
    return sum(4 if is_unspaced(word) else 3 if is_syllable(word) else 6 for word in words) / 6


def joined(*parts: str) -> str:
    """Stretches of one text, with a space between them unless the script has none."""
    text = ""
    for part in filter(None, map(str.strip, parts)):
        text += part if not text or is_unspaced(text[-1]) or is_unspaced(part[0]) else f" {part}"
    return text


def holds_any(text: str, phrases: Iterable[str]) -> bool:
    said = f" {' '.join(tokens(text))} "
    return any(f" {' '.join(tokens(phrase))} " in said for phrase in phrases if tokens(phrase))


@dataclass(frozen=True)
class Script:
    """How one language's entries may be written."""

    fold: Callable[[str], str] = str  # into one spelling, as Traditional Chinese into Simplified
    endings: tuple[str, ...] = ()  # may follow any entry, and are then part of it

    def tokens(self, text: str) -> Tokens:
        return tokens(self.fold(text))

    def holds_any(self, text: str, phrases: Iterable[str]) -> bool:
        return holds_any(self.fold(text), map(self.fold, phrases))


PLAIN = Script()
