"""Thirty everyday requests, spoken by the second voice. A bar marks where the user may hesitate."""

from dataclasses import dataclass

import numpy as np

from heedful.audio.samples import RATE, Samples, resample, silence
from heedful.bench.scene import at_level
from heedful.speaking.speech import Voice

USER_DB = -26
REQUESTS = (
    "what time | is it?",
    "what is | the date today?",
    "what day is it | tomorrow?",
    "set a timer for | ten minutes.",
    "set a | pasta timer for eight minutes.",
    "start a timer for two minutes and | thirty seconds.",
    "how long is left on | my timer?",
    "cancel | the timer.",
    "set an alarm for | seven in the morning.",
    "wake me up at | six thirty tomorrow.",
    "what alarms | do I have?",
    "cancel | my alarm.",
    "remind me to | call the dentist at four.",
    "remind me in an hour to | water the plants.",
    "add milk | to the shopping list.",
    "put eggs and | bread on my shopping list.",
    "what is on my | shopping list?",
    "remove milk from | the shopping list.",
    "make a note that | the key is under the mat.",
    "read | my notes.",
    "what is twelve times | fourteen?",
    "what is fifteen percent of | eighty?",
    "what is one hundred divided by | eight?",
    "how many ounces are in | a pound?",
    "convert five miles to | kilometers.",
    "how many days until | Christmas?",
    "set the volume to | seventy.",
    "what can | you do?",
    "do I have any | timers running?",
    "what time is it in | London?",
)


@dataclass(frozen=True, eq=False)
class Said:
    """The audio ends with the last word."""

    audio: Samples
    request_at: int = 0  # after the wake word
    hesitation_at: int = 0

    @property
    def duration_s(self) -> float:
        return len(self.audio) / RATE

    def hesitating(self, pause_s: float) -> "Said":
        return Said(np.insert(self.audio, self.hesitation_at, silence(round(pause_s * RATE))))


def say(voice: Voice, request: str, wake_word: str = "") -> Said:
    """In one breath, so that the words before a hesitation do not sound finished."""
    text = f"{wake_word}, {request}" if wake_word else request
    before = len(text.partition("|")[0].split())
    speech = voice.speak(text.replace("| ", ""))
    audio = resample(speech.audio, speech.rate, RATE)[: round(speech.words[-1].end * RATE)]
    ends = [0, *(round(word.end * RATE) for word in speech.words)]
    return Said(at_level(audio, USER_DB), ends[len(wake_word.split())], ends[before])
