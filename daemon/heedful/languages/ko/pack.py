"""Korean, put together."""

from pathlib import Path

from heedful.languages.catalogue import Catalogue
from heedful.languages.ko.agreement import agree
from heedful.languages.ko.aloud import spoken_forms
from heedful.languages.ko.phrasing import PHRASING
from heedful.languages.ko.slots import VALUES
from heedful.languages.ko.sounds import sound
from heedful.languages.ko.tokens import SPELLING
from heedful.languages.syllabic.assembly import assembled

_HERE = Path(__file__).parent

LANGUAGE = assembled(
    _HERE, SPELLING, sound, VALUES, PHRASING, spoken_forms, Catalogue(_HERE / "replies", agree)
)
