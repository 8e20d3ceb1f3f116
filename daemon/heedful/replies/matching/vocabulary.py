"""These names have moved to `heedful.languages`, and stay importable from here."""

from heedful.languages.en.vocabulary import (
    ASKING,
    CLOSING_PHRASES,
    COURTESY,
    DANGLING,
    HEARSAY,
    LEAD_IN_PHRASES,
    LEAD_INS,
    MEANS,
    MIGHT_MEAN,
    NEGATIONS,
    OPENERS,
    SOFT,
    WAKE_NAMES,
    WEIGHTY,
)
from heedful.languages.words import word_set

__all__ = [
    "ASKING",
    "CLOSING_PHRASES",
    "COURTESY",
    "DANGLING",
    "HEARSAY",
    "LEAD_INS",
    "LEAD_IN_PHRASES",
    "MEANS",
    "MIGHT_MEAN",
    "NEGATIONS",
    "OPENERS",
    "SOFT",
    "WAKE_NAMES",
    "WEIGHTY",
    "word_set",
]
