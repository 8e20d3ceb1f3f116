"""Looks a word up in WordNet's files, as Debian's package `wordnet-base` installs them."""

import mmap
import os
import re
from collections.abc import Iterator
from pathlib import Path

_KINDS = ("noun", "verb", "adj", "adv")
_ENDINGS = (("s", ""), ("es", ""), ("ies", "y"), ("ed", ""), ("ed", "e"), ("ing", ""), ("ing", "e"))


def folder() -> Path:
    return Path(os.environ.get("WNSEARCHDIR") or "/usr/share/wordnet")


def is_installed() -> bool:
    return (folder() / "index.noun").is_file()


def definition(word: str) -> str | None:
    """The commonest sense, of the part of speech that the word is most often."""
    for form in _forms("_".join(word.casefold().split())):
        entries = [(kind, fields) for kind in _KINDS if (fields := _line(f"index.{kind}", form))]
        if entries:
            # An entry ends with how many of its senses WordNet's corpus has, then each sense's place.
            kind, fields = max(entries, key=lambda entry: int(entry[1][-int(entry[1][2]) - 1]))
            with (folder() / f"data.{kind}").open("rb") as data:
                data.seek(int(fields[-int(fields[2])]))
                gloss = data.readline().decode(errors="replace").partition("|")[2]
            return re.split(r'[;:]? ?"|;', gloss)[0].strip()
    return None


def _forms(word: str) -> Iterator[str]:
    yield word
    yield from (fields[1] for kind in _KINDS if (fields := _line(f"{kind}.exc", word)))
    yield from (word.removesuffix(ending) + stem for ending, stem in _ENDINGS if word.endswith(ending))


def _line(name: str, word: str) -> list[str]:
    with (folder() / name).open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as text:
        if not word or (start := text.find(f"\n{word} ".encode())) < 0:
            return []
        return text[start + 1 : text.find(b"\n", start + 1)].decode().split()
