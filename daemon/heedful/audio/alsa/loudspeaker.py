"""The playback stream: dropping what it holds, noticing that it has stopped, and curing underruns."""

import logging
import math
import threading
import time
from collections import deque

from heedful.audio.alsa.portaudio import Device, PortAudio, Stream
from heedful.audio.alsa.reference import SoftwareReference
from heedful.audio.alsa.streams import CaptureClock, Player
from heedful.audio.alsa.wiring import Wiring
from heedful.audio.card import CardError, Playback
from heedful.audio.samples import RATE, Samples

log = logging.getLogger(__name__)

_MAX_PERIOD_MS = 20
_QUICK_DRAIN_MS = 40
_MAX_GROWN_BUFFER_MS = 120
_UNDERRUNS_TO_GROW = 3
_UNDERRUN_MEMORY_S = 60.0


class Loudspeaker:
    """`drop` may come from any thread; the rest belongs to the one that reads the card."""

    def __init__(
        self,
        system: PortAudio,
        device: Device,
        wiring: Wiring,
        rate: int,
        clock: CaptureClock,
        source: Playback,
    ) -> None:
        self._system, self._device, self._clock = system, device, clock
        self._channels = wiring.output_channels or min(2, device.channels["output"])
        offered = [wiring.output_rate] if wiring.output_rate else [rate, device.rate, 48_000, RATE]
        try:
            rate = system.choose_rate(device, "output", self._channels, offered)
        except CardError as refusal:
            # Some cards play only as many channels as they are recording.
            self._channels = wiring.input_channels
            try:
                rate = system.choose_rate(device, "output", self._channels, offered)
            except CardError:
                raise refusal from None
        source.attach(rate)
        self.player = Player(clock, source, rate, self._channels, wiring.keep_awake)
        self.buffer_ms = wiring.buffer_ms
        self._reference = SoftwareReference(rate)
        self._lock = threading.Lock()
        self._underruns_seen = 0
        self._underrun_times: deque[float] = deque(maxlen=_UNDERRUNS_TO_GROW)
        self._stream = self._open()

    def _open(self) -> Stream:
        periods = max(3, math.ceil(self.buffer_ms / _MAX_PERIOD_MS))
        rate = self.player.rate
        period = round(rate * self.buffer_ms / periods / 1000)
        stream = self._system.open(self._device, "output", rate, self._channels, period, periods, self.player)
        self.player.restart()
        stream.start()
        return stream

    def close(self) -> None:
        self._stream.close()

    @property
    def resting(self) -> bool:
        return self._reference.resting

    @property
    def drains_quickly(self) -> bool:
        """So little is queued that dropping it is not worth upsetting the echo canceller."""
        return self.buffer_ms <= _QUICK_DRAIN_MS

    def drop(self) -> float:
        with self._lock:
            try:
                self._stream.abort()
                silent_at = min(self._clock.now(), self.player.queued_until)
                self._catch_up()
                self._reference.cut(silent_at)
                self.player.restart()
                self._stream.start()
            except OSError as error:  # the reader reports it
                self.player.failure = error
                return self._clock.now()
            return silent_at

    def _catch_up(self) -> None:
        while self.player.played:
            self._reference.add(self.player.played.popleft())

    def played(self, start: int, stall_s: float) -> tuple[Samples, bool]:
        """As `SoftwareReference.take`; raises `CardError` if playback has failed."""
        with self._lock:
            name = self._device.setting
            if failure := self.player.failure:
                raise CardError(f"playback on {name} failed ({failure!r})") from failure
            # Measured on captured audio, so that a pause of the whole process is not blamed on playback.
            if start / RATE - self.player.queued_until > stall_s:
                raise CardError(f"the sound output {name} has stopped playing; is it unplugged?")
            self._catch_up()
            if self.player.underruns != self._underruns_seen:
                self._underruns_seen = self.player.underruns
                self._underrun_times.append(time.monotonic())
            if len(self._underrun_times) == _UNDERRUNS_TO_GROW:
                self._grow()
            return self._reference.take(start)

    def _grow(self) -> None:
        """A later duck is better than a stutter, and one more gap now than a reply full of them."""
        frequent = self._underrun_times[-1] - self._underrun_times[0] < _UNDERRUN_MEMORY_S
        self._underrun_times.clear()
        if frequent and self.buffer_ms < _MAX_GROWN_BUFFER_MS:
            self.buffer_ms = min(2 * self.buffer_ms, _MAX_GROWN_BUFFER_MS)
            log.warning("playback keeps running dry, so its buffer is now %d ms", self.buffer_ms)
            try:
                self._stream.close()
                self._catch_up()
                self._reference.cut(self._clock.now())
                self._stream = self._open()
            except OSError as error:
                self.player.failure = error
