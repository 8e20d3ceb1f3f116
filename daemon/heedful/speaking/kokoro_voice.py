"""Kokoro, which plays the user in Mandarin scenes. It is far too slow for a Pi."""

import json
from importlib import import_module
from pathlib import Path

import numpy as np

from heedful.audio.samples import silence
from heedful.errors import HeedfulError
from heedful.models.runtime import open_session
from heedful.speaking.readings import read_aloud, said
from heedful.speaking.speech import Speech, Voice
from heedful.speaking.timed import finished
from heedful.speaking.word_times import word_spans

_RATE = 24_000
_STYLE_SIZE = 256
_SOUND_LEADS_S = 0.075  # it is heard three frames before its own lengths say


class Kokoro(Voice):
    def __init__(self, folder: Path, language: str, speaker: int = 0) -> None:
        try:
            self._phonemes = import_module(f"heedful.languages.{language}.kokoro").phonemes
        except ImportError as error:
            raise HeedfulError(
                f"{folder.name} needs the package {error.name}; run `scripts/setup --mandarin-speaker`"
            ) from error
        self._language = language
        self._session = open_session(folder / "model.onnx")
        self._ids = json.loads((folder / "tokenizer.json").read_bytes())["model"]["vocab"]
        self._styles = [
            np.fromfile(path, np.float32).reshape(-1, _STYLE_SIZE) for path in sorted(folder.glob("*.bin"))
        ]
        self.speaker = speaker

    def speak(self, text: str, rate: float = 1.0) -> Speech:
        readings = read_aloud(text, self._language)
        styles = self._styles[self.speaker % len(self._styles)]  # one for each count of phonemes
        stop = "." if text[-1:].isalnum() else ""  # it has learnt from punctuated text
        phonemes = self._known(said(readings, self._language) + stop)[: len(styles) - 1]
        if not any(map(str.isalpha, phonemes)):
            return finished(text, rate, silence(0), _RATE, readings, [(0, 0)] * len(readings))
        inputs = {
            "input_ids": np.array([[0, *map(self._ids.get, phonemes), 0]], np.int64),
            "style": styles[len(phonemes)][None],
            "speed": np.array([rate], np.float32),
        }
        audio, lengths = (output.ravel() for output in self._session.run(None, inputs))
        edges = np.cumsum(lengths)[:-1] / lengths.sum() * len(audio) / _RATE - _SOUND_LEADS_S
        spans = word_spans([self._known(reading.spoken) for reading in readings], phonemes, edges)
        return finished(text, rate, audio, _RATE, readings, spans)

    def _known(self, text: str) -> list[str]:
        return [phoneme for phoneme in self._phonemes(text) if phoneme in self._ids]
