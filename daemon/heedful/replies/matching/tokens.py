"""These names have moved to `heedful.languages`, and stay importable from here."""

from heedful.languages.en.tokens import singular, tokenise, words_of
from heedful.languages.tokens import Token, written

__all__ = ["Token", "singular", "tokenise", "words_of", "written"]
