"""English, put together."""

from pathlib import Path

from heedful.languages.catalogue import Catalogue
from heedful.languages.en import clauses, corrections, dictation, house, leeway, phrasing, rewording, tokens
from heedful.languages.en.aloud import spoken_forms
from heedful.languages.en.consent import read_answer
from heedful.languages.en.slots import OWN_SLOT_TYPES, SLOT_TYPES
from heedful.languages.language import Language
from heedful.languages.reader import Reader
from heedful.languages.requests import Requests

_HERE = Path(__file__).parent

LANGUAGE = Language(
    code="en",
    spelling=tokens,
    leeway=leeway,
    clauses=clauses,
    corrections=corrections,
    rewording=rewording,
    dictation=dictation,
    house=house,
    phrasing=phrasing,
    read_answer=read_answer,
    spoken_forms=spoken_forms,
    slot_types=SLOT_TYPES,
    own_slot_types=OWN_SLOT_TYPES,
    requests=Requests(_HERE / "requests"),
    replies=Catalogue(_HERE / "replies"),
    reader=Reader(_HERE),
)
