"""LED drivers. Each shows a look at a moment, and every failure is an `OSError`."""

import fcntl
import os
import struct
from contextlib import ExitStack
from pathlib import Path
from typing import Protocol

from heedful_hardware.gpio import Output
from heedful_hardware.looks import Colour, Look
from heedful_hardware.usb_control import UsbControl

SPI = Path("/dev/spidev0.1")
_SPI_IOC_WR_MAX_SPEED_HZ = 0x40046B04
_SPI_HZ = 8_000_000


class Leds(Protocol):
    def show(self, look: Look, t: float, brightness: float) -> None: ...

    def close(self) -> None:
        """Lets the device go. It keeps what it last showed."""


class PlainLed:
    def __init__(self, line: Output) -> None:
        self._line = line

    def show(self, look: Look, t: float, brightness: float) -> None:
        self._line.set(brightness > 0 and look.lit(t))

    def close(self) -> None:
        self._line.close()


class _Pixels:
    def __init__(self, count: int) -> None:
        self._count = count
        self._shown: list[Colour] = []

    def show(self, look: Look, t: float, brightness: float) -> None:
        if (pixels := look.pixels(t, self._count, brightness)) != self._shown:
            self._send(pixels)
            self._shown = pixels

    def _send(self, pixels: list[Colour]) -> None:
        raise NotImplementedError


class Apa102(_Pixels):
    def __init__(self, count: int, power: Output | None) -> None:
        super().__init__(count)
        with ExitStack() as held:
            if power:
                held.callback(power.close)
                held.callback(power.set, False)
                power.set(True)
            self._bus = os.open(SPI, os.O_WRONLY)
            held.callback(os.close, self._bus)
            fcntl.ioctl(self._bus, _SPI_IOC_WR_MAX_SPEED_HZ, struct.pack("=I", _SPI_HZ))
            self._held = held.pop_all()

    def _send(self, pixels: list[Colour]) -> None:
        frames = b"".join(bytes([0xFF, blue, green, red]) for red, green, blue in pixels)
        # The end only supplies clocks. Ones would light a further LED in full white; zeros cannot.
        os.write(self._bus, bytes(4) + frames + bytes(4 + len(pixels) // 16))

    def close(self) -> None:
        self._held.close()


class Xvf3000Ring(_Pixels):
    _RING = 0x1C

    def __init__(self, control: UsbControl) -> None:
        super().__init__(12)
        self._control = control

    def _send(self, pixels: list[Colour]) -> None:
        if not self._shown:
            self._control.write(self._RING, 0x22, b"\x00")  # the centre LED would follow any voice
            self._control.write(self._RING, 0x20, b"\x1f")  # the colours carry the brightness
        self._control.write(self._RING, 6, b"".join(bytes([*colour, 0]) for colour in pixels))

    def close(self) -> None:
        self._control.close()


class Xvf3800Ring(_Pixels):
    """The whole ring in one colour, which every firmware can do."""

    _RESOURCE, _EFFECT, _COLOUR = 20, 12, 16

    def __init__(self, control: UsbControl) -> None:
        super().__init__(1)
        self._control = control

    def _send(self, pixels: list[Colour]) -> None:
        red, green, blue = pixels[0]
        self._control.write(self._RESOURCE, self._COLOUR, struct.pack("<I", red << 16 | green << 8 | blue))
        if not self._shown:
            self._control.write(self._RESOURCE, self._EFFECT, b"\x03")

    def close(self) -> None:
        self._control.close()
