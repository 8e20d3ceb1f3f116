"""A jukebox whose mixer is rendered by hand, faster than the clock, and sound files to give it."""

import time

import av
import numpy as np

from heedful.config.media import MediaSettings
from heedful.config.settings import Settings
from heedful.media.jukebox import Jukebox

RATE = 48_000
CODECS = {
    "mp3": "libmp3lame",
    "m4a": "aac",
    "aac": "aac",
    "flac": "flac",
    "opus": "libopus",
    "wav": "pcm_s16le",
}


def write_song(path, hertz=440, seconds=1.0, options=None, **tags):
    """A tone. `hertz` may be a list, of which each lasts `seconds`."""
    path.parent.mkdir(parents=True, exist_ok=True)
    kind = path.suffix[1:].lower()
    rate = 48_000 if kind == "opus" else 44_100
    tone = 0.5 * np.sin(2 * np.pi * np.cumsum(np.repeat(hertz, round(seconds * rate))) / rate)
    with av.open(str(path), "w", options=options) as file:
        file.metadata.update(tags)
        stream = file.add_stream(CODECS.get(kind, "aac"), rate, layout="stereo")
        frame = av.AudioFrame.from_ndarray(np.repeat(tone, 2)[None].astype(np.float32), "flt", "stereo")
        frame.sample_rate, frame.pts = rate, 0
        file.mux([*stream.encode(frame), *stream.encode(None)])
    return path


def pitch(audio):
    return round(np.abs(np.fft.rfft(audio * np.hanning(len(audio)))).argmax() * RATE / len(audio), -1)


def until(condition, timeout_s=20):
    deadline = time.monotonic() + timeout_s
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.002)


class Deck:
    def __init__(self, folder, **media):
        self.settings = Settings(media=MediaSettings(**media))
        self.jukebox = Jukebox(self.settings, folder)
        self.player, self.mixer = self.jukebox.player, self.jukebox.mixer
        self.mixer.attach(RATE)
        assert self.jukebox.library.scanned.wait(20)

    def hear(self, seconds):
        """Gives the decoder the time that it would have against a real card."""
        blocks = []
        for _ in range(round(seconds * 10)):
            until(self._is_ready)
            blocks.append(self.mixer.render(RATE // 10, 0.0))
        return np.concatenate(blocks)

    def pitch(self):
        return pitch(self.hear(0.4)[RATE // 5 :])

    def run_out(self):
        until(lambda: self.mixer.render(RATE // 10, 0.0) is None or self._wake() is None)

    def _wake(self):
        if feeder := self.player.feeder:
            feeder.wake()
        return feeder

    def _is_ready(self):
        feeder, queued_s = self._wake(), self.mixer.music.queued_s
        return (
            feeder is None
            or queued_s > 1.1
            or (feeder.fed_whole and queued_s > 0 and self._is_last(queued_s))
        )

    def _is_last(self, queued_s):
        return queued_s > 0.7 or self.player.following() is None
