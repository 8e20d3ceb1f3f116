"""These names have moved to `heedful.languages`, and stay importable from here."""

from heedful.languages.en.unit_sizes import SOME_DEGREES, UNITS
from heedful.languages.values import Unit

__all__ = ["SOME_DEGREES", "UNITS", "Unit"]
