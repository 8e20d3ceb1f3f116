"""Turns clips into what the sound judge meets: the start of a sound, in a room, over a reply's residue."""

import csv
import subprocess
import tempfile
import tomllib
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy import signal

from heedful.audio.acoustics import convolve, synthetic_room, with_direct_sound
from heedful.audio.files import read_audio
from heedful.audio.samples import RATE, resample
from heedful.bench.scene import at_level, spoken
from heedful.speaking.piper_voice import load_voice
from training.sound_judge import noises

PHRASES = tomllib.loads(Path(__file__).with_name("phrases.toml").read_text())
UNSEEN = PHRASES.pop("unseen")
PIPER_VOICES = ("en_US-ljspeech-medium", "en_US-john-medium")
ESPEAK_VOICES = ("en-us+m3", "en-us+f3", "en-gb+m1", "en-gb-scotland+f2", "en-us+klatt2")


@dataclass(frozen=True)
class Source:
    """A sound, trimmed to where it is."""

    audio: np.ndarray
    kind: str
    text: str
    origin: str


def read_rows(corpus, wanted):
    with (corpus / "manifest.csv").open(encoding="utf-8", newline="") as manifest:
        rows = [row for row in csv.DictReader(manifest) if row["kind"] != "echo" and wanted(row)]
    return [(row, read_audio(corpus / row["path"])) for row in rows]


def trim(audio):
    loud = np.flatnonzero(np.abs(audio) > np.abs(audio).max() / 40)
    return audio[loud[0] : loud[-1]].astype(np.float32)


def recorded(rows, rng, laughs=False):
    for row, audio in rows:
        text, origin = row["text"], row["source"]
        if row["kind"] in ("babble", "noise"):
            kind = "request" if row["kind"] == "babble" else "noise"
            power = np.convolve(audio**2, np.ones(1600), "valid")[: -2 * RATE : 160]
            rises = signal.find_peaks(np.log(power[10:] + 1e-7) - np.log(power[:-10] + 1e-7), distance=60)
            for start in rng.permutation(rises[0])[:20] * 160 + 1600:
                yield Source(audio[start : start + rng.integers(RATE // 2, 2 * RATE)], kind, "", origin)
        elif row["onset_s"] and row["language"] in ("en", ""):
            spoken_kind = {"stop": "stop", "no": "hold", "wait a second": "hold"}.get(text, "backchannel")
            kind = {"nonspeech": "noise", "request": "request", "wake": "request"}.get(
                row["kind"], spoken_kind
            )
            part = audio[round(float(row["onset_s"]) * RATE) : round(float(row["offset_s"]) * RATE)]
            yield Source(part, kind, text, origin)
            if laughs and kind != "noise" and rng.random() < 0.5:
                yield Source(trim(noises.chuckle(rng, part)), "noise", "chuckle", "made")


def by_piper(voice, phrase, rate):
    speech = voice.speak(phrase, rate)
    return trim(resample(speech.audio, speech.rate, RATE))


def by_espeak(phrase, rng):
    with tempfile.TemporaryDirectory() as folder:
        name, path = str(rng.choice(ESPEAK_VOICES)), Path(folder) / "said.wav"
        subprocess.run(["espeak-ng", "-v", name, "-s", "160", "-w", path, phrase], check=True)
        return trim(read_audio(path))


def piper_said(settings, phrases_by_kind):
    for name in PIPER_VOICES:
        voice = load_voice(settings, name)
        for kind, phrases in phrases_by_kind.items():
            for phrase in phrases:
                for rate in (0.85, 1.25) if kind != "request" else (1.1,):
                    yield Source(by_piper(voice, phrase, rate), kind, phrase, "piper")


def synthetic(settings, rng):
    yield from piper_said(settings, PHRASES)
    for kind, phrases in PHRASES.items():
        for phrase in phrases:
            yield Source(by_espeak(phrase, rng), kind, phrase, "espeak")
    for number in range(700):
        maker = noises.hum if number % 7 == 0 else noises.MAKERS[rng.integers(len(noises.MAKERS))]
        kind = "backchannel" if maker is noises.hum else "noise"
        yield Source(trim(maker(rng)), kind, maker.__name__, "made")


class Surroundings:
    def __init__(self, settings, rows, lexicon):
        voice = load_voice(settings)
        self._lexicon = lexicon
        self._reply = spoken(voice, " ".join(PHRASES["request"][:20]))
        self._rooms = [audio for row, audio in rows if row["kind"] == "rir"]
        self._noises = [audio for row, audio in rows if row["kind"] in ("noise", "babble")]

    def example(self, source, rng, vary=True):
        """The audio, the seconds of the sound in it and whether that is all; None if it can't be told yet."""
        audio = resample(source.audio, RATE * rng.uniform(0.84, 1.18), RATE) if vary else source.audio
        length_s = len(audio) / RATE
        whole = (length_s < 1.6 and rng.random() < 0.45) or length_s < 0.3
        heard_s = length_s if whole else min(length_s, 0.24 + rng.exponential(0.3), 1.7)
        if self._too_early(source, heard_s, length_s):
            return None
        before = round(rng.uniform(0.12, 0.32) * RATE)
        size = before + round((heard_s + (rng.uniform(0.08, 0.3) if whole else 0)) * RATE)
        if rng.random() < 0.4:
            audio = convolve(audio[:size], self._room(rng, rng.uniform(-15, 3)))
        audio = np.concatenate([np.zeros(before), at_level(audio, -26), np.zeros(size)])[:size]
        audio += self._residue(rng, size, before)
        if rng.random() < 0.5:
            audio += self._piece(
                rng, self._noises[rng.integers(len(self._noises))], size, rng.triangular(-55, -38, -34)
            )
        audio += rng.standard_normal(size) * 10 ** (rng.uniform(-72, -52) / 20)
        if vary and rng.random() < 0.3:
            band = [rng.uniform(50, 350), rng.uniform(3200, 7000)]
            audio = signal.sosfilt(signal.butter(4, band, "bandpass", fs=RATE, output="sos"), audio)
        return audio.astype(np.float32), heard_s, whole

    def _too_early(self, source, heard_s, length_s):
        words = source.text.split()
        if source.kind == "request":
            return len(words) > 1 and not self._lexicon.read(words[0]).others and heard_s < 1.2
        opens_otherwise = source.text.lower().startswith(("please", "okay, stop", "no ", "don't"))
        needed = (
            0.9 if opens_otherwise else 0.6 / max(1, len(words)) if source.kind in ("stop", "hold") else 0
        )
        return heard_s < needed * length_s

    def _room(self, rng, reverb_db):
        if rng.random() < 0.5:
            return synthetic_room(rng.integers(1 << 30), rng.uniform(0.2, 0.7), reverb_db)
        return with_direct_sound(self._rooms[rng.integers(len(self._rooms))], reverb_db)

    def _residue(self, rng, size, before):
        """What a canceller leaves of the reply, which is ducked soon after the sound begins."""
        reply = self._piece(rng, self._reply, size, -16)
        left = reply if rng.random() < 0.5 else reply - np.tanh(1.5 * reply) / 1.5
        left = at_level(convolve(left, self._room(rng, 5))[:size], rng.triangular(-68, -52, -30))
        left[before + round(rng.uniform(0.08, 0.2) * RATE) :] *= 0.18
        return left

    def _piece(self, rng, audio, size, level_db):
        start = rng.integers(max(1, len(audio) - size))
        return np.resize(at_level(audio, level_db)[start : start + size], size)
