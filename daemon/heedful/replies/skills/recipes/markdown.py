"""Reads a recipe in Markdown: by its headings, or else bullets as ingredients and what follows as steps."""

import re
from collections.abc import Iterator

from markdown_it import MarkdownIt

from heedful.languages import current, words_of
from heedful.replies.skills.recipes import amounts
from heedful.replies.skills.recipes.front_matter import servings_in, split_front_matter
from heedful.replies.skills.recipes.recipe import Recipe

_SECTIONS = ("ingredients", "steps", "other")


def read(text: str, name: str) -> Recipe:
    about, body = split_front_matter(text.replace("\xa0", " "))  # pasted from a page, it hides a list's marks
    blocks = list(_blocks(body))
    has_headings = any(_section(kind, line) == "ingredients" for kind, line in blocks)
    found: dict[str, list[str]] = {section: [] for section in _SECTIONS}
    title, section, in_bullets = about.get("title", ""), "other" if has_headings else "", False
    for kind, line in blocks:
        if kind == "h1" and not title and not _section(kind, line):
            title = line
        elif heading := _section(kind, line):
            section = heading
        elif kind.startswith("h") or (line.endswith(":") and len(line.split()) < 6):
            continue  # "For the sauce"
        elif section == "ingredients" and kind == "number" and in_bullets:
            section = "steps"
            found[section].append(line)
        elif section == "ingredients" and (kind != "text" or not in_bullets):
            found[section] += line.split("\n") if kind == "text" else [line]
            in_bullets |= kind == "bullet"
        elif not section and kind == "bullet" and not found["steps"]:
            found["ingredients"].append(line)
        elif section == "steps" or (not section and (found["ingredients"] or kind == "number")):
            found["steps"].append(line)
        else:
            found["other"].append(line)
    serves = re.search(current().requests.of_skill("recipe")["text"]["serves"], body, re.IGNORECASE)
    servings = servings_in(about) or (amounts.first_number(serves[0]) if serves else None)
    ingredients = [amounts.ingredient(line) for line in map(amounts.plain, found["ingredients"]) if line]
    names = [each.name for each in ingredients]
    steps = [amounts.step(line, names) for line in map(amounts.plain, found["steps"]) if line]
    return Recipe(title or name, servings, ingredients, steps)


def _section(kind: str, line: str) -> str:
    """A line of its own, often in bold, may stand for a heading."""
    words = words_of(line)
    if kind.startswith("h") or (kind == "text" and len(words) < 3 and not line.endswith(".")):
        return next((each for each in _SECTIONS if current().requests.has_cue(f"heads_{each}", words)), "")
    return ""


def _blocks(body: str) -> Iterator[tuple[str, str]]:
    """Each with its kind: a heading's tag, bullet, number or text. An item or a row comes whole."""
    kind, parts, depth = "text", list[str](), 0
    for token in MarkdownIt("commonmark").enable("table").parse(body):
        if token.type == "inline":
            pieces = (
                "\n" if each.type.endswith("break") else each.content
                for each in token.children or ()
                if each.type not in ("image", "html_inline")
            )
            parts.append(re.sub(r"^\[[ xX]\] |\[\[|\]\]", "", "".join(pieces)))
        elif token.type in ("list_item_open", "tr_open"):
            if depth and kind == "bullet":  # a list within a list of ingredients holds more of them
                yield kind, " ".join(parts)
                parts = []
            kind = kind if depth else "number" if token.info else "bullet"
            depth += 1
        elif token.type == "heading_open" and not depth:
            kind = token.tag
        elif token.type == "th_close":
            parts = []
        elif token.nesting < 0:
            depth -= token.type in ("list_item_close", "tr_close")
            if not depth:
                if line := " ".join(parts).strip():
                    yield kind, line
                kind, parts = "text", []
