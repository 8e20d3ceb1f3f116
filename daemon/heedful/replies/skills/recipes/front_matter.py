"""The `key: value` lines between two rules that may open a Cooklang or Markdown file."""

import re
from collections.abc import Mapping

from heedful.replies.skills.recipes import amounts


def split_front_matter(text: str) -> tuple[dict[str, str], str]:
    found = re.match(r"(?s)\s*--- *\n(.*?)\n--- *(\n|$)", text)
    pairs = re.findall(r"(?m)^(\w[\w ]*):(.*)", found[1]) if found else []
    return {key.strip().lower(): value.strip(" \t\"'") for key, value in pairs}, text[
        found.end() if found else 0 :
    ]


def servings_in(about: Mapping[str, str]) -> float | None:
    return amounts.first_number(about.get("servings") or about.get("serves") or about.get("yield") or "")
