"""Plays one track: keeps the mixer's queue filled from it, and reconnects when a server drops it."""

import hashlib
import logging
import threading
import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, replace

import numpy as np
import soxr

from heedful.audio.music import MusicQueue
from heedful.audio.samples import Samples
from heedful.config.media import MediaSettings
from heedful.media.memory import Place
from heedful.media.noise import make_noise
from heedful.media.pipe import Pipe
from heedful.media.track import CutShort, Sound, Track, Unplayable, Unreachable, one_line

log = logging.getLogger(__name__)

RETRY_S = (0.2, 1.0, 2.0, 4.0, 8.0, 15.0, 30.0)
_STEADY_S = 5.0  # of sound, after which a connection counts as good
_AHEAD_S = 4.0
_PIPE_AHEAD_S = 0.4
_CUSHION_S = {"song": 0.1, "noise": 0.1, "pipe": 0.2}
_WEB_CUSHION_S = 1.0
_HANDOVER_S = 0.7  # the next track has this long to open, so that an album plays without gaps
_AUDIBLE = 0.003
_RECAP_S = 3.0


@dataclass(frozen=True)
class Sources:
    settings: MediaSettings
    places: Callable[[], tuple[Place, ...]]
    pipe: Pipe | None = None


class Feeder:
    """`run` has a thread to itself. A dead disk or server may hold that up, so nobody ever waits for it:
    once cancelled, it adds nothing more to the queue."""

    def __init__(
        self,
        track: Track,
        start_s: float | None,
        queue: MusicQueue,
        sources: Sources,
        on_change: Callable[[], None],
    ) -> None:
        """With no `start_s`, an episode starts where it was left."""
        self.track = track
        self.audible_s = 0.0  # how far into it the latest sound was that is more than silence
        self.fed_whole = False
        self._queue, self._sources, self._on_change = queue, sources, on_change
        self._from_place = start_s is None
        self._start_s = self._fed_s = start_s or 0.0
        self._episode: Place | None = None
        self._lock = threading.Lock()
        self._cancelled = False
        self._woken = threading.Event()

    @property
    def position_s(self) -> float:
        return max(self._start_s, self._fed_s - self._queue.queued_s)

    @property
    def started(self) -> bool:
        return self._fed_s > self._start_s

    @property
    def place(self) -> Place | None:
        return replace(self._episode, position_s=self.position_s) if self._episode else None

    def cancel(self) -> None:
        with self._lock:
            self._cancelled = True
        self.wake()

    def wake(self) -> None:
        """Look at the queue now: for a card that plays faster than the clock."""
        self._woken.set()

    def run(self, last: Callable[[], bool]) -> None:
        """Returns when the track is all but over, or quite over if it is the `last`. Raises `Unplayable`."""
        address, failures = self._locate(), 0
        while self._wanted():
            fed_before = self._fed_s
            try:
                self._feed(self._open(address))
                if self.track.kind != "station" or self.track.length_s or not self._wanted():
                    break
                raise Unreachable("the stream ended")
            except Unplayable as error:
                if isinstance(error, CutShort) and self.track.is_relayed and self.started:
                    break  # its length was made up, for players that need one
                failures = 0 if self._fed_s - fed_before > _STEADY_S else failures + 1
                mendable = isinstance(error, Unreachable) or self.track.kind == "station"
                if not (mendable and self.started) or failures >= len(RETRY_S):
                    raise
                log.info("reconnecting to %s: %s", self.track.album, error)
                again_at = time.monotonic() + RETRY_S[failures]
                while self._wanted() and time.monotonic() < again_at:
                    self._rest(again_at - time.monotonic())
        with self._lock:
            if self._wanted():
                self._queue.end()
                self.fed_whole = True
        while self._wanted() and self._queue.queued_s > (0 if last() else _HANDOVER_S):
            self._rest(0.1)

    def _wanted(self) -> bool:
        return not self._cancelled

    def _rest(self, seconds: float) -> None:
        self._woken.wait(seconds)
        self._woken.clear()

    def _learn(self, track: Track) -> None:
        if track != self.track:
            self.track = track
            self._on_change()

    def _locate(self) -> str:
        settings, track = self._sources.settings, self.track
        if track.kind == "station" and not track.address:
            from heedful.media.radio_browser import find_station

            self._learn(find_station(track.album, settings))
        if track.kind != "podcast":
            return self.track.address
        if isinstance(episode := track.episode, int):
            from heedful.media.podcasts import episodes

            if episode >= len(listed := episodes(track.address, settings.ca_file)):
                raise Unplayable("the feed has no older episode")
            episode = listed[episode]
            self._learn(replace(track, title=episode.title, episode=episode))
        here = Place(_digest(track.address), _digest(episode.id), 0.0)
        for place in self._sources.places() if self._from_place else ():
            if replace(place, position_s=0.0) == here:
                self._start_s = self._fed_s = max(0.0, place.position_s - _RECAP_S)
        self._episode = here
        return episode.address

    def _open(self, address: str) -> Sound:
        if self.track.kind == "noise":
            return make_noise(address)
        if self.track.kind == "pipe" and self._sources.pipe:
            return self._sources.pipe.sound(self._wanted)
        from heedful.media import decoding  # with its HTTP and TLS, which a silent speaker is spared

        listener = decoding.Listener(
            self._wanted,
            lambda title: self._learn(replace(self.track, title=one_line(title))),
            lambda seconds: self._learn(replace(self.track, length_s=seconds)),
        )
        if self.track.kind == "song":
            return decoding.decode_file(address, self._fed_s, listener)
        start_s = self._fed_s if self.track.seekable else 0.0
        return decoding.decode(address, start_s, self._sources.settings.ca_file, listener)

    def _feed(self, sound: Sound) -> None:
        resampler, rates = None, (0, 0)
        with closing(sound):
            for frames, rate in sound:
                if rates != (rates := (rate, self._queue.rate)):
                    resampler = soxr.ResampleStream(*rates, 2) if rates[0] != rates[1] else None
                self._add(resampler.resample_chunk(frames) if resampler else frames, rates[1])
                if not self._wanted():
                    return
        if resampler:
            self._add(resampler.resample_chunk(np.zeros((0, 2), np.float32), last=True), rates[1])

    def _add(self, frames: Samples, rate: int) -> None:
        cushion_s = _CUSHION_S.get(self.track.kind, _WEB_CUSHION_S)
        ahead_s = _PIPE_AHEAD_S if self.track.kind == "pipe" else _AHEAD_S
        if not self.started and self._start_s:  # it starts in the middle of a wave
            frames = frames * np.minimum(np.arange(len(frames), dtype=np.float32) * 100 / rate, 1)[:, None]
        audible = len(frames) and np.abs(frames).max() > _AUDIBLE
        while len(frames):
            with self._lock:
                if not self._wanted():
                    return
                taken = self._queue.add(frames, cushion_s) if self._queue.queued_s < ahead_s else 0
                self._fed_s += taken / rate
            if len(frames := frames[taken:]):
                self._rest(ahead_s / 8)
        if audible:
            self.audible_s = self._fed_s


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16]
