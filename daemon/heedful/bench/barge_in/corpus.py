"""A folder of recordings and its `manifest.csv`."""

import csv
import io
import math
import re
import zlib
from dataclasses import dataclass
from pathlib import Path

from heedful.config.tables import read_text
from heedful.errors import ConfigError

SHOULD_STOP = ("request", "command")
SHOULD_NOT_STOP = ("backchannel", "nonspeech")
KINDS = (*SHOULD_STOP, *SHOULD_NOT_STOP, "answer", "wake", "noise", "babble", "rir", "echo")
MAX_MANIFEST_BYTES = 20_000_000
_SPONTANEOUS_SOURCES = ("osce", "spokenwoz", "ami")
_PROBLEMS_SHOWN = 10
_NO_HEADER = "the first line must name the columns, `path` and `kind` at least"


@dataclass(frozen=True)
class Clip:
    name: str  # its path in the manifest
    file: Path
    kind: str
    text: str = ""
    speaker: str = ""
    language: str = ""
    onset_s: float = 0.0
    offset_s: float | None = None
    spontaneous: bool = False

    @property
    def half(self) -> str:
        key = self.name if self.speaker.lower() in ("", "unknown") else self.speaker
        return "report" if zlib.crc32(key.encode()) % 2 else "tune"


@dataclass(frozen=True)
class Corpus:
    clips: tuple[Clip, ...]
    half: str = "all"

    def of_kind(self, *kinds: str) -> list[Clip]:
        return [clip for clip in self.clips if clip.kind in kinds and self.half in ("all", clip.half)]

    def backgrounds(self, kind: str) -> list[Clip]:
        """Rooms, noise or babble: from the other half only if this one has none."""
        return self.of_kind(kind) or [clip for clip in self.clips if clip.kind == kind]


def read_corpus(folder: Path, language: str, half: str) -> Corpus:
    manifest = folder if folder.is_file() else folder / "manifest.csv"
    text = read_text(manifest, MAX_MANIFEST_BYTES)
    text = re.sub(r"\Asep=.(?=\r?\n)", "", text)  # Excel's hint
    # Only what stands around a required name is sniffed, since another column's name may hold a comma.
    sample = "".join(re.findall(r"(?i)\W*\bkind\b\W*", text.lstrip().partition("\n")[0]))
    try:
        rows = csv.reader(io.StringIO(text), delimiter=csv.Sniffer().sniff(sample, ",;\t").delimiter)
    except csv.Error:
        raise ConfigError(f"{manifest}: {_NO_HEADER}") from None
    clips: dict[str, Clip] = {}
    problems = []
    try:
        filled = (row for row in rows if "".join(row).strip())
        columns = ["_".join(re.findall(r"[^\W_]+", column.lower())) for column in next(filled, [])]
        if not {"path", "kind"} <= set(columns):
            raise ConfigError(f"{manifest}: {_NO_HEADER}")
        for row in filled:
            try:
                clip = _clip(dict(zip(columns, map(str.strip, row), strict=False)), manifest.parent)
                if clips.setdefault(clip.name, clip) != clip:
                    raise ValueError(f"{clip.name!r} is listed twice, differently")
            except (ValueError, OSError) as problem:
                problems.append(f"line {rows.line_num}: {problem}")
    except csv.Error as error:
        problems.append(f"line {rows.line_num}: {error}")
    if problems:
        count = f"{len(problems)} problem{'s' * (len(problems) > 1)}"
        raise ConfigError("\n  ".join([f"{manifest}: {count}", *problems[:_PROBLEMS_SHOWN]]))
    return Corpus(
        tuple(clips[name] for name in sorted(clips) if clips[name].language in ("", language)), half
    )


def _clip(row: dict[str, str], folder: Path) -> Clip:
    name = row.get("path", "").replace("\\", "/")
    if not (folder / name).is_file():
        raise ValueError(f"there is no file {name!r}; paths start at the manifest's folder")
    kind = re.sub(r"[\W_]", "", row.get("kind", "").lower())
    if kind not in KINDS:
        raise ValueError(f"`kind` must be one of {', '.join(KINDS)}, not {row.get('kind', '')!r}")
    language = row.get("language", "").lower().replace("_", "-").partition("-")[0]
    if not re.fullmatch("([a-z]{2,3})?", language):
        raise ValueError(f"`language` must be a code such as en, not {row['language']!r}")
    onset, offset = _seconds(row, "onset_s") or 0.0, _seconds(row, "offset_s")
    if offset is not None and offset <= onset:
        raise ValueError("`offset_s` must come after `onset_s`")
    marked = row.get("spontaneous", "").lower()
    return Clip(
        name,
        folder / name,
        kind,
        row.get("text", ""),
        row.get("speaker", ""),
        language,
        onset,
        offset,
        marked in ("yes", "true", "1") if marked else row.get("source", "").lower() in _SPONTANEOUS_SOURCES,
    )


def _seconds(row: dict[str, str], column: str) -> float | None:
    if not row.get(column):
        return None
    try:
        seconds = float(row[column].replace(",", "."))
    except ValueError:
        seconds = math.nan
    if not 0 <= seconds < math.inf:
        raise ValueError(f"`{column}` must be a number of seconds, not {row[column]!r}")
    return seconds
