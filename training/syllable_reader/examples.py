"""Rows for the kinds of request that the public sets have too few of, drawn from a pack's own templates."""

import random
import tomllib
from collections import defaultdict
from pathlib import Path

from heedful.replies.matching.templates import Choice, Slot
from heedful.replies.repertoire.labels import LABELS
from heedful.replies.skills import built_in

FROM_EACH_TEMPLATE = 25
ENOUGH = 250  # rows of a label, beyond which drawn ones would only drown the real ones


def own_rows(language, real_rows, rng: random.Random):
    table = tomllib.loads(Path(__file__).with_name(f"{language}.toml").read_text("utf-8"))
    fillers = {kind: text.split("|") for kind, text in table["fillers"].items()}
    rows = [(text.strip(), label) for label, texts in table["rows"].items() for text in texts.split("|")] * 2
    drawn = defaultdict(list)
    for intent in (intent for skill in built_in(language) for intent in skill.intents):
        if intent.name in LABELS and not intent.in_context:
            for template in intent.templates * FROM_EACH_TEMPLATE:
                text = draw(template.root, fillers, intent.skill.name, rng) + rng.choice(fillers["ending"])
                drawn[LABELS[intent.name]].append(text)
    for label, texts in drawn.items():
        real = sum(own == label for _, own in real_rows)
        rng.shuffle(texts)
        rows += [(text, label) for text in texts[: max(15, ENOUGH - real)]]
    return rows


def draw(node, fillers, skill, rng):
    if isinstance(node, frozenset):
        return rng.choice(sorted(node))
    if isinstance(node, Slot):
        return rng.choice(fillers.get(f"{skill}_{node.kind}") or fillers[node.kind])
    if isinstance(node, Choice):
        return draw(rng.choice(node.options), fillers, skill, rng)
    parts = rng.sample(node.parts, len(node.parts)) if node.any_order else node.parts
    return "".join(draw(part, fillers, skill, rng) for part in parts)
