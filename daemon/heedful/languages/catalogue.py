"""A language's replies, from files that a translator can edit."""

import tomllib
from collections.abc import Mapping
from pathlib import Path


class Catalogue:
    """`gone` in `timer.toml` has the key `timer.gone`. A sentence may instead be a table of `one` and
    `other`, chosen by the value `count`."""

    def __init__(self, folder: Path) -> None:
        self.sentences: dict[str, str | dict[str, str]] = {
            f"{path.stem}.{key}": text
            for path in folder.glob("*.toml")
            for key, text in tomllib.loads(path.read_text(encoding="utf-8-sig")).items()
        }

    def say(self, key: str, values: Mapping[str, object]) -> str:
        text = self.sentences[key]
        if isinstance(text, dict):
            text = text.get("one" if values["count"] == 1 else "other", text["other"])
        return text.format_map(values)
