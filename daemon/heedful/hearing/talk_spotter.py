"""Hears a second person through running talk, and whether they say "stop" or "wait".

The recogniser and the sound judge follow one of two voices, most often the one that began first. This small
network learnt on mixtures. `training/talk_spotter` has the recipe.
"""

from dataclasses import fields
from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from heedful.audio.samples import RATE, Samples, active_level_db, gain
from heedful.conversation.events import OverTalk
from heedful.hearing.moonshine import Encoder
from heedful.hearing.moonshine_decoder import Frames
from heedful.hearing.voiceprint import mel_bands

WEIGHTS = Path(__file__).with_name("talk_spotter.npz")
KINDS = ("nobody", *(field.name for field in fields(OverTalk)))
WINDOW = RATE
BEFORE = 3 * RATE  # shows how loud the talk is
SPAN = 5  # frames that one layer sees together
_FRAME, _HOP = 400, 384  # the hop is the encoder's
_TAPER, _BANDS = np.hanning(_FRAME).astype(np.float32), mel_bands()


def frames_of(encoder: Encoder, audio: Samples) -> Frames:
    """For the last second. The encoder drops a weaker voice and the level, so the spectrum goes with it."""
    before, window = audio[-WINDOW - BEFORE : -WINDOW], audio[-WINDOW:]
    encoded = encoder.encode(window)
    level_db = max(active_level_db(before), active_level_db(window) - 10)
    spectra = np.fft.rfft(sliding_window_view(window * gain(-level_db), _FRAME)[::_HOP] * _TAPER)
    mels = np.einsum("tf,bf->tb", np.abs(spectra[: len(encoded)]) ** 2, _BANDS)
    return np.hstack([encoded, np.log(mels + 1e-3)], dtype=np.float32)


class TalkSpotter:
    def __init__(self, encoder: Encoder, weights: Path = WEIGHTS) -> None:
        self._encoder = encoder
        with np.load(weights) as stored:
            self._weights = {name: stored[name].astype(np.float32) for name in stored}

    def __call__(self, audio: Samples) -> OverTalk:
        """Of the last `WINDOW` samples, with up to `BEFORE` more ahead of them."""
        if len(audio) < 2 * WINDOW:
            return OverTalk()  # the first voice is not known yet
        traits = np.maximum(self._layer("frame", frames_of(self._encoder, audio)), 0)
        for name in ("near", "wide"):
            spans = sliding_window_view(traits, SPAN, axis=0)
            traits = np.maximum(self._layer(name, spans.reshape(len(spans), -1)), 0)
        scores = self._layer("kind", np.concatenate([traits.mean(axis=0), traits.max(axis=0)]))
        odds = np.exp(scores - scores.max())
        return OverTalk(*map(float, odds[1:] / odds.sum()))

    def _layer(self, name: str, inputs: Frames) -> Frames:
        return np.asarray(
            np.einsum("...i,oi->...o", inputs, self._weights[name]) + self._weights[f"{name}_bias"]
        )
