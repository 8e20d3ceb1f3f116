"""One session of PortAudio: its devices by name, and streams with the buffers we ask for."""

import contextlib
import ctypes
import os
import pwd
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, Protocol

import pyaudio

from heedful.audio.card import CardError
from heedful.thread_names import SOUND_CARD, named
from heedful_hardware.cards import Card, holders, sound_cards

Direction = Literal["input", "output"]

# Neither of these conversions makes PortAudio add dither, so silence stays exactly zero.
_FORMATS = {"input": pyaudio.paFloat32, "output": pyaudio.paInt16}
_PRIORITY = 10
_CLIP_OFF = 1
_LIBRARY = ctypes.CDLL(pyaudio.pa.__file__)  # also finds the symbols of the libraries that it links


class _StreamParameters(ctypes.Structure):
    """PortAudio's `PaStreamParameters`."""

    _fields_ = (
        ("device", ctypes.c_int),
        ("channels", ctypes.c_int),
        ("format", ctypes.c_ulong),
        ("latency", ctypes.c_double),
        ("host_specific", ctypes.c_void_p),
    )


class Callback(Protocol):
    def callback(self) -> tuple[int, int]:
        """The addresses of a C function and of its data."""


_LIBRARY.Pa_GetErrorText.restype = ctypes.c_char_p


def _check(code: int) -> None:
    if code < 0:
        raise OSError(code, _LIBRARY.Pa_GetErrorText(code).decode(errors="replace"))


@dataclass(frozen=True)
class Device:
    index: int
    name: str
    channels: Mapping[Direction, int]
    rate: int
    card: Card | None  # None for a name from ALSA's configuration, such as "default"
    number: int = 0  # on its card

    @property
    def setting(self) -> str:
        """A name for it that survives replugging."""
        return f"hw:{self.card.id},{self.number}" if self.card else self.name


def card_named(name: str) -> tuple[Card, int | None] | None:
    """The card and device meant by `hw:1,0`, `plughw:CARD=Array,DEV=0`, a card's id or part of its name."""
    cards = sound_cards()
    wanted = name.strip().lower()
    address = re.search(r"(?:^|\()(?:plug)?hw:(?:card=)?([\w-]+)(?:,(?:dev=)?(\d+))?\)?$", wanted)
    for card in cards:
        if address and address[1] in (str(card.number), card.id.lower()):
            return card, int(address[2]) if address[2] else None
        if wanted == card.id.lower():
            return card, None
    if wanted in ("", "default"):
        return None
    return next(((card, None) for card in cards if wanted in card.name.lower()), None)


def user_name() -> str:
    try:
        return pwd.getpwuid(os.getuid()).pw_name
    except KeyError:
        return str(os.getuid())


def why_unusable(card: Card) -> str:
    """PortAudio leaves out a device that it cannot open, and does not say why."""
    if not os.access(f"/dev/snd/controlC{card.number}", os.R_OK | os.W_OK):
        return f"user {user_name()} may not use it; add that user to the group audio"
    if others := {pid: name for pid, name in holders(card).items() if not _is_ours(pid)}:
        programs = ", ".join(f"{name} (pid {pid})" for pid, name in others.items())
        return f"it is busy, held by {programs}; stop that, or make it leave this card alone"
    return ""


def holds_hardware() -> bool:
    """Whether this process has a card's own device open, and not just a sound server's socket."""
    for descriptor in Path("/proc/self/fd").iterdir():
        with contextlib.suppress(OSError):  # closed meanwhile
            if descriptor.readlink().match("/dev/snd/pcm*"):
                return True
    return False


def _is_ours(thread: int) -> bool:
    return os.access(f"/proc/self/task/{thread}", os.F_OK)


@contextlib.contextmanager
def _real_time() -> Iterator[None]:
    """Threads that PortAudio or an ALSA plug-in starts meanwhile inherit this, and keep it.

    They take turns, because one that spins on an unplugged card would otherwise keep the other from ending.
    """
    before = os.sched_getscheduler(0), os.sched_getparam(0)
    with contextlib.suppress(OSError):  # the unit allows it; a login usually does not
        os.sched_setscheduler(0, os.SCHED_RR, os.sched_param(_PRIORITY))
    try:
        with named(SOUND_CARD):
            yield
    finally:
        with contextlib.suppress(OSError):
            os.sched_setscheduler(0, *before)


class Stream:
    """Once it is closed, PortAudio refuses the empty handle."""

    def __init__(self, handle: ctypes.c_void_p, callback: Callback) -> None:
        self._handle = handle
        # PortAudio's thread needs the callback's memory until it is closed, even as the interpreter exits.
        self._callback = ctypes.py_object(callback)
        ctypes.pythonapi.Py_IncRef(self._callback)

    @_real_time()
    def start(self) -> None:
        _check(_LIBRARY.Pa_StartStream(self._handle))

    def abort(self) -> None:
        """`snd_pcm_drop` at once. Stopping would first wait for a period."""
        _check(_LIBRARY.Pa_AbortStream(self._handle))

    def close(self) -> None:
        handle, self._handle = self._handle, ctypes.c_void_p()
        if handle:
            _check(_LIBRARY.Pa_CloseStream(handle))
            ctypes.pythonapi.Py_DecRef(self._callback)


class PortAudio:
    """The devices are those present when the process's first open session began."""

    def __init__(self) -> None:
        # Probing prints a page of complaints about devices nobody asked for. Any harmless C function
        # will do as a silent handler.
        for setter in ("snd_lib_error_set_handler", "jack_set_error_function"):
            if hasattr(_LIBRARY, setter):
                getattr(_LIBRARY, setter)(_LIBRARY.getpid)
        try:
            self._session = pyaudio.PyAudio()
        except OSError as error:
            raise CardError(f"the sound system did not start ({error}); run `heedful doctor`") from error
        cards = {card.number: card for card in sound_cards()}
        self.devices = [self._device(index, cards) for index in range(self._session.get_device_count())]

    def _device(self, index: int, cards: Mapping[int, Card]) -> Device:
        info = self._session.get_device_info_by_index(index)
        name = info["name"] if isinstance(info["name"], str) else info["name"].decode(errors="replace")
        address = re.search(r"\((?:plug)?hw:(\d+),(\d+)\)$", name)
        card, number = (cards.get(int(address[1])), int(address[2])) if address else (None, 0)
        channels: dict[Direction, int] = {
            "input": info["maxInputChannels"],
            "output": info["maxOutputChannels"],
        }
        return Device(index, name, channels, int(info["defaultSampleRate"]), card, number)

    def close(self) -> None:
        self._session.terminate()

    def find(self, name: str, direction: Direction) -> Device:
        able = [device for device in self.devices if device.channels[direction]]
        wanted = name.strip().lower() or "default"
        found = [device for device in able if device.name.lower() == wanted]
        card, number = card_named(name) or (None, None)
        if card:
            found += [device for device in able if device.card == card and number in (None, device.number)]
        elif name:
            found += [device for device in able if wanted in device.name.lower()]
        else:
            # A Pi's default card cannot record, so a lone USB microphone is what its owner means.
            found += [device for device in able if device.card]
        if found:
            return found[0]
        if card and (reason := why_unusable(card)):
            raise CardError(f"cannot open the sound card {card.id}: {reason}")
        others = ", ".join(repr(device.setting) for device in able) or "none"
        reasons = "".join(f"{card.id}: {why}. " for card in sound_cards() if (why := why_unusable(card)))
        raise CardError(
            f"the sound {direction} {name or 'default'!r} is missing for user {user_name()}. "
            f"The {direction}s that exist: {others}. {reasons}Plug it in, or set audio.{direction}"
        )

    def choose_rate(self, device: Device, direction: Direction, channels: int, rates: Iterable[int]) -> int:
        if channels > device.channels[direction]:
            raise CardError(
                f"{device.setting} has {device.channels[direction]} {direction} channels, not {channels}; "
                "check audio.board and audio.channels"
            )
        query = {"device": device.index, "channels": channels, "format": _FORMATS[direction]}
        refusals = {}
        for rate in rates:
            try:
                self._session.is_format_supported(rate, **{f"{direction}_{k}": v for k, v in query.items()})
                return rate
            except ValueError as refusal:
                refusals[rate] = refusal.args[0]
        tried = "; ".join(f"{rate} Hz: {why}" for rate, why in refusals.items())
        raise self._failure(device, direction, tried)

    @_real_time()
    def open(
        self,
        device: Device,
        direction: Direction,
        rate: int,
        channels: int,
        period: int,
        periods: int,
        callback: Callback,
    ) -> Stream:
        """A stream, not yet started, whose buffer is `periods` times `period` frames."""
        # Not through PyAudio, whose callbacks wait for the interpreter, and whose buffers are all short.
        latency = ((periods - 1) * period + 0.5) / rate
        wanted = ctypes.byref(_StreamParameters(device.index, channels, _FORMATS[direction], latency))
        handle = ctypes.c_void_p()
        _LIBRARY.PaAlsa_SetNumPeriods(periods)
        try:
            _check(
                _LIBRARY.Pa_OpenStream(
                    ctypes.byref(handle),
                    *((wanted, None) if direction == "input" else (None, wanted)),
                    ctypes.c_double(rate),
                    ctypes.c_ulong(period),
                    ctypes.c_ulong(_CLIP_OFF),
                    *map(ctypes.c_void_p, callback.callback()),
                )
            )
        except OSError as error:
            raise self._failure(device, direction, str(error.strerror)) from error
        return Stream(handle, callback)

    def _failure(self, device: Device, direction: Direction, detail: str) -> CardError:
        reason = (device.card and why_unusable(device.card)) or f"{detail}; see `heedful devices`"
        return CardError(f"cannot open the sound {direction} {device.setting}: {reason}")
