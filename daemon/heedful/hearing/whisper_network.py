"""Runs Whisper on CTranslate2: a log-mel spectrogram in, scored texts out."""

import json
import math
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from heedful.audio.samples import RATE, Samples
from heedful.errors import HeedfulError
from heedful.thread_names import named

LONGEST_S = 30
_BANDS, _FRAME, _HOP = 80, 400, 160
_CONTEXT_TOKENS = 448
_NICENESS = 5
_END = "<|endoftext|>"
# The vocabulary spells bytes as printable characters: those that are none are moved up, in order.
_PRINTABLE = [*range(33, 127), *range(161, 173), *range(174, 256)]
_BYTE_OF = {chr(byte): byte for byte in _PRINTABLE} | {
    chr(256 + place): byte for place, byte in enumerate(sorted(set(range(256)) - set(_PRINTABLE)))
}


@dataclass(frozen=True)
class Guess:
    text: str
    odds: float  # log probability
    tokens: int
    no_speech: float
    finished: bool  # else it used up its tokens


class WhisperNetwork:
    def __init__(self, folder: Path, language: str, threads: int) -> None:
        import ctranslate2

        self._view = ctranslate2.StorageView.from_array
        try:
            self._model = _in_the_background(
                partial(ctranslate2.models.Whisper, str(folder), compute_type="int8", intra_threads=threads)
            )
            vocabulary: list[str] = json.loads((folder / "vocabulary.json").read_bytes())
        except (RuntimeError, OSError, ValueError) as error:
            raise HeedfulError(
                f"{folder} cannot be loaded; run `heedful models fetch {folder.name}` to mend it ({error})"
            ) from error
        if f"<|{language}|>" not in vocabulary:
            raise HeedfulError(f"Whisper does not know the language {language!r}; set hearing.vosk_model")
        self._task = ["<|startoftranscript|>", f"<|{language}|>", "<|transcribe|>", "<|notimestamps|>"]
        self._pieces = frozenset(vocabulary[: vocabulary.index(_END)])
        self._filters = _mel_filters()

    def prompt(self, earlier_text: str) -> list[str]:
        """Whisper goes on in the script, the style and the words of what it is told came before."""
        spelling = {byte: character for character, byte in _BYTE_OF.items()}
        rest, pieces = "".join(spelling[byte] for byte in earlier_text.encode()), []
        while rest:
            pieces.append(next(rest[:n] for n in range(24, 0, -1) if rest[:n] in self._pieces))
            rest = rest[len(pieces[-1]) :]
        return ["<|startofprev|>", *pieces, *self._task] if pieces else self._task

    def encode(self, audio: Samples, window_s: float) -> Any:
        """The cost goes with the window, which is filled with silence."""
        samples = min(math.ceil(window_s), LONGEST_S) * RATE
        padded = np.pad(audio[:samples], (0, max(0, samples - len(audio))))
        frames = np.lib.stride_tricks.sliding_window_view(np.pad(padded, _FRAME // 2, "reflect"), _FRAME)
        power = np.abs(np.fft.rfft(frames[:-1:_HOP] * np.hanning(_FRAME + 1)[:-1].astype(np.float32))) ** 2
        mel = np.log10(np.maximum(np.einsum("bf,tf->bt", self._filters, power), 1e-10))
        scaled = (np.maximum(mel, mel.max() - 8) + 4) / 4
        return self._model.encode(self._view(np.ascontiguousarray(scaled[None], np.float32)))

    def decode(self, encoded: Any, prompt: list[str], most_tokens: int, beam: int = 1) -> list[Guess]:
        """The best first."""
        most_tokens = min(most_tokens, _CONTEXT_TOKENS // 2, _CONTEXT_TOKENS - len(prompt))
        (result,) = self._model.generate(
            encoded,
            [prompt],
            beam_size=beam,
            num_hypotheses=beam,
            length_penalty=0,
            max_length=most_tokens + max(len(prompt), most_tokens),  # it gives half at most
            return_scores=True,
            return_no_speech_prob=True,
        )
        return [
            Guess(self._text(pieces), odds, len(pieces), result.no_speech_prob, len(pieces) < most_tokens)
            for pieces, odds in zip(result.sequences, result.scores, strict=True)
        ]

    def _text(self, pieces: list[str]) -> str:
        spelt = "".join(piece for piece in pieces if piece in self._pieces)
        return bytes(map(_BYTE_OF.__getitem__, spelt)).decode(errors="ignore").strip()


def _in_the_background(load: Callable[[], Any]) -> Any:
    """CTranslate2 works on threads of its own, which take their name and priority from the one that loads."""

    def lowered() -> Any:
        with suppress(OSError):
            os.nice(_NICENESS)
        return load()

    with named("whisper"), ThreadPoolExecutor(1) as loader:
        return loader.submit(lowered).result()


def _mel_filters() -> np.ndarray:
    """Slaney's: linear up to 1 kHz and logarithmic above, each of the same area."""
    step = math.log(6.4) / 27
    mels = np.linspace(0, 15 + math.log(RATE / 2000) / step, _BANDS + 2)
    edges = np.where(mels < 15, mels * 200 / 3, 1000 * np.exp((mels - 15) * step))
    hertz = np.fft.rfftfreq(_FRAME, 1 / RATE)
    peaks = [(edges[n : n + 3], [0, 2 / (edges[n + 2] - edges[n]), 0]) for n in range(_BANDS)]
    return np.array([np.interp(hertz, *peak) for peak in peaks], np.float32)
