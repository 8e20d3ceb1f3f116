"""The whole daemon in the simulated room, with its own player playing a file."""

import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import numpy as np
import soundfile

from heedful.audio.mixer import volume_gain
from heedful.audio.room import RoomCard
from heedful.audio.samples import RATE, Samples
from heedful.bench.replay import Run, Stage
from heedful.config.settings import Settings
from heedful.conversation.events import Silence
from heedful.conversation.notes import Note
from heedful.media.jukebox import Jukebox
from heedful.media.track import Track
from heedful.service.engines import Engines
from heedful.service.scheduler import STEADY

_CALIBRATION_S = 30
_DECODER_PATIENCE_S = 10.0


class Session:
    def __init__(self, run: Run, jukebox: Jukebox) -> None:
        self.run, self.jukebox = run, jukebox
        self._volume = jukebox.volume

    def until(self, t: float) -> list[Note]:
        """Runs the room to that time, and gives what was noted meanwhile."""
        known = len(self.run.notes)
        while self.run.card.now() < t:
            self._await_decoder()
            self.run.advance()
        return self.run.notes[known:]

    def play_on(self) -> None:
        """Ends any conversation, and takes back any command."""
        if self.run.speaker.state.phase != "idle":
            self.run.speaker.handle(Silence("shutdown"))
        self.jukebox.set_volume(self._volume)
        self.jukebox.player.resume()

    def start(self, song: Path) -> None:
        self.jukebox.player.play([Track("song", str(song), song.stem)])
        self.jukebox.set_repeat("all")

    def _await_decoder(self) -> None:
        """It has a thread of its own, and the room runs faster than the clock."""
        deadline = time.monotonic() + _DECODER_PATIENCE_S
        while (feeder := self.jukebox.player.feeder) and time.monotonic() < deadline:
            queued_s = self.jukebox.mixer.music.queued_s
            if queued_s < 2 and not (feeder.fed_whole and queued_s > 0.6):
                feeder.wake()
            if queued_s > 0.3 or (feeder.fed_whole and self.jukebox.player.following() is None):
                return
            time.sleep(0.001)


@contextmanager
def session(
    settings: Settings, engines: Engines, stage: Stage, music: Samples, side: Samples | None = None
) -> Iterator[Session]:
    """`music` plays over and over, and reaches the microphone at the stage's `echo_db`.

    `side` is added to the left channel and taken from the right.
    """
    with (
        tempfile.TemporaryDirectory(prefix="heedful-bench-") as name,
        closing(Jukebox(settings, Path(name))) as jukebox,
    ):
        channels = music if side is None else np.stack([music + side, music - side], axis=1)
        soundfile.write(song := Path(name) / "music.wav", channels, RATE, "FLOAT")
        played = music[: _CALIBRATION_S * RATE] * volume_gain(jukebox.volume)
        card = RoomCard(
            stage.acoustics, stage.sounds, played, stage.seed, settings.audio.buffer_ms, record=False
        )
        under_way = Session(Run(settings, engines, stage, card, STEADY, Path(name), jukebox), jukebox)
        under_way.start(song)
        try:
            yield under_way
        finally:
            under_way.run.finish()
