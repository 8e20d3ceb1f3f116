"""Reduces a stretch of speech to numbers that say whose voice it is, and compares two of them.

Resemblyzer's network does the hearing. A fitted projection then plays down what changes within one person's
speech (the words, the room, a reply's echo), and a fitted curve turns likeness into odds.
`training/voiceprint` has the recipe for both.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from heedful.audio.samples import RATE, Samples, active_level_db, gain
from heedful.config.settings import Settings
from heedful.models.catalogue import installed, locate
from heedful.models.runtime import open_session

Vector = NDArray[np.float32]

RESEMBLYZER = "resemblyzer"
WEIGHTS = Path(__file__).with_name("voiceprint.npz")
_WINDOW, _HOP, _BANDS = 400, 160, 40
_LEVEL_DB = -27.0
_PAUSE_DB = -22.0  # below the loudest frame
_SHORTEST_S = 0.15
_SETTLED_FRAMES = 60  # the network's opinion counts for less until it has heard this much
_MEMORY_FRAMES = 250  # it learnt on short stretches, so it starts afresh after this many
_LONGEST_FITTED_S = 3.0


@dataclass(frozen=True, eq=False)
class Voiceprint:
    vector: Vector  # of length one
    seconds: float  # of the speech behind it


def merged(prints: Sequence[Voiceprint]) -> Voiceprint:
    total = np.sum([each.vector * each.seconds for each in prints], axis=0)
    return Voiceprint(unit(total), sum(each.seconds for each in prints))


def unit(vectors: Vector) -> Vector:
    return np.asarray(vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-9), np.float32)


def evidence(one: Voiceprint, other: Voiceprint) -> list[float]:
    """The terms of the curve: a likeness says more the longer both have spoken."""
    likeness = float(one.vector @ other.vector)
    length = math.sqrt(1 / sum(1 / min(each.seconds, _LONGEST_FITTED_S) for each in (one, other)))
    return [1.0, likeness, length, likeness * length]


class VoiceEncoder:
    def __init__(self, folder: Path) -> None:
        self._session = open_session(folder / "voice_encoder.onnx")
        self._window = np.hanning(_WINDOW + 1)[:-1].astype(np.float32)
        self._bands = mel_bands()

    def __call__(self, audio: Samples) -> Voiceprint | None:
        """None if there is too little sound."""
        if len(audio) < _SHORTEST_S * RATE or not audio.any():
            return None
        levelled = audio * np.float32(gain(_LEVEL_DB - active_level_db(audio)))
        spectra = np.fft.rfft(sliding_window_view(levelled, _WINDOW)[::_HOP] * self._window)
        mels = np.einsum("tf,bf->tb", np.abs(spectra) ** 2, self._bands)  # `@` would start BLAS's threads
        power = mels.sum(axis=1)
        mels = mels[np.convolve(power > power.max() * gain(2 * _PAUSE_DB), np.ones(7), "same") > 0]
        seconds = len(mels) * _HOP / RATE
        if seconds < _SHORTEST_S:
            return None
        stretches = np.array_split(mels, math.ceil(len(mels) / _MEMORY_FRAMES))
        return Voiceprint(unit(np.sum([self._hear(stretch) for stretch in stretches], axis=0)), seconds)

    def _hear(self, mels: Vector) -> Vector:
        so_far = unit(np.maximum(self._session.run(None, {"mels": mels[:, None]})[0][:, 0], 0))
        trust = np.minimum(np.arange(1, len(mels) + 1, dtype=np.float32), _SETTLED_FRAMES)
        return np.asarray((so_far * trust[:, None]).sum(axis=0))


class Voiceprinter:
    def __init__(self, encoder: VoiceEncoder, weights: Path = WEIGHTS) -> None:
        self._encoder = encoder
        with np.load(weights) as stored:
            self._centre, self._projection, self._curve = (
                stored[name].astype(np.float32) for name in ("centre", "projection", "curve")
            )

    def __call__(self, audio: Samples) -> Voiceprint | None:
        raw = self._encoder(audio)
        if raw is None:
            return None
        return Voiceprint(unit(np.einsum("i,ij", raw.vector - self._centre, self._projection)), raw.seconds)

    def same_voice(self, one: Voiceprint, other: Voiceprint) -> float:
        """The probability that one person spoke both, if that was as likely as not beforehand."""
        return 1 / (1 + math.exp(-float(self._curve @ evidence(one, other))))


def load_voiceprinter(settings: Settings) -> Voiceprinter | None:
    """Without the model every close voice counts, so a models folder that lacks it still works."""
    if not (settings.hearing.tell_voices_apart and installed(RESEMBLYZER, settings.models)):
        return None
    return Voiceprinter(VoiceEncoder(locate(RESEMBLYZER, settings.models)))


def mel_bands() -> Vector:
    """Slaney's scale, linear up to 1 kHz, with bands of equal area: what the network was trained on."""
    mels = np.linspace(0, 15 + 27 * math.log(RATE / 2000, 6.4), _BANDS + 2)
    edges = np.where(mels < 15, mels * 200 / 3, 1000 * 6.4 ** ((mels - 15) / 27))
    hertz = np.fft.rfftfreq(_WINDOW, 1 / RATE)
    triangles = [np.interp(hertz, at, [0, 2 / (at[2] - at[0]), 0]) for at in sliding_window_view(edges, 3)]
    return np.array(triangles, np.float32)
