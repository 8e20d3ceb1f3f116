"""These names have moved to `heedful.languages`, and stay importable from here."""

from heedful.languages.en.sounds import SoundIndex, alike, distance, with_likely_numbers

__all__ = ["SoundIndex", "alike", "distance", "with_likely_numbers"]
