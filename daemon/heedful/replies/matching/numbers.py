"""These names have moved to `heedful.languages`, and stay importable from here."""

from heedful.languages.en.numbers import (
    SOUND_ALIKES,
    is_numeral,
    read_number,
    read_ordinal,
    read_signed,
    read_whole,
)

__all__ = ["SOUND_ALIKES", "is_numeral", "read_number", "read_ordinal", "read_signed", "read_whole"]
