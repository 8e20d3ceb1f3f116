"""These names have moved to `heedful.languages`, and stay importable from here."""

from heedful.languages.en.aloud_numbers import digits, fraction, number, ordinal, two_digits, year

__all__ = ["digits", "fraction", "number", "ordinal", "two_digits", "year"]
