"""Each speaker's recordings, and how a room and a reply leave them."""

import csv
from collections import defaultdict

import numpy as np

from heedful.audio.acoustics import convolve, synthetic_room, with_direct_sound
from heedful.audio.files import read_audio
from heedful.audio.samples import RATE, gain
from heedful.bench.scene import at_level, spoken
from heedful.config.settings import Settings
from heedful.speaking.piper_voice import load_voice

SEVERAL_PEOPLE = ("ami", "osce", "easy-turn")
REPLY = "Your order will arrive at seven this evening, and the driver will call when he is near. " * 2


def rows_of(corpus):
    with (corpus / "manifest.csv").open(encoding="utf-8", newline="") as manifest:
        return [row | {"file": corpus / row["path"]} for row in csv.DictReader(manifest)]


def speech_by_speaker(rows):
    """By source and speaker. A clip with no known speaker counts as a person of its own."""
    clips = defaultdict(list)
    for row in rows:
        if row["offset_s"] and row["kind"] != "nonspeech" and row["source"] not in SEVERAL_PEOPLE:
            first, last = (round(float(row[end]) * RATE) for end in ("onset_s", "offset_s"))
            speaker = row["path"] if row["speaker"] == "unknown" else row["speaker"]
            clips[row["source"], speaker].append(at_level(read_audio(row["file"])[first:last], -26))
    return {who: np.concatenate(parts) for who, parts in clips.items()}


class Rooms:
    def __init__(self, rows, rng):
        self._rng = rng
        self._measured = [read_audio(row["file"]) for row in rows if row["kind"] == "rir"]
        self._reply = spoken(load_voice(Settings(), steady=True), REPLY)

    def place(self, reverb_db=None):
        """The response from somewhere in a room to the microphone."""
        rng = self._rng
        reverb_db = rng.uniform(-12, 0) if reverb_db is None else reverb_db
        if rng.random() < 0.3:
            return synthetic_room(rng.integers(1 << 30), rng.uniform(0.2, 0.6), reverb_db)
        return with_direct_sound(self._measured[rng.integers(len(self._measured))], reverb_db)

    def heard(self, speech, place, over_reply=False):
        rng, size = self._rng, len(speech)
        audio = at_level(convolve(speech, place)[:size], -26)
        audio = audio + rng.standard_normal(size) * gain(rng.uniform(-65, -48))
        if over_reply:
            start = rng.integers(len(self._reply) - size)
            residue = convolve(self._reply[start : start + size], self.place(5))[:size]
            residue = at_level(residue, rng.triangular(-60, -45, -30))
            residue[round(0.15 * RATE) :] *= 0.18  # the duck
            audio += residue
        return audio.astype(np.float32)
