"""Vosk, fed as the audio comes. Its own endpoint is slow, so a result is forced at every pause."""

import json
from pathlib import Path

from heedful.audio.samples import RATE, Samples, silence, to_pcm16
from heedful.errors import HeedfulError
from heedful.hearing.second_hearing import Hearing


class Vosk:
    name = "vosk"
    streaming = True

    def __init__(self, folder: Path) -> None:
        import vosk

        vosk.SetLogLevel(-1)
        try:
            self._model = vosk.Model(str(folder))
        except Exception as error:  # Vosk raises the bare class
            raise HeedfulError(
                f"{folder} is no Vosk model; run `heedful models fetch`, or correct hearing.vosk_model"
            ) from error
        self._recogniser = vosk.KaldiRecognizer(self._model, RATE)
        self._stream: object = None
        self._fed = 0
        self._settled: list[str] = []
        self.transcribe(None, silence(RATE // 2), final=True)

    def transcribe(self, stream: object, audio: Samples, final: bool) -> str:
        if stream is None or stream != self._stream:
            self._recogniser.FinalResult()  # Reset() would keep the audio not yet decoded
            self._stream, self._fed, self._settled = stream, 0, []
        fresh, self._fed = audio[self._fed :], max(self._fed, len(audio))
        if len(fresh) and self._recogniser.AcceptWaveform(to_pcm16(fresh).tobytes()):
            self._settled.append(json.loads(self._recogniser.Result())["text"])
        partial = ""
        if final:
            self._settled.append(json.loads(self._recogniser.FinalResult())["text"])
        else:
            partial = json.loads(self._recogniser.PartialResult()).get("partial", "")
        return " ".join(" ".join([*self._settled, partial]).replace("[unk]", "").split())

    def other_hearings(self, audio: Samples, reach: float, settled_words: int = 0) -> list[Hearing]:
        return []
