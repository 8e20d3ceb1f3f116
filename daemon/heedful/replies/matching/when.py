"""These names have moved to `heedful.languages`, and stay importable from here."""

from heedful.languages.when import EVERY_DAY, Lean, When

__all__ = ["EVERY_DAY", "Lean", "When"]
