"""Every pack's replies against the English ones."""

import re
import tomllib
from pathlib import Path

import pytest

from heedful import languages
from heedful.languages.catalogue import Catalogue

FOLDER = Path(languages.__file__).parent
ENGLISH = Catalogue(FOLDER / "en/replies").sentences
PACKS = sorted(path.parent.name for path in FOLDER.glob("*/replies") if path.parent.name != "en")
# A pack may go without these subjects, unless it has the requests of the skills that speak of them.
OPTIONAL = {
    "agenda": {"agenda"},
    "chance": {"chance"},
    "habits": {"habits"},
    "jokes": {"chance"},
    "measures": {"measures"},
    "recipe": {"recipe", "no_recipes"},
    "stopwatch": {"stopwatch"},
    "units": {"units"},
    "words": {"words"},
}


def placeholders(sentence):
    forms = sentence.values() if isinstance(sentence, dict) else [sentence]
    return {name for form in forms for name in re.findall(r"\{([^{}]*)\}", form)}


def faults_of(sentences, skills):
    subjects = {key.partition(".")[0] for key in sentences}
    for key in sorted({*ENGLISH, *sentences}):
        subject = key.partition(".")[0]
        if subject == "jokes" and "jokes" in subjects:
            continue
        if key not in ENGLISH:
            yield f"{key} is unknown"
        elif key in sentences:
            wanted, given = placeholders(ENGLISH[key]), placeholders(sentences[key])
            counted = {"count"} if isinstance(ENGLISH[key], dict) else set()
            yield from (f"{key} lacks {{{name}}}" for name in wanted - given)
            yield from (f"{key} has an unknown {{{name}}}" for name in given - wanted - counted)
        elif subject not in OPTIONAL or subject in subjects or OPTIONAL[subject] & skills:
            yield f"{key} is missing"


@pytest.mark.parametrize("code", PACKS)
def test_a_pack_has_every_sentence_with_its_placeholders(code):
    skills = {path.stem for path in (FOLDER / code).glob("requests/*.toml")}
    assert list(faults_of(Catalogue(FOLDER / code / "replies").sentences, skills)) == []


def test_the_check_finds_each_kind_of_fault():
    broken = {
        key: text for key, text in ENGLISH.items() if key != "timer.gone" and not key.startswith("units.")
    }
    broken |= {"timer.added": "I added {lenght}.", "timer.goen": "Gone."}
    assert list(faults_of(broken, set())) == [
        "timer.added lacks {length}",
        "timer.added has an unknown {lenght}",
        "timer.goen is unknown",
        "timer.gone is missing",
    ]
    assert "units.summary is missing" in faults_of(broken, {"units"})


@pytest.mark.parametrize("code", ["zh", "ko"])
def test_no_english_is_left_but_names(code):
    for key, text in Catalogue(FOLDER / code / "replies").sentences.items():
        assert not re.search("[A-Za-z]", re.sub(r"\{\w+\}|Home Assistant|heedful( confirm)?", "", text)), key


def test_no_korean_particle_is_fixed_after_a_value():
    for key, text in Catalogue(FOLDER / "ko/replies").sentences.items():
        assert not re.search(r"\}[’”]?(?:[은는이을를과와로]|가(?!지)|으로|예요|라[고는])", text), key


def tables_of(path):
    return tomllib.loads(path.read_text("utf-8-sig"))


@pytest.mark.parametrize("code", PACKS)
def test_a_pack_has_every_cue_of_its_skills(code):
    files = sorted((FOLDER / code / "requests").glob("*.toml"))
    own = {cue for path in files for cue in tables_of(path).get("cues", ())}
    english = {cue for path in files for cue in tables_of(FOLDER / "en/requests" / path.name).get("cues", ())}
    assert english - own == set()


def test_the_syllabic_grammars_have_the_same_entries():
    chinese, korean = (tables_of(FOLDER / code / "grammar.toml") for code in ("zh", "ko"))
    only_in_other_patterns = {"digit", "polite", "verb", "open", "stem", "please"}
    for table in ("words", "patterns", "corrections", "dictation", "house"):
        assert chinese[table].keys() ^ korean[table].keys() <= only_in_other_patterns
