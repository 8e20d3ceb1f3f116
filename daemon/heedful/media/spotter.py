"""Commands over music with no wake word. Only a short phrase with silence on both sides is even recognised,
so talk in the room costs little and does nothing."""

from collections.abc import Sequence
from dataclasses import dataclass

from heedful.conversation.events import Frame
from heedful.languages import current, words_of

COMMANDS = ("stop", "next", "louder", "quieter")

_SPEECH = 0.5
_QUIET_BEFORE_S = 0.8
_QUIET_AFTER_S = 0.5  # "stop ... tickling me" is no command
_SHORTEST_S, _LONGEST_S = 0.09, 1.5
_RUN_UP_S, _RUN_OUT_S = 0.3, 0.2


def command_in(text: str) -> str | None:
    words: Sequence[str] = words_of(text)
    return next((name for name in COMMANDS if current().requests.has_cue(f"bare_{name}", words)), None)


@dataclass(frozen=True)
class Phrase:
    start: float
    end: float


class Spotter:
    def __init__(self) -> None:
        self._began: float | None = None  # None unless it may yet be a command
        self._voiced_at = 0.0

    def hear(self, frame: Frame, listening: bool) -> Phrase | None:
        """While it is not `listening`, speech belongs to the conversation."""
        if not listening:
            self._began = None
        if frame.speech >= _SPEECH:
            if listening and frame.t - self._voiced_at >= _QUIET_BEFORE_S:
                self._began = frame.t
            self._voiced_at = frame.t
        elif self._began is not None and frame.t - self._voiced_at >= _QUIET_AFTER_S:
            began, self._began = self._began, None
            if _SHORTEST_S <= self._voiced_at - began <= _LONGEST_S:
                return Phrase(began - _RUN_UP_S, self._voiced_at + _RUN_OUT_S)
        return None
