"""One person's running talk, with or without a second person in its last second, over a reply's residue."""

import tomllib
from collections import defaultdict
from pathlib import Path

import numpy as np

from heedful.audio.acoustics import convolve, synthetic_room
from heedful.audio.samples import RATE, gain, resample
from heedful.bench.scene import at_level
from heedful.hearing.talk_spotter import BEFORE, WINDOW
from heedful.speaking.piper_voice import load_voice
from training.sound_judge.examples import PIPER_VOICES, by_espeak, by_piper

PHRASES = tomllib.loads(Path(__file__).with_name("phrases.toml").read_text())
SIZE = BEFORE + WINDOW
_TALK_DB = -26
_ADDED = {"nobody": 0.42, "talk": 0.16, "word": 0.08, "stop": 0.25, "hold": 0.09}
# Either voice may be of any kind, or the network would learn who recorded it.
_TALKERS = {"babble": 0.5, "request": 0.3, "talk": 0.2}


def recorded(rows):
    sounds = defaultdict(list)
    for row, audio in rows:
        if row["kind"] == "noise":
            sounds["noise"].append(audio)
        elif row["onset_s"] and row["language"] in ("en", ""):
            part = audio[round(float(row["onset_s"]) * RATE) : round(float(row["offset_s"]) * RATE)]
            kind = row["kind"] if row["kind"] in _TALKERS else "stop" if row["text"] == "stop" else "word"
            sounds[kind].append(part)
    return sounds


def synthetic(settings, rng):
    sounds = defaultdict(list)
    for name in PIPER_VOICES:
        voice = load_voice(settings, name)
        for kind, phrases in PHRASES.items():
            for phrase in phrases:
                for rate in (0.8, 1.0, 1.2) if kind == "hold" else (1.0,):
                    sounds[kind].append(by_piper(voice, phrase, rate))
    sounds["own voice"] = list(sounds["talk"])
    for kind, phrases in PHRASES.items():
        sounds[kind] += [by_espeak(phrase, rng) for phrase in phrases * (2 if kind == "hold" else 1)]
    return sounds


class Mixer:
    def __init__(self, real, made, rng):
        self._rng = rng
        self._sounds = {kind: real.get(kind, []) + made.get(kind, []) for kind in {*real, *made}}
        self._rooms = [synthetic_room(n, rng.uniform(0.2, 0.6), rng.uniform(-15, 0)) for n in range(30)]
        self._varied = {}

    def make(self):
        """A mixture, and its kind as the spotter names it."""
        rng, added = self._rng, self._one_of(_ADDED)
        audio = self._piece(self._voiced(self._one_of(_TALKERS)), SIZE) * gain(_TALK_DB)
        window = audio[BEFORE:]
        window *= gain(rng.normal(0, 1.5))
        if added not in ("talk", "word") and rng.random() < 0.15:  # the talk pauses
            edge = rng.integers(WINDOW)
            window[slice(edge, None) if rng.random() < 0.5 else slice(edge)] = 0
        level = gain(_TALK_DB + rng.triangular(-3, 0, 6))
        if added == "talk":
            length = rng.integers(WINDOW * 6 // 10, WINDOW * 3 // 2)
            audio[-length:] += self._piece(self._voiced(self._one_of(_TALKERS)), length) * level
        elif added != "nobody":
            word = self._voiced(added)[:WINDOW]
            ended = rng.integers(len(word), WINDOW + 1)
            window[ended - len(word) : ended] += word * level
        window += self._piece(self._voiced("own voice"), WINDOW) * gain(rng.triangular(-58, -42, -31))
        if rng.random() < 0.2:
            window += at_level(self._piece(self._any("noise"), WINDOW), rng.uniform(-50, -36))
        window += rng.standard_normal(WINDOW, np.float32) * gain(rng.uniform(-70, -54))
        return audio, "speech" if added in ("talk", "word") else added

    def _one_of(self, shares):
        return str(self._rng.choice(list(shares), p=list(shares.values())))

    def _any(self, kind):
        return self._sounds[kind][self._rng.integers(len(self._sounds[kind]))]

    def _voiced(self, kind):
        """At another speed, which makes another voice of it, and perhaps across a room."""
        rng, audio = self._rng, self._any(kind)
        speed, far = rng.integers(17, 24), rng.random() < 0.3
        if (key := (id(audio), speed, far)) not in self._varied:
            audio = resample(audio, RATE * speed // 20, RATE)
            room = self._rooms[rng.integers(len(self._rooms))]
            self._varied[key] = at_level(convolve(audio, room)[: len(audio)] if far else audio, 0)
        return self._varied[key]

    def _piece(self, audio, length):
        start = self._rng.integers(len(audio))
        return audio.take(np.arange(start, start + length), mode="wrap").astype(np.float32)
