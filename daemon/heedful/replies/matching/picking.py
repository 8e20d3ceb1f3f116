"""These names have moved to `heedful.languages`, and stay importable from here."""

from heedful.languages.en.dictation import place_named

__all__ = ["place_named"]
