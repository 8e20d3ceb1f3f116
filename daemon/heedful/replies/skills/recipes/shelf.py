"""The folder of recipes."""

import io
import json
import os
import re
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from heedful.config.tables import read_bytes
from heedful.languages import current, words_of
from heedful.replies.quoting import sayable
from heedful.replies.skills.recipes.recipe import BadRecipe, Recipe

MAX_FILES = 2000
MAX_BYTES = 10_000_000
MAX_TEXT_CHARS = 100_000  # of Cooklang or Markdown, which hold little but the recipe
MAX_LINES = 100
SUFFIXES = (".cook", ".md", ".markdown", ".html", ".htm", ".json")
_MAX_TITLE_CHARS = 80


def files_in(folder: Path) -> list[Path]:
    """A browser saves a page's pictures and frames in a folder whose name ends in `_files`."""
    found: list[Path] = []
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(
            name for name in folders if not name.startswith(".") and not name.endswith("_files")
        )
        paths = (
            Path(parent, name) for name in sorted(names) if not name.lower().startswith((".", "readme."))
        )
        found += [path for path in paths if path.suffix.lower() in SUFFIXES and path.is_file()]
        if len(found) > MAX_FILES:
            break
    return found


def read(path: Path) -> Recipe:
    recipe = _parsed(_decoded(read_bytes(path, MAX_BYTES, BadRecipe)), path)
    if not recipe.steps:
        raise BadRecipe('it has no steps; in Markdown, number them or put them under "## Method"')
    if max(len(recipe.steps), len(recipe.ingredients)) > MAX_LINES:
        raise BadRecipe(f"it has more than the limit of {MAX_LINES} steps or ingredients")
    return replace(recipe, title=sayable(recipe.title, _MAX_TITLE_CHARS) or _name(path))


def titles(folder: Path) -> dict[Path, str]:
    """A bad file goes by its name, so that asking for it is told that it cannot be read."""
    found = {}
    for path in files_in(folder)[:MAX_FILES]:
        with suppress(OSError):
            found[path] = _title(path, path.stat().st_ctime_ns)
    return found


def called(folder: Path, said: str) -> dict[Path, str]:
    """Those whose title or file name has every telling word. One with no other words stands alone."""
    language = current()
    stems, same = language.dictation.stems, language.leeway.same_sound
    wanted = stems(
        " ".join(word for word in words_of(said) if not language.requests.has_cue("any_recipe", [word]))
    )
    known = {path: (title, stems(title), stems(_name(path))) for path, title in titles(folder).items()}
    tests = (
        lambda title, name: wanted in (title, name),
        lambda title, name: wanted <= title | name,
        lambda title, name: all(any(same(word, other) for other in title | name) for word in wanted),
    )
    for test in tests if wanted else ():
        if found := {path: title for path, (title, *words) in known.items() if test(*words)}:
            return found
    return {}


@lru_cache(maxsize=MAX_FILES)
def _title(path: Path, changed: int) -> str:
    try:
        return read(path).title
    except BadRecipe:
        return _name(path)


def _name(path: Path) -> str:
    return sayable(re.sub("[-_]", " ", path.stem), _MAX_TITLE_CHARS)


def _decoded(data: bytes) -> str:
    declared = re.search(rb"(?i)<meta[^<>]*charset=[\"']?([\w-]+)", data[:2048])
    encoding = (
        declared[1].decode() if declared and data[:3] != b"\xef\xbb\xbf" else json.detect_encoding(data)
    )
    try:
        return io.TextIOWrapper(io.BytesIO(data), encoding, "replace" if declared else "strict").read()
    except (UnicodeError, LookupError):
        raise BadRecipe("not UTF-8 text; save it as UTF-8") from None


def _parsed(text: str, path: Path) -> Recipe:
    suffix = path.suffix.lower()
    if suffix in (".html", ".htm", ".json"):
        from heedful.replies.skills.recipes import pages

        return (pages.read_json if suffix == ".json" else pages.read_page)(text, _name(path))
    if len(text) > MAX_TEXT_CHARS:
        raise BadRecipe(f"longer than the limit of {MAX_TEXT_CHARS:,} characters")
    if suffix == ".cook":
        from heedful.replies.skills.recipes import cooklang

        return cooklang.read(text, _name(path))
    from heedful.replies.skills.recipes import markdown

    return markdown.read(text, _name(path))
