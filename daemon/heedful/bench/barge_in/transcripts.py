"""Comparing transcripts, and holding one recogniser's to another's timing."""

import re
from collections.abc import Callable

from heedful.audio.samples import RATE, Samples
from heedful.conversation.lexicon import tokens
from heedful.hearing.recognisers import Recogniser
from heedful.hearing.second_hearing import Hearing
from heedful.speaking.readings import read_aloud

# Measured with Vosk's Korean model: partials move every 240 ms, the first comes 0.57 to 0.81 s after the
# onset, decoding takes 0.2 to 0.6 of the audio's time, and a forced result 60 to 125 ms.
_CHUNK = round(0.24 * RATE)
_LAG = round(0.33 * RATE)
_REAL_TIME_FACTOR = 0.4
_FORCED_RESULT_S = 0.095


def plain_words(text: str, language: str) -> str:
    """Lower case, numbers in words and no punctuation, as Vosk writes."""
    spoken = "".join(reading.spoken + reading.space for reading in read_aloud(text, language))
    return " ".join(re.findall(r"\w+(?:'\w+)*", spoken.lower()))


def word_errors(truth: str, text: str, language: str) -> tuple[int, int]:
    """The fewest edits from the true words to the recognised ones, and how many true words there are."""
    wanted, found = (tokens(plain_words(words, language)) for words in (truth, text))
    row = list(range(len(found) + 1))
    for word in wanted:
        above, row = row, [row[0] + 1]
        for place, other in enumerate(found):
            row.append(min(row[place] + 1, above[place + 1] + 1, above[place] + (word != other)))
    return row[-1], len(wanted)


class HeldToVoskTiming:
    """Another recogniser's words, as late, coarse, plain and costly as Vosk's would be."""

    streaming = True

    def __init__(self, recogniser: Recogniser, language: str, on_cost: Callable[[float], None]) -> None:
        self.name = f"{recogniser.name} held to Vosk's timing"
        self._recogniser = recogniser
        self._language = language
        self._on_cost = on_cost
        self._stream: object = None
        self._fed = self._decoded = 0
        self._text = ""

    def transcribe(self, stream: object, audio: Samples, final: bool) -> str:
        if stream is None or stream != self._stream:
            self._stream, self._fed, self._decoded, self._text = stream, 0, 0, ""
        self._on_cost(_REAL_TIME_FACTOR * max(0, len(audio) - self._fed) / RATE + _FORCED_RESULT_S * final)
        self._fed = len(audio)
        through = len(audio) if final else (len(audio) - _LAG) // _CHUNK * _CHUNK
        # The first chunk is the silence before the word.
        if final or through > max(self._decoded, _CHUNK):
            text = self._recogniser.transcribe(None, audio if final else audio[:through], final=True)
            self._decoded, self._text = through, plain_words(text, self._language)
        return self._text

    def other_hearings(self, audio: Samples, reach: float, settled_words: int = 0) -> list[Hearing]:
        return []
