"""Finds the owner's Python skills in folders and entry points. One that will not load is left out."""

import hashlib
import importlib.util
import logging
import sys
from collections.abc import Callable, Sequence
from functools import cache
from importlib.metadata import entry_points
from pathlib import Path

from heedful.errors import ConfigError
from heedful.languages import current
from heedful.replies.matching.templates import TemplateError
from heedful.replies.repertoire.isolation import isolated
from heedful.replies.skill import Skill

ENTRY_POINT_GROUP = "heedful.skills"
_LOAD_TIMEOUT_S = 10.0

log = logging.getLogger(__name__)


def load_skills(folders: Sequence[Path]) -> list[Skill]:
    found = []
    for folder in folders:
        try:
            paths = [path / "__init__.py" if path.is_dir() else path for path in sorted(folder.iterdir())]
            files = [(path, path.stat().st_mtime_ns) for path in paths if _is_skill_file(path)]
        except OSError as error:
            raise ConfigError(f"skills.folders: cannot read {folder} ({error.strerror})") from error
        found += [skill for path, changed in files for skill in _from_file(path, changed)]
    return list(filter(None, map(_translated, dict.fromkeys([*found, *_from_entry_points()]))))


def _translated(skill: Skill) -> Skill | None:
    """A file is loaded once, whichever of the house's languages asks first."""
    try:
        return skill.translated()
    except TemplateError as error:
        log.warning("the skill %s is left out in %s: %s", skill.name, current().code, error)
        return None


def _is_skill_file(path: Path) -> bool:
    helper = path.name != "__init__.py" and path.name.startswith(("_", ".", "test_"))
    return path.suffix.lower() == ".py" and not helper and path.is_file()


@cache
def _from_file(path: Path, changed: int) -> list[Skill]:
    def load() -> object:
        name = "heedful_skill_" + hashlib.sha256(bytes(path)).hexdigest()[:12]
        spec = importlib.util.spec_from_file_location(name, path)
        assert spec is not None
        module = sys.modules[name] = importlib.util.module_from_spec(spec)
        # Not through the loader, whose bytecode cache misses an edit made within the same second.
        exec(compile(path.read_bytes(), path, "exec"), vars(module))
        return module

    return _skills_in(str(path), load)


@cache
def _from_entry_points() -> list[Skill]:
    points = entry_points(group=ENTRY_POINT_GROUP)
    return [skill for point in points for skill in _skills_in(point.value, point.load)]


def _skills_in(name: str, load: Callable[[], object]) -> list[Skill]:
    try:
        loaded = isolated(name, _LOAD_TIMEOUT_S, load)
        return (
            [loaded]
            if isinstance(loaded, Skill)
            else [s for s in vars(loaded).values() if isinstance(s, Skill)]
        )
    except Exception:
        log.exception("the skill %s did not load, and is left out", name)
        return []
