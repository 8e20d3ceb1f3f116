import ast
import re
from pathlib import Path

import heedful
from heedful.languages import load
from heedful.replies.repertoire.labels import LABELS
from heedful.replies.skills import BUILT_IN

SENTENCES = load("en").replies.sentences


def calls():
    for path in Path(heedful.__file__).parent.rglob("*.py"):
        if "heedful.languages" not in (source := path.read_text()):
            continue
        for node in ast.walk(ast.parse(source)):
            says = isinstance(node, ast.Call) and ast.unparse(node.func) in ("say", "languages.say")
            if says and node.args and isinstance(node.args[0], ast.Constant):
                yield node.args[0].value, {keyword.arg for keyword in node.keywords}


def test_every_sentence_exists_and_is_given_its_placeholders():
    found = list(calls())
    assert len(found) > 300
    for key, given in found:
        forms = SENTENCES[key]
        wanted = {"count"} if isinstance(forms, dict) else set()
        assert None in given or wanted | set(re.findall(r"\{(\w+)\}", str(forms))) <= given, key


def test_every_label_names_real_intents_and_every_intent_has_wordings():
    intents = {intent.name: intent for skill in BUILT_IN for intent in skill.intents}
    assert LABELS.keys() <= intents.keys()
    assert [name for name, intent in intents.items() if not (intent.templates or intent.values)] == []


def test_a_skill_can_be_built_afresh_from_a_pack():
    for skill in BUILT_IN:
        again = skill.translated()
        assert [(i.name, i.asks, i.templates) for i in again.intents] == [
            (i.name, i.asks, i.templates) for i in skill.intents
        ]
