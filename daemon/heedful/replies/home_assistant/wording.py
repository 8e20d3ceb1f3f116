"""These names have moved to `heedful.languages`, and stay importable from here."""

from heedful.languages.en.house import MAX_PARTS, bare, is_for_the_house, mended, parts

__all__ = ["MAX_PARTS", "bare", "is_for_the_house", "mended", "parts"]
