"""Vosk, fed as the audio comes. Its own endpoint is slow, so a result is forced at every pause."""

import json
import re
import threading
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from heedful.audio.samples import RATE, Samples, silence, to_pcm16
from heedful.errors import HeedfulError
from heedful.hearing.second_hearing import Hearing
from heedful.models.runtime import return_free_memory

RENEW_AFTER_S = 15.0
_ALTERNATIVES = 8
_CONTEXT_WORDS = 2
_MOST_HEARD_AGAIN_S = 2.0
_UNKNOWN = re.compile(r"[\[<]unk[\]>]", re.IGNORECASE)
_NUMBER = re.compile(r"\[(\d+)\]")


@dataclass(frozen=True)
class _Word:
    text: str
    start: float  # in the stream's audio
    end: float

    @property
    def middle(self) -> float:
        return (self.start + self.end) / 2


def plain(text: str) -> str:
    """Without the models' marks: the Korean one writes seven as `[7]`."""
    return " ".join(_NUMBER.sub(r"\1", _UNKNOWN.sub("", text)).split())


class _Decoders:
    """A decoder keeps every part of the search graph that it has visited, some megabytes for each second of
    speech. So a worn one gives way to a spare, and is freed on a thread of its own, as that takes long."""

    def __init__(self, model: Any) -> None:
        self._model = model
        self.current = self._make()
        self._spares = [self._make()]
        self.fed = 0  # samples; the current one's word times count from its first

    def renew_if_worn(self) -> None:
        if self.fed > RENEW_AFTER_S * RATE and self._spares:
            worn = [self.current]
            self.current, self.fed = self._spares.pop(), 0
            threading.Thread(target=self._replace, args=(worn,), name="vosk renewal").start()

    def _replace(self, worn: list[Any]) -> None:
        worn.clear()
        return_free_memory()
        self._spares.append(self._make())

    def _make(self) -> Any:
        import vosk

        decoder = vosk.KaldiRecognizer(self._model, RATE)
        decoder.SetWords(True)
        decoder.SetMaxAlternatives(_ALTERNATIVES)
        return decoder


class Vosk:
    name = "vosk"
    streaming = True

    def __init__(self, folder: Path) -> None:
        import vosk

        vosk.SetLogLevel(-1)
        try:
            self._decoders = _Decoders(vosk.Model(str(folder)))
        except Exception as error:  # Vosk raises the bare class
            raise HeedfulError(
                f"{folder} is no Vosk model; run `heedful models fetch`, or correct hearing.vosk_model"
            ) from error
        self._stream: object = None
        self._fed = 0
        self._origin_s = 0.0  # the start of the stream's audio, by the decoder's clock
        self._settled: list[_Word] = []
        self._repeated = 0  # of the settled words, how many Vosk is hearing again
        self._hearings: list[tuple[list[_Word], float]] = []  # of a forced result with no audio after it
        self.transcribe(None, silence(RATE // 2), final=True)

    def transcribe(self, stream: object, audio: Samples, final: bool) -> str:
        if stream is None or stream != self._stream:
            self._start(stream)
        if len(audio) > self._fed:
            if self._hearings:
                self._go_on()
            fresh, self._fed = audio[self._fed :], len(audio)
            self._decoders.current.AcceptWaveform(to_pcm16(fresh).tobytes())
            self._decoders.fed += len(fresh)
        if final and not self._hearings:
            self._force_result()
        if self._hearings:
            return _text(self._hearings[0][0])
        partial = json.loads(self._decoders.current.PartialResult()).get("partial", "").split()
        return plain(" ".join([_text(self._settled), *partial[self._repeated :]]))

    def other_hearings(self, audio: Samples, reach: float, settled_words: int = 0) -> list[Hearing]:
        hearings = [(_text(words), behind) for words, behind in self._hearings if behind <= reach]
        return [
            (text, behind)
            for text, behind in hearings
            if text.split()[:settled_words] == hearings[0][0].split()[:settled_words]
        ]

    def words_before(self, seconds: float) -> int:
        """How many words of the last forced result lie mostly before that time in its audio."""
        words = self._hearings[0][0] if self._hearings else []
        return len(_text([word for word in words if word.middle < seconds]).split())

    def _start(self, stream: object) -> None:
        self._decoders.current.FinalResult()  # Reset() would keep the audio not yet decoded
        self._decoders.renew_if_worn()
        self._stream = stream
        self._fed = self._repeated = 0
        self._settled, self._hearings = [], []
        self._origin_s = self._decoders.fed / RATE

    def _go_on(self) -> None:
        """A forced result ends the sentence for Vosk, but the speaker had only paused. So it hears the last
        words again: the very last to be decided anew, and those before it as its context."""
        words, self._hearings = self._hearings[0][0], []
        oldest_s = self._fed / RATE - _MOST_HEARD_AGAIN_S
        again = [word for word in words[-1 - _CONTEXT_WORDS :] if word.start >= oldest_s]
        if len(again) == len(words) and oldest_s <= 0:
            self._settled, self._repeated, self._fed = [], 0, 0
        elif again:
            self._settled, self._repeated = words[:-1], len(again) - 1
            self._fed = round(again[0].start * RATE)
        else:
            self._settled, self._repeated = words, 0
        self._origin_s = (self._decoders.fed - self._fed) / RATE

    def _force_result(self) -> None:
        rivals = json.loads(self._decoders.current.FinalResult())["alternatives"] or [{"confidence": 0.0}]
        settled_s = self._settled[-1].end if self._settled else -1.0
        for rival in rivals:
            words = [
                _Word(word["word"], word["start"] - self._origin_s, word["end"] - self._origin_s)
                for word in rival.get("result", [])
            ]
            fresh = [word for word in words if word.middle > settled_s]
            self._hearings.append((self._settled + fresh, rivals[0]["confidence"] - rival["confidence"]))


def _text(words: list[_Word]) -> str:
    return plain(" ".join(word.text for word in words))
