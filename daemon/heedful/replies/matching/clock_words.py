"""These names have moved to `heedful.languages`, and stay importable from here."""

from heedful.languages.en.clock_words import read_time

__all__ = ["read_time"]
