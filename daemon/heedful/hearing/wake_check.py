"""A second opinion on speech in which the wake engine found nothing. It writes no transcript.

Moonshine says how likely it is that the speech begins with the wake word. If that is only possible, the wake
engine hears it again, faster and slower, since the voices that it misses are mostly just outside its range.
"""

from dataclasses import replace

import numpy as np

from heedful.audio.samples import RATE, Samples, resample, silence
from heedful.config.settings import Settings
from heedful.conversation.lexicon import tokens
from heedful.hearing.moonshine import Moonshine
from heedful.hearing.recognisers import MOONSHINE, Recogniser, for_requests, has_moonshine
from heedful.hearing.wake_word import MicroWakeWord, WakeWord, load_wake_word
from heedful.models.catalogue import locate

# In log probability, at full sensitivity. Near rhymes mostly lie between the two, and other sounds below.
_LIKELY, _POSSIBLE = -5.5, -13.0
_STRETCHES = (0.93, 1.1, 0.86, 1.2)


class WakeCheck:
    def __init__(self, settings: Settings, moonshine: Moonshine, engine: WakeWord) -> None:
        """`engine` must be its own, as it runs on another thread than capture."""
        self.moonshine = moonshine
        self._engine = engine
        self._words = {
            " ".join(tokens(spelling)).title(): word
            for word, phrase in engine.phrases.items()
            for spelling in (word, phrase)
        }
        self.heard = ""
        self._sensitivity = settings.wake.sensitivity

    def __call__(self, audio: Samples) -> bool:
        possible = _POSSIBLE * self._sensitivity
        odds, phrase = self.moonshine.likeliest_opening(audio, list(self._words), possible)
        self.heard = self._words[phrase]
        if odds > _LIKELY * self._sensitivity:
            return True
        return odds > possible and any(self._wakes(audio, by) for by in _STRETCHES)

    def _wakes(self, audio: Samples, stretch: float) -> bool:
        self._engine.reset()
        pause = silence(RATE // 2)
        woke = self._engine.hear(np.concatenate([pause, resample(audio, RATE, RATE * stretch), pause]))
        return woke and self._engine.heard == self.heard


def load_wake_check(settings: Settings, engine: WakeWord, recogniser: Recogniser) -> WakeCheck | None:
    if not (has_moonshine(settings) and settings.wake.second_opinion):
        return None
    hearer = for_requests(recogniser)
    moonshine = hearer if isinstance(hearer, Moonshine) else Moonshine(locate(MOONSHINE, settings.models))
    # Porcupine has been tried already, and need not be warned about twice.
    wake = replace(settings.wake, engine=engine.name) if isinstance(engine, MicroWakeWord) else settings.wake
    return WakeCheck(settings, moonshine, load_wake_word(wake))
