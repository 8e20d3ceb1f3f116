"""The sound card of `heedful.audio.card`, on two PortAudio streams."""

import contextlib
import logging
import math
import sys
import threading
from collections.abc import Callable

import numpy as np

from heedful.audio._native import CaptureClock, Recorder, energy
from heedful.audio.alsa.channels import ChannelMap
from heedful.audio.alsa.converter import Converter
from heedful.audio.alsa.loudspeaker import Loudspeaker
from heedful.audio.alsa.portaudio import Device, PortAudio, holds_hardware
from heedful.audio.alsa.wiring import Wiring
from heedful.audio.card import Captured, CardError, Pace, Reference
from heedful.audio.mixer import Mixer
from heedful.audio.samples import BLOCK, BLOCK_S, RATE, Samples

log = logging.getLogger(__name__)

STALL_S = 2.0
ZEROS_S = 10.0
SLEEP_AFTER_S = 3.0
_REPORT_LOSS_EVERY_S = 600.0
_FIRST_BLOCK_S = 5.0  # a sound server may have to wake its device
_LOOPBACK_LAG = RATE // 2  # behind the software copy, at most
_CAPTURE_PERIODS = 16  # unlike playback's buffer, a deep one adds no delay
_DEAD_LOOPBACK = (
    "the loopback channel does not carry what is played, so the software reference is used instead; "
    "plug the loudspeaker into the microphone board, play through that, and check audio.loopback_channels"
)
_ZEROS = "the microphone gives only zeros; check its mute switch, its capture level (alsamixer) and its cable"


class PyAudioCard:
    """`wire` is asked at every opening, since a replugged board may have moved or been swapped."""

    def __init__(self, wire: Callable[[], Wiring]) -> None:
        self._wire = wire
        self._clock = CaptureClock()
        self._lock = threading.Lock()  # `flush` comes from another thread than `open` and `close`
        self._resources = contextlib.ExitStack()
        self._opening: _Opening | None = None
        self._earlier_xruns = {"overruns": 0, "underruns": 0}
        self._openings = 0
        self._pace = Pace(1)
        self._grown_buffer_ms = 0
        self._reopened_for_zeros = False
        self._warned: list[str] = []

    @property
    def reference(self) -> Reference:
        return opening.reference if (opening := self._opening) else "software"

    def open(self, playback: Mixer) -> None:
        self.close()
        # The reader waits this long for the interpreter each time another thread is computing.
        sys.setswitchinterval(0.001)
        with contextlib.ExitStack() as resources:
            try:
                opening = _Opening(self._wire(), self._clock, playback, self._grown_buffer_ms, resources)
            except OSError as error:
                raise CardError(f"the sound card did not start ({error}); run `heedful doctor`") from error
            with self._lock:
                self._opening, self._resources = opening, resources.pop_all()
                opening.set_pace(self._pace)
        self._openings += 1
        facts = opening.describe()
        log.info(
            "sound: %s", ", ".join(f"{key} {facts[key]}" for key in ("board", "input", "output", "reference"))
        )

    def read(self) -> Captured:
        return self.read_channels()[0]

    def read_channels(self) -> tuple[Captured, Samples]:
        """The next block, and with it every channel as a column."""
        if not (opening := self._opening):
            raise CardError("the sound card is not open")
        captured, channels = opening.read()
        if (warnings := opening.warnings()) != self._warned:
            for warning in warnings:
                if warning not in self._warned:
                    log.warning("%s", warning)
            self._warned = warnings
        if not opening.zeros_s:
            self._reopened_for_zeros = False
        elif opening.stuck_at_zero and not self._reopened_for_zeros:
            self._reopened_for_zeros = True
            raise CardError(_ZEROS)
        return captured, channels

    def now(self) -> float:
        return self._clock.now()

    def flush(self) -> float:
        with self._lock:
            return self._opening.flush() if self._opening else self.now()

    def set_pace(self, pace: Pace) -> None:
        with self._lock:
            self._pace = pace
            if self._opening:
                self._opening.set_pace(pace)

    def close(self) -> None:
        with self._lock:
            if self._opening:
                self._grown_buffer_ms = self._opening.loudspeaker.buffer_ms
            self._earlier_xruns, self._opening = self._xruns(), None
        with contextlib.suppress(OSError):  # a lost card complains, but it is let go all the same
            self._resources.close()

    def _xruns(self) -> dict[str, int]:
        counts = dict(self._earlier_xruns)
        if opening := self._opening:
            counts["overruns"] += opening.recorder.overruns()
            counts["underruns"] += opening.loudspeaker.underruns
        return counts

    def describe(self) -> dict[str, object]:
        """For `heedful status`; safe on any thread."""
        opening = self._opening
        facts = opening.describe() if opening else {}
        return {"open": opening is not None, **facts, **self._xruns(), "reopened": max(self._openings - 1, 0)}


def _same_card(one: Device, other: Device) -> bool:
    return one.card is not None and one.card == other.card


class _Opening:
    """The card from one `open` to its `close`."""

    def __init__(
        self,
        wiring: Wiring,
        clock: CaptureClock,
        playback: Mixer,
        grown_buffer_ms: int,
        resources: contextlib.ExitStack,
    ) -> None:
        self._wiring = wiring
        system = resources.enter_context(contextlib.closing(PortAudio()))
        source = self._input = system.find(wiring.input, "input")
        sink = self._output = system.find(wiring.output, "output")
        channels = wiring.input_channels
        # One codec runs both ways at one rate, and the voice deserves more than the recogniser needs.
        rates = (48_000, RATE) if _same_card(source, sink) else (RATE, 48_000)
        offered = [wiring.input_rate] if wiring.input_rate else [*rates, source.rate]
        rate = self._rate = system.choose_rate(source, "input", channels, offered)
        period = math.ceil(rate * BLOCK_S)
        self.recorder = Recorder(clock, rate, channels, period)
        stream = system.open(source, "input", rate, channels, period, _CAPTURE_PERIODS, self.recorder)
        resources.callback(stream.close)
        stream.start()  # the AC108 boards play nothing unless capture began first
        preferred = rate if _same_card(source, sink) else 48_000
        self.loudspeaker = Loudspeaker(system, sink, wiring, preferred, clock, playback, grown_buffer_ms)
        resources.callback(self.loudspeaker.close)
        if wiring.chip:
            wiring.chip.start()
            resources.callback(wiring.chip.close)

        self._map = ChannelMap(wiring)
        self._converter = Converter(rate)
        self._pending: Samples = np.zeros((0, channels), np.float32)
        self._position = self._stereo_until = 0
        self._patience_s = _FIRST_BLOCK_S
        self._gap = False
        self._report_loss_at = 0.0
        self._in_use: tuple[int, list[int], bool] | None = None
        self.zeros_s = 0.0
        # A card's own output may click as it stops and starts, or be unplugged unseen, and costs little to
        # keep running. A sound server's costs much, and the loss of the server shows on the input.
        must_run = wiring.keep_awake or wiring.flush == "keep" or wiring.reference != "software"
        self._can_sleep = not (must_run or holds_hardware())
        self._sleep_at = math.inf

    def set_pace(self, pace: Pace) -> None:
        self.recorder.set_batch(pace.batch)
        sleeps = pace.output_may_sleep and self._can_sleep
        self._sleep_at = self._position + SLEEP_AFTER_S * RATE if sleeps else math.inf

    @property
    def reference(self) -> Reference:
        return "software" if self._map.dead else self._wiring.reference

    @property
    def stuck_at_zero(self) -> bool:
        """A real converter always hisses. A sound server's source may well be silent."""
        return self.zeros_s > ZEROS_S and self._input.card is not None and not self._wiring.mute_switch

    def warnings(self) -> list[str]:
        passing = [_DEAD_LOOPBACK] * self._map.dead + [_ZEROS] * (self.zeros_s > ZEROS_S)
        return [*self._wiring.warnings, *passing]

    def read(self) -> tuple[Captured, Samples]:
        while len(self._pending) < BLOCK:
            self._receive()
        block, self._pending = self._pending[:BLOCK], self._pending[BLOCK:]
        played, moved = self.loudspeaker.played(self._position, STALL_S, self._position > self._sleep_at)
        reference, side = played.reshape(BLOCK, 2).T.copy()
        if energy(side):
            self._stereo_until = self._position + _LOOPBACK_LAG
        self._position += BLOCK
        channels = self._map
        channels.observe(block, reference, self.loudspeaker.resting)
        if self.reference == "loopback":
            reference, moved = block[:, channels.loopback].mean(axis=1), False
            side = block[:, channels.loopback[0]] - reference
        in_use = (channels.microphone, channels.loopback, channels.dead)
        realign = self._in_use is not None and (moved or self._gap or in_use != self._in_use)
        self._in_use, self._gap = in_use, False
        microphone = block[:, channels.microphone].copy()
        self.zeros_s = 0.0 if energy(microphone) else self.zeros_s + BLOCK_S
        more = len(self._pending) >= BLOCK
        direction = self._wiring.chip.direction if self._wiring.chip else None
        stereo = side if self._position <= self._stereo_until else None
        return Captured(self._position / RATE, microphone, reference, realign, more, direction, stereo), block

    def _receive(self) -> None:
        # In two waits: a pause of this whole process uses up one, and is no fault of the card's.
        half_s = self._patience_s / 2
        if not (run := self.recorder.take(half_s) or self.recorder.take(half_s)):
            raise CardError(f"the sound input {self._input.setting} has stopped delivering; is it unplugged?")
        self._patience_s = STALL_S
        start, _, after_gap, samples = run
        audio = samples.reshape(-1, self._wiring.input_channels)
        if self._wiring.chip:
            self._wiring.chip.inspect(samples, len(audio) / self._rate)
        if after_gap:
            if self._position and start >= self._report_loss_at:
                self._report_loss_at = start + _REPORT_LOSS_EVERY_S
                log.warning("some of the microphone's sound was lost, as the machine was too busy to take it")
            self._position = -(-round(start * RATE) // BLOCK) * BLOCK
            # Padded by the converter's delay, or every block would wait a whole period for its last samples.
            self._pending = np.zeros((self._converter.delay, audio.shape[1]), np.float32)
            self._gap = True
            self._map.reset()
            self._converter.restart(0)
        audio = self._converter.convert(audio)
        self._pending = np.concatenate((self._pending, audio)) if len(self._pending) else audio

    @property
    def _drops(self) -> bool:
        if self._wiring.flush == "auto":
            return self.reference != "software" or not self.loudspeaker.drains_quickly
        return self._wiring.flush == "drop"

    def flush(self) -> float:
        return self.loudspeaker.drop() if self._drops else self.loudspeaker.queued_until()

    def describe(self) -> dict[str, object]:
        return {
            "board": self._wiring.board,
            "input": self._input.setting,
            "input_rate": self._rate,
            "input_channels": self._wiring.input_channels,
            "microphone_channel": self._map.microphone,
            "loopback_channels": self._map.loopback,
            "output": self._output.setting,
            "output_rate": self.loudspeaker.rate,
            "buffer_ms": self.loudspeaker.buffer_ms,
            "drops": self._drops,
            "output_asleep": self.loudspeaker.asleep,
            "reference": self.reference,
            "warnings": self.warnings(),
        }
