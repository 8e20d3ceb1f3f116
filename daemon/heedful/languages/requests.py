"""A language's wordings of the built-in requests: one file for each skill, and `shared.toml`."""

import re
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from heedful.languages.words import Words


class Requests:
    def __init__(self, folder: Path, spaced: bool = True) -> None:
        """Unless `spaced`, a cue is sought anywhere in the tokens, run together."""
        self._spaced = spaced
        self._files = {
            path.stem: tomllib.loads(path.read_text(encoding="utf-8-sig")) for path in folder.glob("*.toml")
        }
        self.rules: Mapping[str, str] = self._files["shared"]["rules"]
        self.value_alone: Mapping[str, str] = self._files["shared"]["value_alone"]
        self._cues = {
            cue: text for file in self._files.values() for cue, text in file.get("cues", {}).items()
        }

    def has_skill(self, name: str) -> bool:
        return name in self._files

    def of_skill(self, name: str) -> Mapping[str, Any]:
        return self._files[name]

    def has_cue(self, cue: str, words: Words) -> bool:
        """A cue is a turn of phrase that a skill looks for, such as "instead"."""
        if not self._spaced:
            return bool(re.search(self._cues[cue], "".join(words)))
        return bool(re.search(rf"(?<![^ ])(?:{self._cues[cue]})(?![^ ])", " ".join(words)))
