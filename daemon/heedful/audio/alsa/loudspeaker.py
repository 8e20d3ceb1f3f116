"""The playback stream: dropping what it holds, noticing that it has stopped, curing underruns, and sleep."""

import logging
import math
import threading
import time
from collections import deque

from heedful.audio._native import CaptureClock, Player, SoftwareReference
from heedful.audio.alsa.converter import Converter
from heedful.audio.alsa.portaudio import Device, PortAudio
from heedful.audio.alsa.wiring import Wiring
from heedful.audio.card import CardError
from heedful.audio.mixer import Mixer
from heedful.audio.samples import BLOCK, RATE, Samples

log = logging.getLogger(__name__)

_MAX_PERIOD_MS = 20
_QUICK_DRAIN_MS = 40
_MAX_GROWN_BUFFER_MS = 120
_UNDERRUNS_TO_GROW = 3
_UNDERRUN_MEMORY_S = 60.0
_SHRINK_AFTER_S = 3600.0
_TROUBLED_LEAD_S = 0.016  # more for the reference: a machine that underruns has poor timestamps too


class Loudspeaker:
    """`drop` may come from any thread; the rest belongs to the one that reads the card."""

    def __init__(
        self,
        system: PortAudio,
        device: Device,
        wiring: Wiring,
        rate: int,
        clock: CaptureClock,
        mixer: Mixer,
        grown_buffer_ms: int,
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
        mixer.attach(rate)
        self.rate, self._mix, self._hiss = rate, mixer.mix, wiring.keep_awake
        self._stereo = wiring.hears_stereo
        self.underruns = 0
        self.asleep = False
        self._failure: OSError | None = None
        self._wanted_buffer_ms = wiring.buffer_ms
        self.buffer_ms = max(wiring.buffer_ms, grown_buffer_ms)
        self._troubled_at = time.monotonic()
        self._next_block, self._unbroken_since = 0, 0.0
        self._reference = SoftwareReference(Converter(rate).filter, 2)
        self._lock = threading.Lock()
        self._underrun_times: deque[float] = deque(maxlen=_UNDERRUNS_TO_GROW)
        self._open()

    def _open(self) -> None:
        periods = max(3, math.ceil(self.buffer_ms / _MAX_PERIOD_MS))
        rate, channels = self.rate, self._channels
        period = round(rate * self.buffer_ms / periods / 1000)
        self._player = Player(self._clock, self._mix, rate, channels, period, self._hiss, self._stereo)
        self._underruns_seen = 0
        self._stream = self._system.open(
            self._device, "output", rate, channels, period, periods, self._player
        )
        self._start()

    def _start(self) -> None:
        self._player.restart()
        self._stream.start()
        self.asleep = False

    def close(self) -> None:
        self._stream.close()

    @property
    def resting(self) -> bool:
        return self._reference.resting()

    @property
    def drains_quickly(self) -> bool:
        """So little is queued that dropping it is not worth upsetting the echo canceller."""
        return self.buffer_ms <= _QUICK_DRAIN_MS

    @property
    def _lead_s(self) -> float:
        lately = self.underruns and time.monotonic() - self._troubled_at < _UNDERRUN_MEMORY_S
        grown = self.buffer_ms > max(self._wanted_buffer_ms, _QUICK_DRAIN_MS)
        return _TROUBLED_LEAD_S if lately or grown else 0.0

    def queued_until(self) -> float:
        return self._player.queued_until()

    def drop(self) -> float:
        with self._lock:
            if self.asleep:
                return self._clock.now()
            try:
                self._stream.abort()
                silent_at = min(self._clock.now(), self.queued_until())
                self._catch_up()
                self._reference.cut(silent_at - self._lead_s)
                self._start()
            except OSError as error:  # the reader reports it
                self._failure = error
                return self._clock.now()
            return silent_at

    def _catch_up(self) -> None:
        while run := self._player.take():
            heard_at, frame, _, audio = run
            self._reference.add(frame, heard_at - self._lead_s, audio)

    def played(self, start: int, stall_s: float, may_sleep: bool) -> tuple[Samples, bool]:
        """As `SoftwareReference.take`, of `Player`'s copy; raises `CardError` if playback has failed."""
        if start != self._next_block:
            self._unbroken_since = start / RATE
        self._next_block = start + BLOCK
        with self._lock:
            if self._failure is None:
                try:
                    self._attend(start / RATE, stall_s, may_sleep and not self._mix.busy())
                    return self._reference.take(start)
                except OSError as error:
                    self._failure = error
            raise CardError(
                f"playback on {self._device.setting} failed ({self._failure!r})"
            ) from self._failure

    def _attend(self, now: float, stall_s: float, may_sleep: bool) -> None:
        if self.buffer_ms > self._wanted_buffer_ms:
            self._shrink_if_calm()
        if self.asleep:
            if not may_sleep:
                self._start()
            return
        # Measured on unbroken captured audio, so that a pause of the whole process is not blamed on playback.
        if now - max(self.queued_until(), self._unbroken_since) > stall_s:
            raise CardError(f"the sound output {self._device.setting} has stopped playing; is it unplugged?")
        if news := self._player.underruns() - self._underruns_seen:
            self._underruns_seen += news
            self.underruns += news
            self._troubled_at = time.monotonic()
            self._underrun_times.append(self._troubled_at)
        self._catch_up()
        if len(self._underrun_times) == _UNDERRUNS_TO_GROW:
            self._grow()
        elif may_sleep and self.resting:
            self._stream.abort()
            self._catch_up()
            self.asleep = True

    def _grow(self) -> None:
        """A later duck is better than a stutter, and one more gap now than a reply full of them."""
        frequent = self._underrun_times[-1] - self._underrun_times[0] < _UNDERRUN_MEMORY_S
        self._underrun_times.clear()
        if frequent and self.buffer_ms < _MAX_GROWN_BUFFER_MS:
            self._resize(min(2 * self.buffer_ms, _MAX_GROWN_BUFFER_MS))
            log.warning("playback keeps running dry, so its buffer is now %d ms", self.buffer_ms)

    def _shrink_if_calm(self) -> None:
        """Or one busy minute would make every duck late for months."""
        if time.monotonic() - self._troubled_at > _SHRINK_AFTER_S and self.resting and not self._mix.busy():
            self._troubled_at = time.monotonic()
            self._resize(max(self.buffer_ms // 2, self._wanted_buffer_ms))
            log.info("playback has been steady, so its buffer is back to %d ms", self.buffer_ms)

    def _resize(self, buffer_ms: int) -> None:
        self.buffer_ms = buffer_ms
        self._stream.close()
        self._catch_up()
        self._reference.cut(self._clock.now() - self._lead_s)
        self._open()
