"""A named pipe of 16-bit stereo, through which Snapcast, AirPlay or Spotify clients play."""

import logging
import os
import queue
import select
import stat
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import numpy as np

from heedful.audio.samples import Samples
from heedful.media.track import Sound
from heedful.thread_names import named

log = logging.getLogger(__name__)

OVER_AFTER_S = 3.0  # of silence
_FRAME_BYTES = 4
_READ_BYTES = 16_384
_WAIT_S = 0.25
_TAP_S = 0.05  # for the player to start listening


class Pipe:
    """Calls `on_sound` when sound begins after a silence. What nobody plays is thrown away as fast as it
    would have played, so that the sender neither stalls nor races through its playlist."""

    def __init__(self, path: Path, rate: int, on_sound: Callable[[], None]) -> None:
        self._rate, self._on_sound = rate, on_sound
        self._tap: queue.Queue[Samples] | None = None
        self._closing = threading.Event()
        self._sound_at = -OVER_AFTER_S
        try:
            with suppress(FileExistsError):
                os.mkfifo(path, 0o660)
            if not stat.S_ISFIFO(path.stat().st_mode):
                raise OSError(0, "something else has that name")
            self._file = os.open(path, os.O_RDWR | os.O_NONBLOCK)  # as a writer too, so that it never ends
        except OSError as error:
            log.error("media.pipe: cannot make the pipe %s (%s)", path, error.strerror)
            return
        with named("pipe"):
            threading.Thread(target=self._read, name="pipe", daemon=True).start()

    def close(self) -> None:
        self._closing.set()

    def sound(self, wanted: Callable[[], bool]) -> Sound:
        """Until the sender falls silent."""
        tap = self._tap = queue.Queue(1)
        try:
            while wanted() and time.monotonic() - self._sound_at < OVER_AFTER_S:
                with suppress(queue.Empty):
                    yield tap.get(timeout=_WAIT_S), self._rate
        finally:
            if self._tap is tap:
                self._tap = None

    def _read(self) -> None:
        data = b""
        while not self._closing.is_set():
            if not select.select([self._file], [], [], _WAIT_S)[0]:
                data = b""  # half a frame from a sender that died would turn the next one's into noise
                continue
            with suppress(BlockingIOError):
                data += os.read(self._file, _READ_BYTES)
            whole = len(data) - len(data) % _FRAME_BYTES
            frames, data = np.frombuffer(data[:whole], "<i2").reshape(-1, 2), data[whole:]
            if frames.any():
                before, self._sound_at = self._sound_at, time.monotonic()
                if self._sound_at - before >= OVER_AFTER_S:
                    self._on_sound()
                    self._closing.wait(_TAP_S)
            if tap := self._tap:
                with suppress(queue.Full):
                    tap.put((frames / 32768).astype(np.float32), timeout=_WAIT_S)
            else:
                self._closing.wait(0.98 * len(frames) / self._rate)
        os.close(self._file)
