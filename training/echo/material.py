"""The recordings that scenes are made of, split so that measuring never meets what training has seen."""

import csv
from dataclasses import dataclass
from pathlib import Path

from heedful.audio.files import read_audio
from heedful.audio.samples import RATE, Samples
from heedful.bench.barge_in.corpus import Clip as ListedClip
from training.echo.voices import PIPER_VOICES, piper_speech

RESTRICTED_SOURCES = ("spokenwoz", "noise-of-life", "aec-challenge")
SPEECH_KINDS = ("backchannel", "command", "request", "answer", "wake", "babble")


@dataclass(frozen=True, eq=False)
class Clip:
    kind: str
    text: str
    audio: Samples
    onset: int
    offset: int


@dataclass(frozen=True, eq=False)
class Material:
    clips: list[Clip]
    replies: list[list[Samples]]  # the sentences of each Piper voice

    def of_kind(self, *kinds: str) -> list[Clip]:
        return [clip for clip in self.clips if clip.kind in kinds]


def is_tuning(row: dict[str, str]) -> bool:
    return ListedClip(row["path"], Path(row["path"]), row["kind"], speaker=row["speaker"]).half == "tune"


def load_material(corpus: Path, models: Path, cache: Path, *, tuning: bool) -> Material:
    """The tuning half leaves out every source whose licence restricts its use."""
    with (corpus / "manifest.csv").open(encoding="utf-8", newline="") as manifest:
        rows = [row for row in csv.DictReader(manifest) if is_tuning(row) == tuning]
    clips = []
    for row in rows:
        if not (tuning and row["source"] in RESTRICTED_SOURCES):
            audio = read_audio(corpus / row["path"])
            onset, offset = float(row["onset_s"] or 0), float(row["offset_s"] or len(audio) / RATE)
            clips.append(Clip(row["kind"], row["text"], audio, int(onset * RATE), int(offset * RATE)))
    return Material(clips, [piper_speech(models, cache, name, tuning=tuning) for name in PIPER_VOICES])
