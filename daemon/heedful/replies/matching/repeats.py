"""These names have moved to `heedful.languages`, and stay importable from here."""

from heedful.languages.repeats import falls_on, is_placed, next_occurrence

__all__ = ["falls_on", "is_placed", "next_occurrence"]
