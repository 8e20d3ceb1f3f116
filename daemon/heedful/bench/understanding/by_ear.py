"""Speaks a request into the simulated room, and gives what the daemon took it for."""

import zlib

from heedful.audio.samples import RATE, silence
from heedful.bench.replay import Replayer, Run, Stage
from heedful.bench.scene import at_level, lay, spoken
from heedful.bench.user import User
from heedful.config.settings import Settings
from heedful.conversation.notes import Note
from heedful.service.engines import load_engines
from heedful.service.scheduler import STEADY

_STARTS_S, _PATIENCE_S, _LEVEL_DB = 1.0, 3.0, -26


class Listener:
    def __init__(self, settings: Settings) -> None:
        self._replayer = Replayer(settings, load_engines(settings, True))
        self._voice = User(settings)

    def heard(self, text: str) -> str:
        """The words follow a press of the button."""
        self._voice.speaker = zlib.crc32(text.encode())  # any of its voices, but always the same one
        audio = at_level(spoken(self._voice, text), _LEVEL_DB)
        ends_s = _STARTS_S + len(audio) / RATE
        track = silence(round((ends_s + _PATIENCE_S) * RATE))
        lay(track, audio, _STARTS_S)

        def is_over(run: Run) -> bool:
            return run.card.now() > ends_s and any(note.t > ends_s - 0.3 for note in _requests(run.notes))

        stage = Stage(ends_s + _PATIENCE_S, sounds=track, buttons=((0.2, 0.1),))
        requests = _requests(self._replayer.run(stage, STEADY, is_over).notes)
        return str(requests[-1].fields["text"]) if requests else ""


def _requests(notes: list[Note]) -> list[Note]:
    return [note for note in notes if note.type == "request"]
