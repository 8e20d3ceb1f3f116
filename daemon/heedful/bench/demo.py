"""The demo's scene. Its user takes cues from the reply, so the story holds on a machine of any speed."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import heedful
from heedful.audio.samples import RATE, silence
from heedful.bench.replay import Run, Stage
from heedful.bench.scene import at_level, lay, spoken
from heedful.speaking.speech import Voice

_LONGEST_S = 60
_LEVEL_DB = -26


def order_desk() -> Path:
    package = Path(heedful.__file__).parent
    shipped = package / "data" / "order_desk"
    return shipped if shipped.exists() else package.parents[1] / "examples" / "order_desk"


def _reply_reaches(word: str) -> Callable[[Run], bool]:
    def reached(run: Run) -> bool:
        reply = run.speaker.state.reply
        return reply is not None and any(w.text == word and w.start <= reply.position for w in reply.words)

    return reached


def _replies_finished(count: int) -> Callable[[Run], bool]:
    return lambda run: sum(note.type == "reply_finished" for note in run.notes) >= count


@dataclass(frozen=True)
class Line:
    cue: Callable[[Run], bool]
    delay_s: float
    text: str


SCRIPT = (
    Line(lambda run: True, 0.5, "Hey Jarvis, where is my order?"),
    Line(_reply_reaches("arrive"), 0.2, "Okay, okay, yes."),
    Line(_reply_reaches("track"), 0.1, "Wait, can I change the address?"),
    Line(_replies_finished(1), 0.7, "How much is it?"),
)


class Actor:
    """Speaks each line of the script into the room when its cue comes."""

    def __init__(self, voice: Voice, on_line: Callable[[float, str], None]) -> None:
        self.stage = Stage(_LONGEST_S, sounds=silence(_LONGEST_S * RATE), seed=1)
        self._lines = [(line, at_level(spoken(voice, line.text), _LEVEL_DB)) for line in SCRIPT]
        self._on_line = on_line
        self._speaks_at: float | None = None
        self._over_at: float | None = None

    def watch(self, run: Run) -> bool:
        """Whether the story is over."""
        now = run.card.now()
        if not self._lines:
            if self._over_at is None and _replies_finished(2)(run):
                self._over_at = now + 0.5
            return self._over_at is not None and now >= self._over_at
        line, audio = self._lines[0]
        if self._speaks_at is None and line.cue(run):
            self._speaks_at = now + line.delay_s
        if self._speaks_at is not None and now >= self._speaks_at:
            lay(self.stage.sounds, audio, now)
            self._on_line(now, line.text)
            self._speaks_at = None
            self._lines.pop(0)
        return False
