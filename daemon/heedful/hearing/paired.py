"""Vosk while someone is still talking, and Moonshine once they pause."""

from heedful.audio.samples import Samples
from heedful.hearing.moonshine import Moonshine
from heedful.hearing.second_hearing import Hearing
from heedful.hearing.vosk import Vosk


class Paired:
    """Vosk's partials cost the same however long the speech; Moonshine's results are the ones acted on."""

    name = "vosk+moonshine"
    streaming = True

    def __init__(self, vosk: Vosk, moonshine: Moonshine) -> None:
        self.vosk = vosk
        self.moonshine = moonshine

    def transcribe(self, stream: object, audio: Samples, final: bool) -> str:
        return (self.moonshine if final else self.vosk).transcribe(stream, audio, final)

    def other_hearings(self, audio: Samples, reach: float, settled_words: int = 0) -> list[Hearing]:
        return self.moonshine.other_hearings(audio, reach, settled_words)
