"""These names have moved to `heedful.languages`, and stay importable from here."""

from heedful.languages.en.consent import read_answer
from heedful.languages.language import Verdict

__all__ = ["Verdict", "read_answer"]
