"""Silero's voice activity detector."""

import numpy as np

from heedful.audio.samples import RATE, Samples, silence
from heedful.config.voice import ModelSettings
from heedful.models.catalogue import locate
from heedful.models.runtime import open_session

FRAME = 512
_CONTEXT = 64
_SAMPLE_BYTES = 4
_INPUT_BYTES = (_CONTEXT + FRAME) * _SAMPLE_BYTES
_OUTPUTS = ["output", "stateN"]


class VoiceActivity:
    def __init__(self, models: ModelSettings) -> None:
        self._session = open_session(locate("silero-vad", models) / "silero_vad_16k_op15.onnx")
        self._rate = np.array(RATE, np.int64)
        self.reset()
        self.hear(silence(FRAME))

    def reset(self) -> None:
        self._state = np.zeros((2, 1, 128), np.float32)
        self._pending = bytearray(_CONTEXT * _SAMPLE_BYTES)
        self._probability = 0.0

    def hear(self, audio: Samples) -> float:
        """The probability of speech in the newest whole frame."""
        self._pending += audio.astype(np.float32, copy=False).tobytes()
        if len(self._pending) < _INPUT_BYTES:
            return self._probability
        pending, start = np.frombuffer(self._pending, np.float32)[None], 0
        while start + _CONTEXT + FRAME <= pending.size:
            inputs = {
                "input": pending[:, start : start + _CONTEXT + FRAME],
                "state": self._state,
                "sr": self._rate,
            }
            output, self._state = self._session.run(_OUTPUTS, inputs)
            start += FRAME
        self._probability = float(output[0, 0])
        self._pending = self._pending[start * _SAMPLE_BYTES :]
        return self._probability
