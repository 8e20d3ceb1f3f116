"""Reads the schema.org recipe in a saved web page, as JSON-LD or microdata, or in a JSON file."""

import html
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from html.parser import HTMLParser
from typing import Any

from heedful.replies.skills.recipes import amounts
from heedful.replies.skills.recipes.recipe import BadRecipe, Recipe

_SCRIPT = re.compile(r"(?is)<script[^<>]{0,300}application/ld\+json[^<>]{0,300}>(.*?)(?:</script|\Z)")
_BREAK = re.compile(r"(?i)</?(?:p|li|br|div)\b[^<>]*>")
_MAX_UNCLOSED = 100  # tags that one end tag may close
_VOID = {"meta", "link", "img", "br", "hr", "input", "source", "wbr"}


def read_page(text: str, name: str) -> Recipe:
    for script in _SCRIPT.findall(text):
        with suppress(BadRecipe):
            return read_json(script, name)
    microdata = _Microdata()
    if "schema.org/Recipe" in text:
        with suppress(AssertionError):  # how some versions of the parser refuse a broken declaration
            microdata.feed(text)
    if not microdata.found:
        raise BadRecipe(
            "the page holds no schema.org recipe; save it whole, or copy the recipe into Markdown"
        )
    return _recipe(microdata.found, name)


def read_json(text: str, name: str) -> Recipe:
    try:
        found = next(_recipes(json.loads(text, strict=False)), None)
        if found is None:
            raise BadRecipe("it holds no schema.org recipe")
        return _recipe(found, name)
    except (ValueError, RecursionError):
        raise BadRecipe("not valid JSON") from None


def _recipes(value: Any) -> Iterator[dict[str, Any]]:
    if isinstance(value, dict) and re.search(r"\bRecipe\b", str(value.get("@type"))):
        yield value
    elif isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _recipes(each)


def _recipe(fields: dict[str, Any], name: str) -> Recipe:
    lines = _lines(fields.get("recipeIngredient") or fields.get("ingredients"))
    ingredients = [amounts.ingredient(line) for line in lines]
    names = [each.name for each in ingredients]
    texts = list(_lines(fields.get("recipeInstructions")))
    if len(texts) == 1:  # the whole method in one paragraph
        texts = re.split(r"(?<=[^\W\d]{2}[.!])\s+(?=[A-Z]|\d+\. )", texts[0])
    steps = [amounts.step(re.sub(r"^\d+[.)] ", "", text), names) for text in texts]
    servings = amounts.first_number(next(_lines(fields.get("recipeYield")), ""))
    return Recipe(next(_lines(fields.get("name")), name), servings, ingredients, steps)


def _lines(value: Any) -> Iterator[str]:
    if isinstance(value, list):
        for each in value:
            yield from _lines(each)
    elif isinstance(value, dict):
        yield from _lines(value.get("itemListElement") or value.get("text") or value.get("name"))
    elif value:
        text = re.sub(r"</?[a-zA-Z][^<>]*>", "", _BREAK.sub("\n", html.unescape(str(value))))
        yield from filter(None, map(amounts.plain, html.unescape(text).split("\n")))


class _Microdata(HTMLParser):
    """The properties of the first recipe. Those of things within it, such as its author, are left out."""

    def __init__(self) -> None:
        super().__init__()
        self.found: dict[str, list[str]] = {}
        self._open: list[
            tuple[str, str, str]
        ] = []  # tag, the type of its scope, and the property that it adds to

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        named = dict(attrs)
        _, scope, adding = self._open[-1] if self._open else ("", "", "")
        if scope.endswith("/Recipe") and (name := named.get("itemprop")):
            self.found.setdefault(name, []).append(named.get("content") or "")
            adding = "" if named.get("content") else name
        elif adding and _BREAK.match(f"<{tag}>"):
            self.found[adding][-1] += "\n"
        if tag not in _VOID:
            self._open.append(
                (tag, named.get("itemtype") or scope, "" if tag in ("script", "style") else adding)
            )

    def handle_endtag(self, tag: str) -> None:
        at = next(
            (at for at in reversed(range(len(self._open))[-_MAX_UNCLOSED:]) if self._open[at][0] == tag), None
        )
        del self._open[len(self._open) if at is None else at :]

    def handle_data(self, data: str) -> None:
        if self._open and (adding := self._open[-1][2]):
            self.found[adding][-1] += re.sub(r"\s+", " ", data)
