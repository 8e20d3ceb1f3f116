"""Runs a Piper voice's neural network in bounded memory."""

import math
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime

from heedful.audio.samples import Samples, silence
from heedful.models.voice_halves import half_paths, halves

_STRETCH_FRAMES = 192  # 2.2 s
_CONTEXT_FRAMES = 7  # as far as the sound half can see to either side, so the stretches join exactly


class Network:
    def __init__(self, voice: Path, threads: int) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        # An arena would hold on for ever to the memory of the longest sentence.
        options.enable_cpu_mem_arena = False
        options.enable_mem_pattern = False
        saved = half_paths(voice)
        self._to_frames, self._to_sound = (
            onnxruntime.InferenceSession(half, options, providers=["CPUExecutionProvider"])
            for half in (saved if all(map(Path.exists, saved)) else halves(voice))
        )

    def begin(self, ids: list[int], scales: list[float], speaker: int) -> "Sounding":
        """Scales: noise, length, and noise in lengths."""
        inputs = {
            "input": np.array([ids], np.int64),
            "input_lengths": np.array([len(ids)], np.int64),
            "scales": np.array(scales, np.float32),
            "sid": np.array([speaker], np.int64),
        }
        wanted = {tensor.name: inputs[tensor.name] for tensor in self._to_frames.get_inputs()}
        frames, lengths = self._to_frames.run(None, wanted)
        return Sounding(self._to_sound, frames, np.cumsum(lengths.ravel().astype(int)))


class Sounding:
    """Frames on their way to sound."""

    def __init__(self, to_sound: Any, frames: np.ndarray, end_frames: np.ndarray) -> None:
        self._to_sound = to_sound
        self._frames = frames
        self._end_frames = end_frames
        self._made = 0
        self.count: int = frames.shape[2]
        self.audio = silence(0)

    @property
    def ends(self) -> np.ndarray:
        """The sample at which each id ends. Known once any audio has been made."""
        return np.asarray(self._end_frames * (len(self.audio) // self._made))

    @property
    def share(self) -> float:
        return self._made / self.count

    def make(self, share: float) -> None:
        """Extends `audio` to this share of the whole."""
        wanted = min(math.ceil(share * self.count), self.count) - self._made
        if wanted > 0:
            edges = self._made + np.linspace(0, wanted, math.ceil(wanted / _STRETCH_FRAMES) + 1, dtype=int)
            self.audio = np.concatenate([self.audio, *(self._sound(*stretch) for stretch in pairwise(edges))])
            self._made += wanted

    def _sound(self, start: int, end: int) -> Samples:
        before = min(start, _CONTEXT_FRAMES)
        stretch = self._frames[:, :, start - before : end + _CONTEXT_FRAMES]
        (audio,) = self._to_sound.run(None, {self._to_sound.get_inputs()[0].name: stretch})
        return np.asarray(audio.reshape(stretch.shape[2], -1)[before : before + end - start].ravel())
