"""Makes a language out of a pack's tables and the few modules that are its own."""

from collections.abc import Callable, Sequence
from pathlib import Path

from heedful.languages.catalogue import Catalogue
from heedful.languages.language import Language, Phrasing
from heedful.languages.requests import Requests
from heedful.languages.syllabic.clauses import Clauses
from heedful.languages.syllabic.consent import Consent
from heedful.languages.syllabic.corrections import Corrections
from heedful.languages.syllabic.dictation import Dictation
from heedful.languages.syllabic.free_words import FreeWords
from heedful.languages.syllabic.grammar import Grammar
from heedful.languages.syllabic.house import House
from heedful.languages.syllabic.leeway import Leeway
from heedful.languages.syllabic.places import Places
from heedful.languages.syllabic.reader import Reader
from heedful.languages.syllabic.rewording import Rewording
from heedful.languages.syllabic.spelling import Syllables
from heedful.languages.syllabic.value_slots import ValueSlots


def assembled(
    folder: Path,
    spelling: Syllables,
    sound: Callable[[str], str],
    values: ValueSlots,
    phrasing: Phrasing,
    spoken_forms: Callable[[Sequence[str]], list[str]],
    replies: Catalogue,
) -> Language:
    """`sound` spells text so that what sounds alike is equal."""
    grammar = Grammar(folder)
    leeway = Leeway(grammar, sound, values)
    clauses, free = Clauses(grammar, leeway), FreeWords(grammar, leeway)
    dictation, places = Dictation(grammar, leeway, spelling.words_of), Places(folder, grammar, free)
    scheduling = {"ordinal": free.ordinal, "way": free.choice(grammar.tables["way"])}
    worded = {
        **dict.fromkeys(("timer", "alarm", "reminder"), scheduling),
        **{skill: {"to_do": free.to_do} for skill in ("list", "bin")},
        "calendar": {"place": places.place},
        "weather": {"town": places.town},
        "sound": {"pace": free.choice(grammar.tables["pace"])},
    }
    return Language(
        code=folder.name,
        spelling=spelling,
        leeway=leeway,
        clauses=clauses,
        corrections=Corrections(grammar, dictation, spelling.words_of),
        rewording=Rewording(grammar, leeway, spelling.tokenise),
        dictation=dictation,
        house=House(grammar, clauses, spelling.tokenise, values.number),
        phrasing=phrasing,
        read_answer=Consent(grammar, spelling.words_of),
        spoken_forms=spoken_forms,
        slot_types={"text": free.text, "name": free.name, **values.shared},
        own_slot_types={
            skill: {**values.by_skill.get(skill, {}), **worded.get(skill, {})}
            for skill in {*values.by_skill, *worded}
        },
        requests=Requests(folder / "requests", spaced=False),
        replies=replies,
        reader=Reader(folder, sound),
    )
