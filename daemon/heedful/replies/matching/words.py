"""These names have moved to `heedful.languages`, and stay importable from here."""

from heedful.languages.words import Words, after, phrase_ends, word_at

__all__ = ["Words", "after", "phrase_ends", "word_at"]
