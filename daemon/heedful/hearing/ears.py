"""The capture worker's job: one captured block in, the core's measurements out."""

from dataclasses import dataclass

from heedful.audio.card import Captured, Reference
from heedful.audio.echo.front_end import FrontEnd
from heedful.audio.samples import level_db
from heedful.hearing.tape import Tape
from heedful.hearing.voice_activity import VoiceActivity
from heedful.hearing.wake_word import WakeWord


@dataclass(frozen=True)
class Noticed:
    speech: float
    near: float
    level_db: float
    woke: bool


class Ears:
    def __init__(self, front_end: FrontEnd, activity: VoiceActivity, wake_word: WakeWord, tape: Tape) -> None:
        self._front_end = front_end
        self._activity = activity
        self._wake_word = wake_word
        self._tape = tape
        self.forget()

    def hear(self, captured: Captured, reference: Reference) -> Noticed:
        cleaned = self._front_end.process(captured, reference)
        self._tape.write(cleaned.linear, captured.end)
        return Noticed(
            self._activity.hear(cleaned.gated),
            cleaned.near_voice or 0.0,
            level_db(cleaned.gated),
            self._wake_word.hear(cleaned.linear),
        )

    def forget(self) -> None:
        self._activity.reset()
        self._wake_word.reset()
        self._tape.erase()
