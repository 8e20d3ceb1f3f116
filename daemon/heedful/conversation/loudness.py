"""Tells the user from the room by loudness, and gets stricter in a room that keeps talking.

A level here is the peak of power smoothed over about a syllable, less the usual distance from that peak to
the RMS of speech. Unlike a mean, it does not depend on which frames were loud enough to be counted.
"""

import math
from dataclasses import dataclass, replace

_SMOOTHING_S = 0.12
_PEAK_OVER_RMS_DB = 3.0
_RECENT_FADE_DB_PER_S = 4.0

_QUIET_AFTER_S = 0.7
_TALKING_AFTER_S = 0.5
_TALK_REMEMBERED_S = 6.0
_TALK_FADE = 0.25  # seconds of talk forgotten in each quiet second
_ROOM_FADE_DB_PER_S = 0.3
_ROOM_RISE_DB_PER_S = 3.0
_ROOM_MARGIN_DB = 5.0

# How far below the user's request a sound may be and still count as the user.
_QUIET_ROOM_DB = 10.0
_LOUD_ROOM_DB = 5.5
_AUDIBLE_DB = 24.0  # for one frame, so that the "s" of "stop" counts
_CARRIES_ON_DB = 3.0
_FAINTEST_DB = -60.0  # with no request to go by: a microphone's own hiss, in which words are only invented


@dataclass(frozen=True)
class Loudness:
    now_db: float = -100.0
    recent_db: float = -100.0
    user_db: float | None = None  # of the request that this conversation answers
    room_db: float = -100.0  # of talk that was not meant for us
    talk_s: float = 0.0  # how much of it there has been lately
    hush_s: float = 0.0  # without speech, since the start; it stops counting once that shows a quiet room

    @property
    def room_talks(self) -> bool:
        return self.talk_s >= _TALKING_AFTER_S

    @property
    def room_quiet(self) -> bool:
        return not self.room_talks and self.hush_s >= _QUIET_AFTER_S

    @property
    def room_known(self) -> bool:
        """It has talked long enough to show how loud it gets."""
        return self.talk_s >= _TALK_REMEMBERED_S / 2

    @property
    def room_is_close(self) -> bool:
        """To the last loud thing."""
        return self.room_db >= self.recent_db - _LOUD_ROOM_DB

    @property
    def close_db(self) -> float:
        """What is quieter is not the user."""
        over_room = self.room_db + _ROOM_MARGIN_DB if self.room_talks else -math.inf
        if self.user_db is None:
            return max(over_room - _ROOM_MARGIN_DB / 2, _FAINTEST_DB)
        if not (self.room_quiet or self.room_known):
            return self.user_db - _LOUD_ROOM_DB
        return max(self.user_db - _QUIET_ROOM_DB, min(over_room, self.user_db - _LOUD_ROOM_DB))

    def admits(self, frame_db: float, speaking: bool) -> bool:
        """Whether this frame could be the user's. `speaking`: they are taken to be speaking already."""
        if self.room_talks and self.user_db is None:
            # Whoever wants a ring to stop may be one of those who were talking.
            return self.now_db >= self.room_db - _QUIET_ROOM_DB
        if self.room_talks:
            return self.now_db >= self.close_db - _CARRIES_ON_DB * speaking
        return self.user_db is None or frame_db >= self.user_db - _AUDIBLE_DB

    def after(self, frame_db: float, elapsed: float, speech: bool, room_speech: bool) -> "Loudness":
        share = min(1.0, elapsed / _SMOOTHING_S)
        power = (1 - share) * 10 ** (self.now_db / 10) + share * 10 ** ((frame_db - _PEAK_OVER_RMS_DB) / 10)
        now_db = 10 * math.log10(power + 1e-12)
        room_db = self.room_db - _ROOM_FADE_DB_PER_S * elapsed if self.talk_s else -100.0
        if room_speech:
            # Once the room is known it rises slowly, so that a wake word hardly moves it.
            ceiling = room_db + _ROOM_RISE_DB_PER_S * elapsed if self.room_known else math.inf
            room_db = max(room_db, min(now_db, ceiling))
        talk_s = self.talk_s + (elapsed if room_speech else -_TALK_FADE * elapsed)
        return Loudness(
            now_db,
            max(now_db, self.recent_db - _RECENT_FADE_DB_PER_S * elapsed),
            self.user_db,
            room_db,
            min(max(talk_s, 0.0), _TALK_REMEMBERED_S),
            self.hush_s if self.hush_s >= _QUIET_AFTER_S else 0.0 if speech else self.hush_s + elapsed,
        )

    def with_talk(self, level_db: float, seconds: float) -> "Loudness":
        """Speech that was followed as the user's has turned out to be the room's."""
        talk_s = min(self.talk_s + seconds, _TALK_REMEMBERED_S)
        return replace(self, room_db=max(self.room_db, level_db), talk_s=talk_s)

    def called(self) -> "Loudness":
        """The last loud thing was the wake word: the user, although it had been counted as the room.
        Earlier talk that was just as loud was probably the user too."""
        background = self.room_known and self.room_db < self.recent_db - _ROOM_MARGIN_DB / 2
        return replace(self, user_db=self.recent_db, talk_s=self.talk_s if background else 0.0)
