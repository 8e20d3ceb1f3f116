"""Tells a stop word, a backchannel, a cough and a request apart by their sound.

A small network reads the output of Moonshine's encoder. It needs no transcript, so it works the same beside
Vosk. `training/sound_judge` has the recipe.
"""

from dataclasses import fields
from pathlib import Path

import numpy as np

from heedful.audio.samples import RATE, Samples
from heedful.conversation.events import Sound
from heedful.hearing.moonshine import Encoder
from heedful.hearing.moonshine_decoder import Frames

WEIGHTS = Path(__file__).with_name("sound_judge.npz")
KINDS = tuple(field.name for field in fields(Sound))
_LONGEST = 2 * RATE
_TWO_PARTS = RATE
_LATEST_FRAMES = 22  # about half a second


class SoundJudge:
    def __init__(self, encoder: Encoder, weights: Path = WEIGHTS) -> None:
        self.encoder = encoder
        with np.load(weights) as stored:
            self._weights = {name: stored[name].astype(np.float32) for name in stored}

    def __call__(self, audio: Samples) -> Sound:
        frames = self.encoder.encode(audio if len(audio) <= _LONGEST else audio[-_LONGEST:])
        traits = np.maximum(frames @ self._weights["frame"] + self._weights["frame_bias"], 0)
        whole = self._kinds(traits)
        if len(audio) < _TWO_PARTS:
            return whole
        # In "okay, what about tomorrow?" the first word outweighs the rest for a long time.
        latest = self._kinds(traits[-_LATEST_FRAMES:])
        return latest if whole.backchannel > 0.3 and latest.request > max(whole.request, 0.5) else whole

    def _kinds(self, traits: Frames) -> Sound:
        weights = self._weights
        scores = (
            np.concatenate([traits.mean(axis=0), traits.max(axis=0)]) @ weights["kind"] + weights["kind_bias"]
        )
        odds = np.exp(scores - scores.max())
        return Sound(*map(float, odds / odds.sum()))
