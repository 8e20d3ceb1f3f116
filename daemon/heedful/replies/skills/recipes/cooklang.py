"""Reads Cooklang, in which the steps' own markup names the ingredients."""

import re

from heedful.replies.skills.recipes import amounts
from heedful.replies.skills.recipes.front_matter import servings_in, split_front_matter
from heedful.replies.skills.recipes.recipe import SCALES, Ingredient, Recipe

_COMPONENT = re.compile(
    r"(?<![\w\\])(?P<kind>[@#~])(?P<flags>[&?+-]*)(?:\([~=\d]+\))?"
    r"(?:(?P<name>(?:\./)?[^@#~{}\n.,;!?]{0,80})\{(?P<amount>[^{}]{0,80})\}|(?P<word>[^\W\d][\w-]*))"
    r"(?:\((?P<note>[^()]{0,200})\))?"
)


def read(text: str, name: str) -> Recipe:
    about, body = split_front_matter(text)
    about |= {key.strip().lower(): value.strip() for key, value in re.findall(r"(?m)^>>([^:\n]+):(.*)", body)}
    body = re.sub(r"(?s)\[-.*?(-\]|\Z)", "", body)
    body = re.sub(r"(?m)^ *--.*\n?|--.*", "", body)
    body = re.sub(r"(?m)^ *[>=].*", "", body)  # notes, and the titles of sections
    ingredients: list[Ingredient] = []

    def written(found: re.Match[str]) -> str:
        thing = (found["name"] or found["word"] or "").strip().rpartition("/")[2].partition("|")[0]
        amount, note = (found["amount"] or "").strip(), f" ({found['note']})" if found["note"] else ""
        is_fixed = amount.startswith("=")
        amount = " ".join(
            re.sub(r" ?/ ?", "/", amount.lstrip("=")).replace("*", "").replace("%", " ").split()
        )
        if found["kind"] != "@":
            return (amount or thing if found["kind"] == "~" else f"{amount} {thing}".strip()) + note
        scales = SCALES * bool(re.match(r"\.?\d", amount) and not is_fixed)
        text = f"{scales}{amount} {thing}".strip()
        if "&" not in found["flags"] or amount:
            ingredients.append(Ingredient(text + note, thing))
        return text + note

    paragraphs = (amounts.plain(each.replace("\\\n", "\n")) for each in re.split(r"\n\s*\n", body))
    steps = [_COMPONENT.sub(written, each).replace("\\", "") for each in paragraphs if each]
    measured = {each.name for each in ingredients if each.text != each.name}
    listed = [
        each
        for at, each in enumerate(ingredients)
        if each.text != each.name or not (each.name in measured or each in ingredients[:at])
    ]
    return Recipe(about.get("title") or name, servings_in(about), listed, steps)
