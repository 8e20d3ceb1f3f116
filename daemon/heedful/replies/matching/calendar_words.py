"""These names have moved to `heedful.languages`, and stay importable from here."""

from heedful.languages.en.days import MONTHS, WEEKDAYS
from heedful.languages.en.times import read_when

__all__ = ["MONTHS", "WEEKDAYS", "read_when"]
