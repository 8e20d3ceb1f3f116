"""Moonshine tiny on onnxruntime. It has no streaming mode, so a partial is a fresh pass over the audio."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from heedful.audio.samples import RATE, Samples, active_level_db, gain, silence
from heedful.hearing.runtime import open_session

_START, _END = 1, 2
_HEADS, _HEAD_SIZE = 8, 36
_TOKENS_PER_S = 6.5
_LEVEL_DB = -23.0
_MAX_BOOST_DB = 30.0
_SHORTEST = RATE // 8


@dataclass(frozen=True, eq=False)
class Glimpse:
    """The encoder's output and the decoder's first step: what the sound judge needs, at a fixed cost."""

    audio: Samples
    encoded: NDArray[np.float32]  # frames by 288
    first_word: NDArray[np.float32]  # the log probability of each token
    cache: dict[str, NDArray[np.float32]]


class Moonshine:
    name = "moonshine"
    streaming = False

    def __init__(self, folder: Path) -> None:
        self._encoder = open_session(folder / "encoder_model.ort")
        self._decoder = open_session(folder / "decoder_model_merged.ort")
        self.pieces = _read_pieces((folder / "tokenizer.bin").read_bytes())
        outputs = [output.name for output in self._decoder.get_outputs()]
        self._cache_names = [name.replace("present", "past_key_values") for name in outputs[1:]]
        self._last: Glimpse | None = None
        self.transcribe(None, silence(RATE // 2), final=True)

    def glimpse(self, audio: Samples) -> Glimpse:
        """The last one is kept, so that the recogniser and the sound judge share their work."""
        last = self._last
        if last is not None and last.audio is audio:
            return last
        levelled = audio * np.float32(gain(min(_LEVEL_DB - active_level_db(audio), _MAX_BOOST_DB)))
        values = np.pad(levelled, (0, max(0, _SHORTEST - len(audio))))[None]
        mask = np.ones(values.shape, np.int64)
        encoded = self._encoder.run(None, {"input_values": values, "attention_mask": mask})[0][0]
        empty = np.zeros((1, _HEADS, 0, _HEAD_SIZE), np.float32)
        logits, cache = self._decode(_START, encoded, dict.fromkeys(self._cache_names, empty))
        logits -= logits.max()
        self._last = Glimpse(audio, encoded, logits - np.log(np.exp(logits).sum()), cache)
        return self._last

    def transcribe(self, stream: object, audio: Samples, final: bool) -> str:
        glimpse = self.glimpse(audio)
        tokens: list[int] = []
        scores, cache = glimpse.first_word, glimpse.cache
        limit = 2 + _TOKENS_PER_S * len(audio) / RATE
        while (token := int(scores.argmax())) != _END:
            tokens.append(token)
            if len(tokens) >= limit or _drop_loop(tokens):
                break
            scores, cache = self._decode(token, glimpse.encoded, cache)
        text = b"".join(self.pieces[token] for token in tokens if 2 < token < 32_000)
        return text.decode(errors="ignore").replace("▁", " ").strip()

    def _decode(
        self, token: int, encoded: NDArray[np.float32], cache: dict[str, NDArray[np.float32]]
    ) -> tuple[NDArray[np.float32], dict[str, NDArray[np.float32]]]:
        first = token == _START and not cache[self._cache_names[0]].size
        inputs = {
            "input_ids": np.array([[token]], np.int64),
            "encoder_hidden_states": encoded[None],
            "encoder_attention_mask": np.ones((1, len(encoded)), np.int64),
            "use_cache_branch": np.array([not first]),
        }
        logits, *present = self._decoder.run(None, inputs | cache)
        # After the first step the decoder gives back only placeholders for the encoder's part.
        fresh = {
            name: value
            for name, value in zip(self._cache_names, present, strict=True)
            if first or ".decoder." in name
        }
        return logits[0, -1], cache | fresh


def _drop_loop(tokens: list[int]) -> bool:
    """On a cut-off word or a cough the model repeats itself. Keeps one round of such a loop."""
    for length in range(2, len(tokens) // 2 + 1):
        rounds = 2 if length >= 5 else 4  # short repeats can be real: "no, no, no" or "10000"
        if len(set(tokens[-length:])) > 1 and tokens[-length * rounds :] == tokens[-length:] * rounds:
            del tokens[-length * (rounds - 1) :]
            return True
    return False


def _read_pieces(data: bytes) -> list[bytes]:
    pieces, at = [], 0
    while at < len(data):
        length, at = data[at], at + 1
        if length >= 128:
            length, at = length - 128 + 128 * data[at], at + 1
        pieces.append(data[at : at + length])
        at += length
    return pieces
