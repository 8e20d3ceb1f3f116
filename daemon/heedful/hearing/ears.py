"""The capture worker's job: one captured block in, the core's measurements out."""

import math
from collections import deque
from dataclasses import dataclass

import numpy as np

from heedful.audio._native import Stir, energy
from heedful.audio.card import Captured, Reference
from heedful.audio.echo.front_end import FrontEnd
from heedful.audio.samples import BLOCK_S, RATE, Samples, level_db, silence
from heedful.hearing.tape import Tape
from heedful.hearing.voice_activity import VoiceActivity
from heedful.hearing.wake_word import WakeWord, word_heard

_STIRRING_DB = 6.0
_HUSH_AFTER_S = 0.8
_WAKE_RUN_UP_S = 0.8  # of the hush before a sound, which the wake engine hears too
_CATCH_UP_BLOCKS = 4  # in one go, so that no duck waits for all of that
_SHORTEST_WAKE_S = 0.5
_VOICE = 0.5
_WAKE_AFTER_VOICE_S = 0.8
_PAUSE_S = 0.3
_OPENING_S = 1.2
_SHORTEST_CALL_S = 0.2
_RUN_UP_S = 0.3
_OWN_WAKE_S = 1.5  # of what was played: the word, and the way from loudspeaker to microphone


@dataclass(frozen=True, eq=False)
class Opening:
    """The first second or so of speech after a pause, in which the wake engine found nothing."""

    began: float
    last_voiced: float
    audio: Samples
    played: Samples | None = None  # by the loudspeaker meanwhile, if anything


@dataclass(frozen=True)
class Noticed:
    speech: float
    near: float
    level_db: float
    woke: bool
    hushed: bool = False
    opening: Opening | None = None
    word: str = ""  # that woke it
    doubted: bool = False
    like_echo: bool = False


class Ears:
    def __init__(
        self,
        front_end: FrontEnd,
        activity: VoiceActivity,
        wake_word: WakeWord,
        tape: Tape,
        played: Tape | None = None,
    ) -> None:
        self._front_end = front_end
        self._activity = activity
        self._wake_word = wake_word
        self._tape = tape
        self._played = played or Tape()
        self._stir = Stir()
        self._stirred_at = 0.0
        self._unheard: deque[Samples] = deque(maxlen=round(_WAKE_RUN_UP_S / BLOCK_S))
        self._unbroken_s = math.inf  # heard by the wake engine since it last missed a block
        self._voice_at = -math.inf
        self._opened_at: float | None = None
        self.forget()

    def hear(self, captured: Captured, reference: Reference) -> Noticed:
        """The models rest in a hush: while there is only steady noise, or only the speaker's own voice."""
        cleaned = self._front_end.process(captured, reference)
        self._tape.write(cleaned.linear, captured.end)
        self._played.write(captured.reference, captured.end)
        if len(self._unheard) == self._unheard.maxlen:
            self._unbroken_s = 0.0
        self._unheard.append(cleaned.linear)
        level, near = level_db(cleaned.gated), cleaned.near_voice
        stirs = self._stir.measure(cleaned.linear) > _STIRRING_DB
        if stirs if near is None else energy(cleaned.gated):
            self._stirred_at = captured.end
        if captured.end - self._stirred_at > _HUSH_AFTER_S:
            return Noticed(0.0, near or 0.0, level, False, True, self._opening(captured.end))
        speech = self._activity.hear(cleaned.gated)
        if speech >= _VOICE:
            if captured.end - self._voice_at > _PAUSE_S:
                self._opened_at = captured.end
            self._voice_at = captured.end
            self._tape.mark_talk()
        # Porcupine hears through any gain, so it can find its word in the faintest residue of a reply.
        somebody = near is None or captured.end - self._voice_at < _WAKE_AFTER_VOICE_S
        woke = self._hears_wake_word() and somebody
        word = word_heard(self._wake_word) if woke else ""
        if woke:
            self._opened_at = None
            woke = not self._played_wake_word(captured.end)
        opening = self._opening(captured.end)
        return Noticed(
            speech, near or 0.0, level, woke, False, opening, word, cleaned.doubted, cleaned.like_echo
        )

    def _hears_wake_word(self) -> bool:
        """A hush may cut into the echo of a wake word, which the engine then ends with the next sound."""
        blocks = [self._unheard.popleft() for _ in range(min(len(self._unheard), _CATCH_UP_BLOCKS))]
        self._unbroken_s += len(blocks) * BLOCK_S
        return self._wake_word.hear(np.concatenate(blocks)) and self._unbroken_s > _SHORTEST_WAKE_S

    def _played_wake_word(self, now: float) -> bool:
        """A radio programme may say it, and some of that gets past a canceller that is still learning."""
        played = self._played.read(now - len(self._unheard) * BLOCK_S - _OWN_WAKE_S, now)
        pause = silence(RATE // 4)
        return bool(played.any()) and self._wake_word.hear(np.concatenate([pause, played, pause]))

    def _opening(self, now: float) -> Opening | None:
        began = self._opened_at
        if began is None or (now - began < _OPENING_S and now - self._voice_at <= _PAUSE_S):
            return None
        self._opened_at = None
        if self._voice_at - began < _SHORTEST_CALL_S:
            return None
        audio, played = (tape.read(began - _RUN_UP_S, now) for tape in (self._tape, self._played))
        return Opening(began, self._voice_at, audio, played if played.any() else None)

    def forget(self) -> None:
        self._opened_at = None
        self._unheard.clear()
        self._activity.reset()
        self._wake_word.reset()
        self._tape.erase()
