"""A language's replies, from files that a translator can edit."""

import tomllib
from collections.abc import Callable, Mapping
from pathlib import Path
from string import Formatter

Agreement = Callable[[str, str], str]
"""Joins a piece of a template to the text before it, with any grammar that depends on that text."""


def fill(template: str, values: Mapping[str, object], agree: Agreement = str.__add__) -> str:
    """The values stay as they are: only the template's own words go through `agree`."""
    text = ""
    for piece, name, *_ in Formatter().parse(template):
        text = agree(text, piece) + (str(values[name]) if name else "")
    return text


class Catalogue:
    """`gone` in `timer.toml` has the key `timer.gone`. A sentence may instead be a table of `one` and
    `other`, chosen by the value `count`."""

    def __init__(self, folder: Path, agree: Agreement = str.__add__) -> None:
        self._agree = agree
        self.sentences: dict[str, str | dict[str, str]] = {
            f"{path.stem}.{key}": text
            for path in folder.glob("*.toml")
            for key, text in tomllib.loads(path.read_text(encoding="utf-8-sig")).items()
        }

    def say(self, key: str, values: Mapping[str, object]) -> str:
        text = self.sentences[key]
        if isinstance(text, dict):
            text = text.get("one" if values["count"] == 1 else "other", text["other"])
        return fill(text, values, self._agree)
