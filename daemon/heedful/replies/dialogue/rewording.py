"""These names have moved to `heedful.languages`, and stay importable from here."""

from heedful.languages.en.rewording import clauses, with_noun, with_subject

__all__ = ["clauses", "with_noun", "with_subject"]
