"""Mandarin, put together."""

from pathlib import Path

from heedful.languages.catalogue import Catalogue
from heedful.languages.syllabic.assembly import assembled
from heedful.languages.zh.aloud import spoken_forms
from heedful.languages.zh.phrasing import PHRASING
from heedful.languages.zh.slots import VALUES
from heedful.languages.zh.sounds import sound
from heedful.languages.zh.tokens import SPELLING

_HERE = Path(__file__).parent

LANGUAGE = assembled(_HERE, SPELLING, sound, VALUES, PHRASING, spoken_forms, Catalogue(_HERE / "replies"))
