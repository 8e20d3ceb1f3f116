"""A sound card in a simulated room, on simulated time: what it plays comes back as echo."""

import math
from dataclasses import dataclass, replace

import numpy as np

from heedful.audio._native import REACH, read_between
from heedful.audio.acoustics import BlockConvolver, convolve, distort, synthetic_room
from heedful.audio.card import Captured, CardError, Pace, Playback, Reference, StereoPlayback
from heedful.audio.echo.speex import Speex
from heedful.audio.samples import BLOCK, RATE, Samples, active_level_db, gain, silence

_MAX_SLIP = RATE // 125  # timestamps keep a drifting software reference within 8 ms of the truth
_CHIP_LEARNS = 8 * RATE
_RAMP = np.arange(BLOCK, dtype=np.float32) / BLOCK


@dataclass(frozen=True, eq=False)
class Acoustics:
    echo_db: float = -26  # the calibration speech at the microphone, RMS dBFS over its active part
    rir: Samples | None = None  # loudspeaker to microphone; None is a synthetic room
    delay_ms: float = 20
    drive: float = 1.5
    reference: Reference = "loopback"  # with "none", a board's chip cancels the echo first
    drift_ppm: float = 0  # how much faster capture runs than playback; a loopback shares one clock
    noise_db: float = -62
    right_rir: Samples | None = None  # of a second loudspeaker; each then makes half the echo


class _Chip:
    """Stands in for a board's own canceller: a linear filter, which leaves the loudspeaker's distortion.

    A board keeps what it has learnt for as long as it has power, so this one has heard the room before.
    """

    def __init__(self, acoustics: Acoustics, path: Samples, speech: Samples) -> None:
        self._filter = Speex()
        played = np.concatenate([np.resize(speech, _CHIP_LEARNS), silence(32 * BLOCK)])
        heard = convolve(distort(played, acoustics.drive), path)
        for start in range(0, len(played), BLOCK):
            self.cancel(heard[start : start + BLOCK], played[start : start + BLOCK])

    def cancel(self, microphone: Samples, played: Samples) -> Samples:
        return self._filter.cancel(microphone, played, one_clock=True, realign=False).residue


class RoomCard:
    """`sounds` is everything else at the microphone; `calibration` is speech as it will be played."""

    def __init__(
        self,
        acoustics: Acoustics,
        sounds: Samples,
        calibration: Samples,
        seed: int,
        buffer_ms: int = 30,
        *,
        record: bool = True,
    ) -> None:
        self._acoustics = acoustics
        self._sounds = sounds
        path = echo_path(acoustics, calibration, seed)
        self._paths = [BlockConvolver(path)]
        if acoustics.right_rir is not None and acoustics.reference != "none":
            right = echo_path(replace(acoustics, rir=acoustics.right_rir), calibration, seed)
            self._paths = [BlockConvolver(each * gain(-3)) for each in (path, right)]
        self._chip = _Chip(acoustics, path, calibration) if acoustics.reference == "none" else None
        self._random = np.random.default_rng([seed, 1])
        self._playback: Playback | None = None
        self._captured = 0
        self._pace = Pace(1)
        self._gathered = 0
        self._record = record
        self._speaker: list[Samples] = []
        self._microphone: list[Samples] = []
        drift = acoustics.drift_ppm * 1e-6 if acoustics.reference == "software" else 0
        self._step = BLOCK / (1 + drift)
        self._ahead = max(buffer_ms * RATE // 1000, _MAX_SLIP + 2 * REACH if drift else 0)
        # Rendered frames, with the loudspeaker's place in them and that of the software copy. A second row
        # is half the difference of the channels.
        self._rendered = np.zeros((len(self._paths), REACH), np.float32)
        self._position = float(REACH)
        self._lead = _MAX_SLIP // 2 if drift else 0
        self._copy_position = REACH + self._lead

    @property
    def reference(self) -> Reference:
        return self._acoustics.reference

    @property
    def speaker(self) -> Samples:
        """All that has left the loudspeaker."""
        return np.concatenate([silence(0), *self._speaker])

    @property
    def microphone(self) -> Samples:
        return np.concatenate([silence(0), *self._microphone])

    def open(self, playback: Playback) -> None:
        playback.attach(RATE)
        self._playback = playback

    def read(self) -> Captured:
        self._fill()
        played, reference, realign = self._play()
        microphone = self._random.standard_normal(BLOCK, np.float32) * gain(self._acoustics.noise_db)
        channels = played if len(played) == 1 else (played[0] + played[1], played[0] - played[1])
        for path, channel in zip(self._paths, channels, strict=True):
            microphone += path.process(distort(channel, self._acoustics.drive))
        sounds = self._sounds[self._captured : self._captured + BLOCK]
        microphone[: len(sounds)] += sounds
        microphone.clip(-1, 1, out=microphone)
        if self._chip:
            microphone = self._chip.cancel(microphone, played[0])
        self._captured += BLOCK
        if self._record:
            self._speaker.append(played[0])
            self._microphone.append(microphone)
        self._gathered = self._gathered + 1 if self._gathered + 1 < self._pace.batch else 0
        side = reference[1] if len(reference) > 1 else None
        return Captured(self.now(), microphone, reference[0], realign, more=self._gathered > 0, side=side)

    def now(self) -> float:
        return self._captured / RATE

    def flush(self) -> float:
        if self.reference != "software":
            self._rendered = self._rendered[:, : int(self._position)]
        return self._buffer_end()

    def set_pace(self, pace: Pace) -> None:
        """There are no wake-ups to save here, but batches delay decisions just as they do on a real card."""
        self._pace = pace

    def close(self) -> None:
        self._playback = None
        self._rendered = self._rendered[:, : int(self._position) + (self._position % 1 > 0)]

    def _buffer_end(self) -> float:
        return (self._captured + self._rendered.shape[1] - self._position) / RATE

    def _fill(self) -> None:
        if self._playback is None:
            raise CardError("the simulated room is not open")
        wanted = math.ceil(self._position + self._step) + self._ahead - self._rendered.shape[1]
        rows = np.zeros((len(self._paths), wanted), np.float32)
        if len(rows) > 1 and isinstance(self._playback, StereoPlayback):
            rows[:] = self._playback.render_stereo(wanted, self._buffer_end())
        else:
            rows[0] = self._playback.render(wanted, self._buffer_end())
        self._rendered = np.concatenate([self._rendered, rows], axis=1)

    def _play(self) -> tuple[Samples, Samples, bool]:
        realign = not 0 <= self._copy_position - self._position <= _MAX_SLIP
        if realign:
            self._copy_position = round(self._position) + self._lead
        played = reference = self._rendered[:, self._copy_position : self._copy_position + BLOCK].copy()
        if self._step != BLOCK:
            first, last = (
                np.stack([read_between(row, start, BLOCK) for row in self._rendered])
                for start in (self._position, self._position + self._step - BLOCK)
            )
            played = first + (last - first) * _RAMP
        self._position += self._step
        spent = int(self._position) - REACH
        self._rendered = self._rendered[:, spent:]
        self._position -= spent
        self._copy_position += BLOCK - spent
        return played, reference, realign


def echo_path(acoustics: Acoustics, calibration: Samples, seed: int) -> Samples:
    """The response from loudspeaker to microphone, delayed and scaled."""
    rir = synthetic_room(seed) if acoustics.rir is None else acoustics.rir
    echo = convolve(distort(calibration, acoustics.drive), rir)[
        : len(calibration) + int(np.abs(rir).argmax())
    ]
    if echo.any():
        loudest = float(np.abs(echo).max())
        scale = gain(acoustics.echo_db - active_level_db(echo / loudest)) / loudest
    else:  # nothing to go by: assume speech as loud as a synthetic voice's
        scale = gain(acoustics.echo_db + 16) / max(float(np.linalg.norm(rir)), 1e-12)
    delay = silence(round(acoustics.delay_ms * RATE / 1000))
    return np.concatenate([delay, rir * scale], dtype=np.float32)
