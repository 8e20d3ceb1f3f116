"""The demo's scene. Its user takes cues from the reply, so the story holds on a machine of any speed."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import heedful
from heedful.audio.samples import RATE, silence
from heedful.bench.replay import Run, Stage
from heedful.bench.scene import at_level, lay, spoken
from heedful.conversation.heard import written
from heedful.languages import DEFAULT
from heedful.languages.demo import Story, story_in
from heedful.speaking.speech import Voice

_LONGEST_S = 90
_LEVEL_DB = -26


def order_desk() -> Path:
    package = Path(heedful.__file__).parent
    shipped = package / "data" / "order_desk"
    return shipped if shipped.exists() else package.parents[1] / "examples" / "order_desk"


def _reply_reaches(words: str) -> Callable[[Run], bool]:
    def reached(run: Run) -> bool:
        reply = run.speaker.state.reply
        return reply is not None and words in written([w for w in reply.words if w.start <= reply.position])

    return reached


def _answered(run: Run) -> bool:
    """Nothing has been said yet, or the last request's reply is over."""
    marks = [
        note.type for note in run.notes if note.type in ("speech_started", "reply_started", "reply_finished")
    ]
    return run.speaker.state.reply is None and marks[-1:] in ([], ["reply_finished"])


@dataclass(frozen=True)
class Line:
    cue: Callable[[Run], bool]
    delay_s: float
    text: str


def _script(story: Story) -> tuple[Line, ...]:
    return tuple(
        Line(_reply_reaches(line.over) if line.over else _answered, line.delay_s, line.text)
        for line in story.line
    )


_USUAL = story_in(DEFAULT)
SCRIPT = _script(_USUAL)


class Actor:
    """Speaks each line of the script into the room when its cue comes."""

    def __init__(self, voice: Voice, on_line: Callable[[float, str], None], story: Story = _USUAL) -> None:
        self.stage = Stage(
            _LONGEST_S,
            sounds=silence(_LONGEST_S * RATE),
            reply=story.opening,
            user_level_db=_LEVEL_DB if story.opening else None,
            seed=1,
        )
        self._lines = [(line, at_level(spoken(voice, line.text), _LEVEL_DB)) for line in _script(story)]
        self._on_line = on_line
        self._speaks_at: float | None = None
        self._quiet_from = 0.0
        self._over_at: float | None = None

    def watch(self, run: Run) -> bool:
        """Whether the story is over."""
        now = run.card.now()
        if now < self._quiet_from:
            return False
        if not self._lines:
            if self._over_at is None and _answered(run):
                self._over_at = now + 0.5
            return self._over_at is not None and now >= self._over_at
        line, audio = self._lines[0]
        if self._speaks_at is None and line.cue(run):
            self._speaks_at = now + line.delay_s
        if self._speaks_at is not None and now >= self._speaks_at:
            lay(self.stage.sounds, audio, now)
            self._on_line(now, line.text)
            self._speaks_at, self._quiet_from = None, now + len(audio) / RATE
            self._lines.pop(0)
        return False
