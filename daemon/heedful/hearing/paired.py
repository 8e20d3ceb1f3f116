"""Two recognisers that share the work."""

from heedful.audio.samples import Samples
from heedful.hearing.moonshine import Moonshine
from heedful.hearing.second_hearing import Hearing
from heedful.hearing.vosk import Vosk
from heedful.hearing.whisper import Whisper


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


class Divided:
    """One recogniser for what is said over a reply, where time counts most, and another for whole turns."""

    def __init__(self, over_replies: Vosk | Whisper, requests: Whisper) -> None:
        self.over_replies = over_replies
        self.requests = requests
        self.name = "+".join(dict.fromkeys((over_replies.name, requests.name)))
        self.streaming = over_replies.streaming

    def transcribe(self, stream: object, audio: Samples, final: bool) -> str:
        return self.over_replies.transcribe(stream, audio, final)

    def other_hearings(self, audio: Samples, reach: float, settled_words: int = 0) -> list[Hearing]:
        return self.over_replies.other_hearings(audio, reach, settled_words)
