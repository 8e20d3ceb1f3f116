"""Moonshine tiny on onnxruntime. It has no streaming mode, so a partial is a fresh pass over the audio."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from heedful.audio.samples import RATE, Samples, active_level_db, gain, silence
from heedful.hearing.runtime import open_session

Frames = NDArray[np.float32]
Cache = dict[str, NDArray[np.float32]]

_START, _END, _FIRST_SPECIAL = 1, 2, 32_000
_HEADS, _HEAD_SIZE = 8, 36
_TOKENS_PER_S = 7.5
_LEVEL_DB = -23.0
_MAX_BOOST_DB = 30.0
_SHORTEST = RATE // 8


class Encoder:
    """The half of Moonshine that the sound judge needs too."""

    def __init__(self, folder: Path) -> None:
        self._session = open_session(folder / "encoder_model.ort")
        self._last: tuple[Samples, Frames] | None = None

    def encode(self, audio: Samples) -> Frames:
        """288 values for every 24 ms. The last result is kept, so that both its users share the work."""
        last = self._last
        if last is not None and last[0] is audio:
            return last[1]
        levelled = audio * np.float32(gain(min(_LEVEL_DB - active_level_db(audio), _MAX_BOOST_DB)))
        values = np.pad(levelled, (0, max(0, _SHORTEST - len(audio))))[None]
        inputs = {"input_values": values, "attention_mask": np.ones(values.shape, np.int64)}
        frames: Frames = self._session.run(None, inputs)[0][0]
        self._last = audio, frames
        return frames


class Moonshine:
    name = "moonshine"
    streaming = False

    def __init__(self, folder: Path) -> None:
        self.encoder = Encoder(folder)
        self._decoder = open_session(folder / "decoder_model_merged.ort")
        self._pieces = _read_pieces((folder / "tokenizer.bin").read_bytes())
        outputs = [output.name for output in self._decoder.get_outputs()]
        self._cache_names = [name.replace("present", "past_key_values") for name in outputs[1:]]
        self.transcribe(None, silence(RATE // 2), final=True)

    def transcribe(self, stream: object, audio: Samples, final: bool) -> str:
        frames = self.encoder.encode(audio)
        cache = dict.fromkeys(self._cache_names, np.zeros((1, _HEADS, 0, _HEAD_SIZE), np.float32))
        tokens: list[int] = []
        while len(tokens) < 1 + _TOKENS_PER_S * len(audio) / RATE and not _drop_loop(tokens):
            token, cache = self._next_token(tokens, frames, cache)
            if token == _END:
                break
            tokens.append(token)
        text = b"".join(self._pieces[token] for token in tokens if _END < token < _FIRST_SPECIAL)
        return text.decode(errors="ignore").replace("▁", " ").strip()

    def _next_token(self, tokens: list[int], frames: Frames, cache: Cache) -> tuple[int, Cache]:
        inputs = {
            "input_ids": np.array([tokens[-1:] or [_START]], np.int64),
            "encoder_hidden_states": frames[None],
            "encoder_attention_mask": np.ones((1, 1), np.int64),  # nothing is padded, so one value broadcasts
            "use_cache_branch": np.array([bool(tokens)]),
        }
        logits, *present = self._decoder.run(None, inputs | cache)
        # After the first step the decoder gives back only placeholders for the encoder's part.
        fresh = zip(self._cache_names, present, strict=True)
        kept = {name: value for name, value in fresh if not tokens or ".decoder." in name}
        return int(logits[0, -1].argmax()), cache | kept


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
