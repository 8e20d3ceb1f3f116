"""The queue of tracks and its controls. Every method is safe on any thread and returns at once."""

import logging
import random
import threading
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

from heedful.audio.music import MusicQueue
from heedful.media.feeder import Feeder, Sources
from heedful.media.memory import Place, Repeat
from heedful.media.track import Track, Unplayable
from heedful.thread_names import named

log = logging.getLogger(__name__)

HOLD_S = 600.0
_MAX_SKIPPED = 5  # in a row; by then the disk or the network has gone
_BACK_RESTARTS_AFTER_S = 10.0  # long enough to ask in


@dataclass(frozen=True)
class Trouble:
    what: Literal["skipped", "failed", "lost", "gave_up"]
    track: Track


class Player:
    """A pause lets go of the file or connection and keeps only the place, so it can last for days.
    What another player has sent stays open for `HOLD_S`, since it may have no place to come back to."""

    def __init__(
        self,
        queue: MusicQueue,
        sources: Sources,
        on_change: Callable[[], None],
        keep_place: Callable[[Place], None],
    ) -> None:
        self.queue, self.sources = queue, sources
        self.repeat: Repeat = "off"
        self.shuffled = False
        self.troubles: deque[Trouble] = deque(maxlen=2)
        self.feeder: Feeder | None = None  # None unless it is playing
        self._on_change, self._keep_place = on_change, keep_place
        self._lock = threading.RLock()
        self._listed: Sequence[Track] = ()
        self._order: list[int] = []
        self._at = 0
        self._queued_from = 0  # the listed tracks from here on were added one request at a time
        self._paused: tuple[Track, float | None] | None = None
        self._held: tuple[Feeder, threading.Timer] | None = None
        self._skipped = 0

    @property
    def holding(self) -> bool:
        """It is paused with its sound still queued, which the mixer must keep."""
        return self._held is not None

    @property
    def playing(self) -> bool:
        return self.feeder is not None

    def current(self) -> tuple[Track, float] | None:
        """What is playing or paused, and how far in."""
        with self._lock:
            if self.feeder:
                return self.feeder.track, self.feeder.position_s
            return (self._paused[0], self._paused[1] or 0.0) if self._paused else None

    def play(self, tracks: Sequence[Track], shuffled: bool = False, at: int = 0) -> None:
        with self._lock:
            self._listed, self._order, self._at = tracks, list(range(len(tracks))), at
            self.shuffled, self.repeat, self._skipped = shuffled, "off", 0
            self._queued_from = len(tracks)
            if shuffled:
                random.shuffle(self._order)
            self._start(self._listed[self._order[at]], None)

    def enqueue(self, tracks: Sequence[Track]) -> None:
        """They follow the current track, and any that were queued before them."""
        with self._lock:
            at, count = self._at + 1, len(self._listed)
            while at < len(self._order) and self._order[at] >= self._queued_from:
                at += 1
            self._listed = [*self._listed, *tracks]
            self._order[at:at] = range(count, len(self._listed))

    def pause(self) -> None:
        with self._lock:
            if feeder := self.feeder:
                position_s = feeder.position_s if feeder.started and feeder.track.seekable else None
                self._paused = feeder.track, position_s
                if feeder.track.cast:
                    self._hold(feeder)
                else:
                    self._halt()
                self._on_change()

    def resume(self) -> bool:
        with self._lock:
            if self._held:
                self.feeder, self._paused = self._release(), None
                self._on_change()
            elif self._paused and not self.feeder:
                self._skipped = 0
                self._start(*self._paused)
            return self.playing

    def stop(self) -> None:
        with self._lock:
            self._halt()
            self._paused = None
            self._on_change()

    def skip(self, by: int, restarts: bool = True) -> bool:
        """To the next track, or back to the start of this one or the one before. False if there is none."""
        with self._lock:
            if not (current := self.current()):
                return False
            track, position_s = current
            if (
                by < 0
                and track.seekable
                and (not self._at or (restarts and position_s > _BACK_RESTARTS_AFTER_S))
            ):
                return self.seek(0.0)
            wraps = self.repeat == "all" or (track.kind in ("station", "noise") and len(self._order) > 1)
            if not (wraps or 0 <= self._at + by < len(self._order)):
                return False
            self._at = (self._at + by) % len(self._order)
            self._start(self._listed[self._order[self._at]], None)
            return True

    def start_over(self) -> None:
        """From the first track."""
        with self._lock:
            self.skip(-self._at, restarts=False)

    def seek(self, position_s: float) -> bool:
        with self._lock:
            if not (current := self.current()) or not (track := current[0]).seekable:
                return False
            self._start(
                track, max(0.0, min(position_s, track.length_s - 1 if track.length_s else position_s))
            )
            return True

    def shuffle(self, on: bool) -> None:
        with self._lock:
            self.shuffled = on
            if self._order:
                now = self._order[self._at]
                self._order.sort(key=(lambda n: -1 if n == now else random.random()) if on else None)
                self._at = self._order.index(now)
            self._on_change()

    def _hold(self, feeder: Feeder) -> None:
        expiry = threading.Timer(HOLD_S, self._drop_held, [feeder])
        expiry.daemon = True
        self._held, self.feeder = (feeder, expiry), None
        expiry.start()

    def _release(self) -> Feeder | None:
        held, self._held = self._held, None
        if held:
            held[1].cancel()
        return held[0] if held else None

    def _drop_held(self, feeder: Feeder) -> None:
        with self._lock:
            if self._held and self._held[0] is feeder:
                self._halt()
                if feeder.track.is_relayed:
                    self._paused = None
                self._on_change()

    def _halt(self) -> None:
        if feeder := self.feeder or self._release():
            feeder.cancel()
            if feeder.started and (place := feeder.place):
                self._keep_place(place)
        self.feeder = None
        self.queue.clear()

    def _start(self, track: Track, start_s: float | None, follows: bool = False) -> None:
        if not follows:
            self._halt()
        self._paused = None
        self.feeder = Feeder(track, start_s, self.queue, self.sources, self._on_change)
        with named("music"):
            threading.Thread(target=self._run, args=[self.feeder], name="music", daemon=True).start()
        self._on_change()

    def following(self) -> int | None:
        """Where the next track is in the queue. Other stations and episodes are there only for "next"."""
        if not (feeder := self.feeder) or feeder.track.kind not in ("song", "address"):
            return None
        if self.repeat == "one" and feeder.track.seekable and feeder.fed_whole:
            return self._at
        if self._at + 1 < len(self._order):
            return self._at + 1
        return 0 if self.repeat == "all" else None

    def _run(self, feeder: Feeder) -> None:
        failed = True
        try:
            feeder.run(last=lambda: self.following() is None)
            failed = not feeder.started and feeder.track.kind != "pipe" and not feeder.position_s
        except Unplayable as error:
            track = feeder.track
            log.warning("cannot play %r: %s", track.address if track.kind == "song" else track.album, error)
        except Exception:
            log.exception("playing failed")
        with self._lock:
            if feeder is self.feeder:
                (self._after_failure if failed else self._after_end)(feeder)
            self._drop_held(feeder)

    def _after_end(self, feeder: Feeder) -> None:
        self._skipped = 0
        if place := feeder.place:
            self._keep_place(Place(place.feed, place.episode, 0.0))
        if not self._move_on():
            self.feeder = None
            self._on_change()

    def _after_failure(self, feeder: Feeder) -> None:
        self._skipped += 1
        if self._skipped < min(_MAX_SKIPPED, len(self._order)) and self._move_on():
            if self._skipped == 1:
                self.troubles.append(Trouble("skipped", feeder.track))
            return
        self.troubles.clear()
        several = self._skipped > 1
        self.troubles.append(
            Trouble("gave_up" if several else "lost" if feeder.started else "failed", feeder.track)
        )
        self.pause()

    def _move_on(self) -> bool:
        if (following := self.following()) is None:
            return False
        self._at = following
        self._start(self._listed[self._order[following]], None, follows=True)
        return True
