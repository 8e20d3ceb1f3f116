"""Reads TOML files into frozen dataclasses, reporting every problem in one pass.

A field's annotation is its rule: `bool`, `int`, `float`, `str`, `Path`, `Literal[...]`, `X | None`,
`tuple[X, ...]`, `Mapping[str, X]`, another dataclass, or `Annotated[X, Between(low, high)]`. A dataclass
checks anything further in `__post_init__`, by raising `Invalid`.
"""

import dataclasses
import difflib
import io
import json
import re
import tomllib
import types
import typing
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

from heedful.errors import ConfigError

T = TypeVar("T")
MAX_FILE_BYTES = 1_000_000
Verbatim = Annotated[str, "verbatim"]
"""Text that may name a file, and so keeps its no-break spaces. In other text they are plain ones."""
_NO_BREAK_SPACE = "\u00a0"  # comes with text pasted from a web page, and is no space to TOML
_QUOTED_OR_NO_BREAK_SPACE = re.compile(
    r"""(#[^\n]*|"{3}(?:\\.|[^\\])*?"{3,5}|'{3}.*?'{3,5}|"(?:\\.|[^"\\\n])*"?|'[^'\n]*'?)|\u00a0""", re.DOTALL
)
_KINDS = {bool: "true or false", int: "a whole number", float: "a number", str: "text in quotes"}
# What a line that is not TOML most likely gets wrong. The line itself is never shown: it may hold a secret.
_SLIPS = (
    (r"[=,\[]\s*[“”‘’„«]|[”’“»]\s*[,\]]?\s*$", 'use straight quotes ("), not curly ones'),
    (r"^(?!\s*[\[\]\"'])[^=]*$", "a line must be `key = value`, a [heading] or a # comment"),
    (r"(?i)=\s*(true|false|yes|no|on|off)\s*(#|$)", "write true or false, in lower case"),
    (r"=\s*-?\d+,\d", "write a decimal point, not a comma"),
    (r'=[^#]*"[^"]*\\', "a backslash needs single quotes around its text"),
    (r"=[\s\[]*-?\.?\d", "write a number plainly, such as 0.5, with no unit; a time needs quotes"),
    (r"=[\s\[]*[^\s\"'\[{]", "text needs quotes around it"),
)


@dataclasses.dataclass(frozen=True)
class Between:
    low: float
    high: float


class Invalid(ValueError):
    def __init__(self, key: str, problem: str) -> None:
        super().__init__(f"{key}: {problem}")


def read_bytes(path: Path, limit: int, refusal: Callable[[str], Exception]) -> bytes:
    """`refusal` makes the error to raise from the cause, which does not name the file."""
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise refusal(f"cannot be read ({error.strerror})") from error
    if len(data) > limit:
        raise refusal(f"larger than the limit of {limit:,} bytes")
    return data


def read_text(path: Path, limit: int = MAX_FILE_BYTES) -> str:
    """A text file as editors save it: UTF-8 with or without a BOM, or UTF-16 with one."""
    data = read_bytes(path, limit, lambda cause: ConfigError(f"{path}: {cause}"))
    try:
        return io.TextIOWrapper(io.BytesIO(data), json.detect_encoding(data)).read()
    except UnicodeDecodeError as error:
        raise ConfigError(f"{path}: not UTF-8 text (byte {error.start}); save it as UTF-8") from error


def read_toml(path: Path, kind: type[T], standing_for: Path | None = None) -> T:
    """With `standing_for`, it is read as if it were that file."""
    return from_table(read_table(path, standing_for), kind, standing_for or path)


def read_table(path: Path, standing_for: Path | None = None) -> dict[str, Any]:
    text = _QUOTED_OR_NO_BREAK_SPACE.sub(lambda found: found[1] or " ", read_text(path))
    path = standing_for or path
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise ConfigError(f"{path}: not valid TOML: {error}{_advice(text, str(error))}") from error


def _advice(text: str, complaint: str) -> str:
    if complaint.startswith("Cannot"):
        return "; that heading or key is there already, so merge the two"
    place = re.search(r"\(at line (\d+)", complaint)
    line = text.split("\n")[int(place[1]) - 1 if place else -1][:200]
    return next((f"; {advice}" for slip, advice in _SLIPS if line.strip() and re.search(slip, line)), "")


def from_table(table: Mapping[str, Any], kind: type[T], path: Path) -> T:
    """Relative paths start at the folder of `path`, which messages also name."""
    reader = _Reader(path.absolute().parent, kind)
    value: T = reader.read(table, kind, "")
    if reader.problems:
        count = f"{len(reader.problems)} problem{'s' * (len(reader.problems) > 1)}"
        raise ConfigError("\n  ".join([f"{path}: {count}", *reader.problems]))
    return value


def closest(word: str, choices: Iterable[str]) -> str:
    return max(choices, key=lambda choice: difflib.SequenceMatcher(None, word, choice).ratio())


def dotted_keys(kind: Any, prefix: str = "") -> list[str]:
    keys = []
    for name, hint in typing.get_type_hints(kind).items():
        keys.append(prefix + name)
        # The tables of a mapping have names of the owner's choice, so their keys have no one spelling.
        for inner in () if typing.get_origin(hint) is Mapping else (hint, *typing.get_args(hint)):
            if dataclasses.is_dataclass(inner):
                keys += dotted_keys(inner, f"{prefix}{name}.")
    return keys


class _Reader:
    def __init__(self, folder: Path, root: type) -> None:
        self._folder = folder
        self._root = root
        self.problems: list[str] = []

    def read(self, value: Any, hint: Any, key: str) -> Any:
        try:
            return self._convert(value, hint, key)
        except Invalid as problem:
            self.problems.append(str(problem))
            return None

    def _convert(self, value: Any, hint: Any, key: str) -> Any:
        origin, arguments = typing.get_origin(hint), typing.get_args(hint)
        if hint == Verbatim:
            self._convert(value, str, key)
            return value
        if isinstance(value, str) and hint in (str, Any):
            return value.replace(_NO_BREAK_SPACE, " ")
        if origin is Annotated:
            number, limits = self._convert(value, arguments[0], key), arguments[1]
            if not limits.low <= number <= limits.high:
                raise Invalid(key, f"{value} is out of range; use {limits.low:g} to {limits.high:g}")
            return number
        if origin in (types.UnionType, typing.Union):
            return None if value == "" else self._convert(value, arguments[0], key)
        if origin is Literal:
            if (choice := str(value).strip().lower()) in arguments:
                return choice
            raise Invalid(key, f"{value!r} is not a choice; use one of {', '.join(arguments)}")
        if origin is tuple:
            if isinstance(value, str) and "," in value:
                raise Invalid(key, 'has a comma, so write it as a list: ["a", "b"] for two, ["a, b"] for one')
            items = value if isinstance(value, list) else [value]
            return tuple(self.read(item, arguments[0], f"{key}[{n}]") for n, item in enumerate(items, 1))
        if origin is Mapping or dataclasses.is_dataclass(hint):
            if not isinstance(value, Mapping):
                raise Invalid(key, f"must be a table, under a heading such as [{key}]")
            if origin is Mapping:
                return {
                    name.replace(_NO_BREAK_SPACE, " "): self.read(item, arguments[1], f"{key}.{name}")
                    for name, item in value.items()
                }
            return self._section(value, hint, f"{key}." if key else "")
        if hint is Path:
            return self._path(self._convert(value, Verbatim, key), key)
        if hint is float and type(value) is int and abs(value) < 1e300:
            return float(value)
        if hint is Any or type(value) is hint:
            return value
        quoted = ", with no quotes" if isinstance(value, str) else ""
        raise Invalid(key, f"{value!r} must be {_KINDS[hint]}{quoted}")

    def _path(self, text: str, key: str) -> Path:
        try:
            if "\0" not in text:
                return self._folder / Path(text).expanduser()
        except RuntimeError:
            pass
        raise Invalid(key, f"{text!r} is not a usable path")

    def _section(self, table: Mapping[str, Any], kind: Any, prefix: str) -> Any:
        hints = typing.get_type_hints(kind, include_extras=True)
        known_problems = len(self.problems)
        values = {}
        for written, value in table.items():
            name = written.lower().replace("-", "_")
            if name in values:
                self.problems.append(f"{prefix}{written}: set twice; keep one")
            elif name in hints:
                values[name] = self.read(value, hints[name], prefix + name)
            elif name in typing.get_type_hints(self._root):
                place = (
                    f"a heading of its own, [{name}]"
                    if isinstance(value, dict | list)
                    else "to come before the first one"
                )
                self.problems.append(f"{prefix}{written}: is under the wrong heading; it needs {place}")
            else:
                moved = [key for key in dotted_keys(self._root) if key.endswith(f".{name}")]
                nearest = closest(prefix + name, moved) if moved else prefix + closest(name, hints)
                self.problems.append(f"{prefix}{written}: no such setting; the closest is {nearest}")
        for field in dataclasses.fields(kind):
            required = field.default is field.default_factory is dataclasses.MISSING
            if required and field.name not in values:
                self.problems.append(f"{prefix}{field.name}: missing; it has no default")
            elif isinstance(field.default, Path):
                values.setdefault(field.name, self._folder / field.default)
        if len(self.problems) > known_problems:
            return None
        try:
            return kind(**values)
        except Invalid as problem:
            self.problems.append(f"{prefix}{problem}")
            return None
