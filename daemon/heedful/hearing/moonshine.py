"""Moonshine tiny on onnxruntime. It has no streaming mode, so a partial is a fresh pass over the audio."""

import re
from pathlib import Path

import numpy as np

from heedful.audio.samples import RATE, Samples, active_level_db, gain, silence
from heedful.errors import HeedfulError
from heedful.hearing.moonshine_decoder import END, FIRST_SPECIAL, Decoder, Frames
from heedful.hearing.second_hearing import Hearing
from heedful.models.runtime import open_session

_PIECES = 32_768
_TOKENS_PER_S = 7.5
_LEVEL_DB = -23.0
_MAX_BOOST_DB = 30.0
_SHORTEST = RATE // 8
_OLD_SPELLING = re.compile(r"\b([Tt]o(?=-(?:day|night)\b|[- ]morrow)|per(?= cent\b))[- ]")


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
        self._pieces = _read_pieces((folder / "tokenizer.bin").read_bytes())
        if len(self._pieces) != _PIECES:
            raise HeedfulError(f"{folder}/tokenizer.bin is corrupt; run `heedful models fetch {folder.name}`")
        self._decoder = Decoder(folder / "decoder_model_merged.ort", self._pieces)
        self._last: tuple[object, list[int]] = (None, [])
        self._leads: list[float] = []
        self._spellings: dict[str, list[int]] = {}
        self.transcribe(None, silence(RATE // 2), final=True)

    def transcribe(self, stream: object, audio: Samples, final: bool) -> str:
        last_stream, last_tokens = self._last
        draft = last_tokens if stream is not None and stream == last_stream else []
        tokens, self._leads = self._decoder.likeliest(self.encoder.encode(audio), _most_tokens(audio), draft)
        self._last = stream, tokens
        return self._text(tokens)

    def other_hearings(self, audio: Samples, reach: float, settled_words: int = 0) -> list[Hearing]:
        tokens = self._last[1]
        starts = [at for at, token in enumerate(tokens) if self._opens_word(token)]
        open_from = starts[settled_words] if settled_words < len(starts) else len(tokens)
        close_calls = (at for at, lead in enumerate(self._leads) if at >= open_from and lead <= reach)
        if (first := next(close_calls, None)) is None:
            return []
        rivals = self._decoder.rivals(self.encoder.encode(audio), _most_tokens(audio), reach, tokens[:first])
        return [(self._text(tokens), behind) for tokens, behind in rivals]

    def odds_of_opening(self, audio: Samples, words: str) -> float:
        """The log probability that the audio begins with these words, spelt just so."""
        return self._decoder.odds(self.encoder.encode(audio), self._spell(words))

    def likeliest_opening(self, audio: Samples, phrases: list[str], floor: float) -> tuple[float, str]:
        """The best of these by `odds_of_opening`, and its odds. Below `floor` they are not exact."""
        odds = self._decoder.odds_of_each(self.encoder.encode(audio), list(map(self._spell, phrases)), floor)
        return max(zip(odds, phrases, strict=True))

    def _opens_word(self, token: int) -> bool:
        return token < FIRST_SPECIAL and self._pieces[token].startswith("▁".encode())

    def _spell(self, words: str) -> list[int]:
        if words not in self._spellings:
            rest, spelling = f" {words}".replace(" ", "▁").encode(), []
            while rest:
                fitting = (n for n, piece in enumerate(self._pieces) if piece and rest.startswith(piece))
                spelling.append(max(fitting, key=lambda n: (len(self._pieces[n]), n)))
                rest = rest[len(self._pieces[spelling[-1]]) :]
            self._spellings[words] = spelling
        return self._spellings[words]

    def _text(self, tokens: list[int]) -> str:
        text = b"".join(self._pieces[token] for token in tokens if END < token < FIRST_SPECIAL)
        return _OLD_SPELLING.sub(r"\1", text.decode(errors="ignore").replace("▁", " ").strip())


def _most_tokens(audio: Samples) -> int:
    return 2 + int(_TOKENS_PER_S * len(audio) / RATE)


def _read_pieces(data: bytes) -> list[bytes]:
    pieces, at = [], 0
    while at < len(data):
        length, at = data[at], at + 1
        if length >= 128 and at < len(data):
            length, at = length - 128 + 128 * data[at], at + 1
        pieces.append(data[at : at + length])
        at += length
    return pieces
