"""A request's final transcript from a larger recogniser on another machine, over the Wyoming protocol."""

import json
import logging
import time
from collections.abc import Callable
from io import BufferedReader
from typing import Any

from heedful.audio.samples import RATE, Samples, to_pcm16
from heedful.config.settings import Settings
from heedful.conversation.exchange import MAX_TEXT_CHARS
from heedful.errors import ConfigError
from heedful.network import Link, describe

log = logging.getLogger(__name__)

_FORMAT = {"rate": RATE, "width": 2, "channels": 1}
_CHUNK_BYTES = 8192
_MAX_FRAME_BYTES = 1_000_000
# Seconds without asking, after each late answer in a row. The first may only have been a model waking up.
_RESTS_S = (0, 15, 30, 60, 120, 300)


def frame(kind: str, data: dict[str, Any], payload: bytes = b"") -> bytes:
    body = json.dumps(data).encode()
    header = {"type": kind, "data_length": len(body), "payload_length": len(payload)}
    return json.dumps(header).encode() + b"\n" + body + payload


def read_frame(stream: BufferedReader) -> tuple[str, dict[str, Any]]:
    """An event's type and data. Raises `OSError` for anything that is not one."""
    line = stream.readline(_MAX_FRAME_BYTES)
    if not line:
        raise ConnectionError("it hung up before answering")
    try:
        header = json.loads(line)
        data = dict(header.get("data") or {})
        sizes = [header.get(key) or 0 for key in ("data_length", "payload_length")]
        if not all(0 <= size <= _MAX_FRAME_BYTES for size in sizes):
            raise ValueError
        if sizes[0]:
            data.update(json.loads(stream.read(sizes[0])))
        stream.read(sizes[1])
        return str(header["type"]), data
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
        raise ConnectionError("its answer is not the Wyoming protocol") from None


class RemoteRecogniser:
    """Uses one connection per utterance, since closing it is the protocol's only way to cancel."""

    def __init__(self, settings: Settings, monotonic: Callable[[], float] = time.monotonic) -> None:
        self._settings = settings.wyoming
        self._language = settings.language
        self._monotonic = monotonic
        self._failing = False
        self._late_answers = 0
        self._resting_until = float("-inf")

    def transcribe(self, audio: Samples) -> str | None:
        """None when the local transcript should be used: the server is late or away, or heard no words."""
        if not len(audio) or self._monotonic() < self._resting_until:
            return None
        began = self._monotonic()
        try:
            answer = self.exchange(self._request(audio), "transcript")
        except (OSError, ConfigError) as error:
            self._note_failure(error, self._monotonic() - began)
            return None
        if self._failing:
            log.info("the Wyoming server answers again")
        self._failing, self._late_answers = False, 0
        text = answer.get("text")
        if not isinstance(text, str) or len(text) > MAX_TEXT_CHARS:
            return None
        text = " ".join("".join(c if c.isprintable() else " " for c in text).split())
        return text if any(map(str.isalnum, text)) else None

    def exchange(self, request: bytes, wanted: str) -> dict[str, Any]:
        with Link(self._settings.timeout_s) as link:
            link.connect(self._settings.address(), self._settings.ca_file)
            link.send(request)
            stream = link.reader()
            while True:
                kind, data = read_frame(stream)
                if kind == wanted:
                    return data
                if kind == "error":
                    raise ConnectionError("it reported an error; see its log")

    def _request(self, audio: Samples) -> bytes:
        pcm = to_pcm16(audio).astype("<i2").tobytes()
        model = {"name": self._settings.model} if self._settings.model else {}
        chunks = (pcm[start : start + _CHUNK_BYTES] for start in range(0, len(pcm), _CHUNK_BYTES))
        return b"".join(
            [
                frame("transcribe", {"language": self._language, **model}),
                frame("audio-start", _FORMAT),
                *(frame("audio-chunk", _FORMAT, chunk) for chunk in chunks),
                frame("audio-stop", {}),
            ]
        )

    def _note_failure(self, error: Exception, wasted_s: float) -> None:
        if not self._failing:
            cause = describe(error) if isinstance(error, OSError) else f"wyoming.{error}"
            log.warning("using the local transcript: Wyoming server %s: %s", self._settings.address(), cause)
        self._failing = True
        # A refusal costs the user no time, so only a server that kept them waiting is rested.
        if isinstance(error, TimeoutError) or wasted_s > self._settings.timeout_s / 4:
            self._resting_until = self._monotonic() + _RESTS_S[min(self._late_answers, len(_RESTS_S) - 1)]
            self._late_answers += 1


def load_remote(settings: Settings) -> RemoteRecogniser | None:
    return RemoteRecogniser(settings) if settings.wyoming.url else None
