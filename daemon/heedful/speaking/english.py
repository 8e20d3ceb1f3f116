"""These names have moved to `heedful.languages`, and stay importable from here."""

from heedful.languages.en.aloud import Found, Say, spoken_forms

__all__ = ["Found", "Say", "spoken_forms"]
