"""The player as skills, commands and attachments see it. Every method is safe on any thread, and quick."""

import logging
import math
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal, get_args

from heedful.audio.mixer import Mixer, volume_gain
from heedful.audio.samples import gain
from heedful.config.media import is_web_address
from heedful.config.settings import Settings
from heedful.errors import HeedfulError
from heedful.languages import in_force, say
from heedful.media import memory
from heedful.media.choosing import Choice, Chooser, Sort, sort_meant
from heedful.media.feeder import Sources
from heedful.media.library import Library
from heedful.media.memory import Place, Repeat
from heedful.media.pipe import Pipe
from heedful.media.player import Player
from heedful.media.track import Track, one_line
from heedful.store.language import language_in_use
from heedful.thread_names import named

log = logging.getLogger(__name__)

ACTIONS = ("play", "pause", "stop", "next", "back", "seek", "volume", "shuffle", "repeat", "sleep")
VOLUME_STEP = 10
MAX_SLEEP_S = 86_400
SLEEP_FADE_S = 30.0
_MAX_REQUEST_CHARS = 2000
_TICK_S = 0.25
_SAVE_PLACE_EVERY_S = 30.0
_PLACES_KEPT = 100
_SWITCH = {"on": True, "true": True, "1": True, "off": False, "false": False, "0": False}


@dataclass(frozen=True)
class Playing:
    state: Literal["playing", "paused", "idle"]
    kind: str
    title: str
    artist: str
    album: str  # or the station or podcast
    position_s: float
    length_s: float  # 0 if it is endless or unknown
    volume: int
    shuffle: bool
    repeat: Repeat
    sleep_s: float  # until it stops; 0 with no sleep timer
    year: int = 0  # of a song, if its tags give one
    gaps: int = 0  # how often a source has been too slow for the loudspeaker since the start


@dataclass(frozen=True)
class Surroundings:
    """What the rest of the speaker asks of the music."""

    ducked: bool = False
    gain: float = 1.0  # lower in quiet hours, and 0 when the speaker is silenced
    minimum_volume: int = 0  # an alarm's


class Jukebox:
    def __init__(self, settings: Settings, folder: Path) -> None:
        self.settings, self._language = settings.media, settings.language
        # The other cancellers know only the sum of the channels.
        self._stereo = settings.media.stereo and settings.echo.canceller in ("auto", "kalman")
        self.mixer = Mixer()
        self.listeners: list[Callable[[], None]] = []  # called after a change, on the jukebox's thread
        self.library = Library(
            self.settings.folders, folder / "music-index.jsonl", self._language, settings.spoken[1:]
        )
        self.chooser = Chooser(self.settings)
        self._file = folder / "media.json"
        self._kept = self._saved = memory.load(self._file)
        self._lock = threading.RLock()
        self._around = Surroundings()
        self._unheard = False  # it was asked for in the conversation that is still going on
        self._sleeps_at: float | None = None
        self._changed, self._closed = threading.Event(), False
        sources = Sources(self.settings, lambda: self._kept.places)
        self.player = Player(self.mixer.music, sources, self._on_change, self._keep_place)
        if self.settings.pipe:
            pipe = Pipe(self.settings.pipe, self.settings.pipe_rate, self._play_pipe)
            self.player.sources = replace(sources, pipe=pipe)
        self._thread = threading.Thread(target=self._run, name="jukebox", daemon=True)
        with named("jukebox"):
            self._thread.start()

    def close(self) -> None:
        if pipe := self.player.sources.pipe:
            pipe.close()
        self.library.close()
        self.player.stop()
        self._closed = True
        self._changed.set()
        self._thread.join(2.0)

    @property
    def volume(self) -> int:
        return self._kept.volume

    @property
    def alarm_station(self) -> str:
        """Empty if alarms ring."""
        kept = self._kept
        chosen = kept.alarm_station if kept.alarm_station in self.settings.stations else ""
        return "" if kept.alarm_rings else chosen or self.settings.alarm_station

    def status(self) -> Playing:
        player, current = self.player, self.player.current()
        track, position_s = current or (Track("song", "", ""), 0.0)
        return Playing(
            "playing" if player.playing else "paused" if current else "idle",
            track.kind if current else "",
            track.title,
            track.artist,
            track.album,
            round(position_s, 1),
            round(track.length_s, 1),
            self.volume,
            player.shuffled,
            player.repeat,
            round(self._sleep_left_s() or 0.0),
            track.year,
            self.mixer.music.gaps,
        )

    def choose(self, said: str, sort: Sort = "music") -> Choice | None:
        with in_force(language_in_use() or self._language):
            last = self._kept.podcast if sort == "podcast" else self._kept.station
            choice = self.chooser.choose(said, sort, self.library.catalogue, last)
        if choice is None:
            self.library.missed()
        return choice

    def play(self, choice: Choice, shuffled: bool = False) -> None:
        self._unheard = self._around.ducked
        if not self.player.playing:
            self._sleeps_at = None  # it was meant for what was stopped
        self._set_level()
        if choice.what == "podcast":
            self._keep(podcast=choice.name)
        shuffled = choice.shuffled or (shuffled and choice.tracks[0].kind == "song")
        self.player.play(choice.tracks, shuffled, choice.at)

    def play_address(self, url: str, title: str = "", cast: bool = False) -> None:
        if not is_web_address(url) or len(url) > _MAX_REQUEST_CHARS:
            raise HeedfulError(
                f"give an http:// or https:// address of up to {_MAX_REQUEST_CHARS} characters"
            )
        self.play(Choice("music", title, [Track("address", url, one_line(title), cast=cast)]))

    def set_volume(self, volume: int) -> None:
        self._keep(volume=min(100, max(0, volume)))

    def stepped_volume(self, up: bool) -> int:
        """A step down stops short of silence."""
        now = self.volume
        return min(100, now + VOLUME_STEP) if up else max(min(now, VOLUME_STEP), now - VOLUME_STEP)

    def set_alarm_station(self, name: str) -> None:
        self._keep(alarm_station=name, alarm_rings=not name)

    def set_repeat(self, repeat: Repeat) -> None:
        self.player.repeat = repeat
        self._on_change()

    def sleep_in(self, seconds: float | None) -> None:
        self._sleeps_at = time.monotonic() + seconds if seconds else None
        self._on_change()

    def seek_by(self, seconds: float) -> bool:
        current = self.player.current()
        return current is not None and self.player.seek(current[1] + seconds)

    def surround(self, around: Surroundings) -> None:
        if around != self._around:
            self._around = around
            self._unheard &= around.ducked
            self._set_level()

    def command(self, action: str, value: Any = None) -> None:
        """For the command line, MQTT and the like, where a value may come as text."""
        text, player = "" if value is None else str(value).strip(), self.player
        match action:
            case "play" if text:
                self._play_named(text)
            case "play":
                if not player.resume():
                    self._play_named("")
            case "pause":
                player.pause()
            case "stop":
                player.stop()
                self.sleep_in(None)
            case "next" | "back":
                if not player.skip(1 if action == "next" else -1):
                    raise HeedfulError("there is no track to go to")
            case "seek":
                if not self.seek_by(_number(text, -MAX_SLEEP_S, MAX_SLEEP_S, "seek")):
                    raise HeedfulError("only a song or an episode can be wound on or back")
            case "volume":
                self.set_volume(round(_number(text.removesuffix("%"), 0, 100, "volume")))
            case "shuffle" if text.lower() in _SWITCH:
                player.shuffle(_SWITCH[text.lower()])
            case "repeat" if text.lower() in get_args(Repeat):
                self.set_repeat(next(each for each in get_args(Repeat) if each == text.lower()))
            case "sleep":
                self.sleep_in(60 * _number(text, 0, MAX_SLEEP_S // 60, "sleep"))
            case "shuffle" | "repeat":
                raise HeedfulError(
                    f"{action} takes {'on or off' if action == 'shuffle' else 'off, one or all'}"
                )
            case _:
                raise HeedfulError(f"the player's commands are {', '.join(ACTIONS)}")

    def _play_named(self, text: str) -> None:
        if "://" in text or len(text) > _MAX_REQUEST_CHARS:
            self.play_address(text)
            return
        with in_force(self._language):
            choice = self.choose(text, sort_meant(text))
        if choice is None:
            wanted = f"matches {one_line(text)!r}" if text else "is set up"
            raise HeedfulError(f"no song, station, podcast or sound {wanted}; see [media] in docs/media.md")
        self.play(choice)

    def _play_pipe(self) -> None:
        if not self._around.minimum_volume:
            with in_force(self._language):
                self.player.play([Track("pipe", "", say("media.pipe"))])

    def _keep(self, **changes: Any) -> None:
        with self._lock:
            self._kept = replace(self._kept, **changes)
        self._on_change()

    def _keep_place(self, place: Place) -> None:
        with self._lock:
            others = [p for p in self._kept.places if (p.feed, p.episode) != (place.feed, place.episode)]
            self._keep(places=(*others, place)[-_PLACES_KEPT:])

    def _on_change(self) -> None:
        self._set_level()
        self._changed.set()

    def _sleep_left_s(self) -> float | None:
        sleeps_at = self._sleeps_at
        return None if sleeps_at is None else max(0.0, sleeps_at - time.monotonic())

    def _set_level(self) -> None:
        with self._lock:
            around, feeder, left_s = self._around, self.player.feeder, self._sleep_left_s()
            level = volume_gain(max(self.volume, around.minimum_volume)) * around.gain
            level *= gain(-self.settings.ducked_db * around.ducked)
            level *= 1 if left_s is None else min(1.0, left_s / SLEEP_FADE_S) ** 2
            # Talk waits, so that none of it is missed. So does the start of what has just been asked for.
            held = self.player.holding or (
                around.ducked and (self._unheard or (feeder is not None and feeder.track.kind == "podcast"))
            )
            # One channel is cancelled better than two, so a request is heard over that.
            self.mixer.music.set_level(level, self._stereo and not around.ducked, held)

    def _run(self) -> None:
        place_kept_at = time.monotonic()
        while True:
            patience_s = _TICK_S if self._sleeps_at else _SAVE_PLACE_EVERY_S if self.player.playing else None
            changed = self._changed.wait(patience_s)
            self._changed.clear()
            closed = self._closed
            if self._sleep_left_s() == 0:
                self.player.pause()
                time.sleep(_TICK_S)  # or its last moment would play at the full level
                self.sleep_in(None)
            self._set_level()
            if (feeder := self.player.feeder) and feeder.track.kind == "station":
                if self._kept.station != feeder.track.album:
                    self._keep(station=feeder.track.album)
            elif feeder and feeder.started and time.monotonic() - place_kept_at >= _SAVE_PLACE_EVERY_S:
                place_kept_at = time.monotonic()
                if place := feeder.place:
                    self._keep_place(place)
            if (kept := self._kept) != self._saved:
                memory.save(self._file, kept)
                self._saved = kept
            if closed:
                return
            for listener in self.listeners if changed else ():
                try:
                    listener()
                except Exception:
                    log.exception("an attachment failed")


def _number(text: str, low: float, high: float, action: str) -> float:
    try:
        number = float(text)
    except ValueError:
        number = math.nan
    if not low <= number <= high:
        raise HeedfulError(f"{action} takes a number from {low} to {high}")
    return number
