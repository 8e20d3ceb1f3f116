"""These names have moved to `heedful.languages`, and stay importable from here."""

from heedful.languages.costs import GUESS_COST
from heedful.languages.en.durations import read_duration
from heedful.languages.values import DAY_S, Duration

__all__ = ["DAY_S", "GUESS_COST", "Duration", "read_duration"]
