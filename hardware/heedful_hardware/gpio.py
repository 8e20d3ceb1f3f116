"""GPIO pins by BCM number: through RPi.GPIO on a Pi 4, and through gpiod on a Pi 5 or wherever that fails.

Every failure is an `OSError`.
"""

import logging
import threading
import time
from pathlib import Path
from typing import Any, Literal, Protocol

log = logging.getLogger(__name__)

MODEL = Path("/proc/device-tree/model")
DEVICES = Path("/dev")
POLL_S = 0.01
Library = Literal["auto", "gpiod", "rpi.gpio"]


class Input(Protocol):
    """Pulled up, so that a button shorts it to ground."""

    def low(self) -> bool: ...

    def wait(self, timeout_s: float) -> None:
        """Returns when the level may have changed, or at the latest after the timeout."""

    def close(self) -> None: ...


class Output(Protocol):
    def set(self, high: bool) -> None: ...

    def close(self) -> None: ...


class Pins(Protocol):
    def input(self, pin: int) -> Input: ...

    def output(self, pin: int) -> Output:
        """Starts low."""


def pi_model() -> str:
    try:
        return MODEL.read_text(errors="replace").strip("\0\n")
    except OSError:
        return ""


def open_pins(library: Library = "auto", chip: Path | None = None) -> Pins:
    has_rp1 = any(name in pi_model() for name in ("Pi 5", "Module 5"))
    if library == "rpi.gpio":
        return _RpiPins()
    if library == "auto" and not chip and "Raspberry Pi" in pi_model() and not has_rp1:
        try:
            return _RpiPins()
        except OSError as error:
            log.info("%s; using gpiod", error)
    return _GpiodPins(chip)


class _GpiodPins:
    def __init__(self, chip: Path | None) -> None:
        try:
            import gpiod
        except ImportError as error:
            raise OSError("gpiod is not installed; install heedful[appliance]") from error
        self._gpiod = gpiod
        self._chip = str(chip) if chip else self._header_chip()

    def _header_chip(self) -> str:
        """Its number differs between models and kernels; its label does not."""
        for path in sorted(DEVICES.glob("gpiochip*")):
            with self._gpiod.Chip(str(path)) as chip:
                if chip.get_info().label.startswith(("pinctrl-rp1", "pinctrl-bcm")):
                    return str(path)
        raise OSError("no Raspberry Pi GPIO header was found; name its chip in panel.gpio_chip")

    def _line(self, pin: int, **settings: Any) -> "_GpiodLine":
        try:
            request = self._gpiod.request_lines(
                self._chip, config={pin: self._gpiod.LineSettings(**settings)}, consumer="heedful"
            )
        except ValueError as error:
            raise OSError(f"{self._chip} has no pin {pin}") from error
        return _GpiodLine(request, pin, self._gpiod.line.Value)

    def input(self, pin: int) -> Input:
        line = self._gpiod.line
        return self._line(
            pin, direction=line.Direction.INPUT, bias=line.Bias.PULL_UP, edge_detection=line.Edge.BOTH
        )

    def output(self, pin: int) -> Output:
        return self._line(pin, direction=self._gpiod.line.Direction.OUTPUT)


class _GpiodLine:
    def __init__(self, request: Any, pin: int, values: Any) -> None:
        self._request, self._pin, self._values = request, pin, values

    def low(self) -> bool:
        return self._request.get_value(self._pin) is self._values.INACTIVE

    def wait(self, timeout_s: float) -> None:
        if self._request.wait_edge_events(timeout_s):
            self._request.read_edge_events()

    def set(self, high: bool) -> None:
        self._request.set_value(self._pin, self._values.ACTIVE if high else self._values.INACTIVE)

    def close(self) -> None:
        self._request.release()


class _RpiPins:
    def __init__(self) -> None:
        try:
            import RPi.GPIO as gpio

            gpio.setwarnings(False)
            gpio.setmode(gpio.BCM)
        except (ImportError, RuntimeError) as error:
            raise OSError(f"RPi.GPIO cannot be used ({error})") from error
        self._gpio = gpio

    def _line(self, pin: int, direction: int, **options: int) -> "_RpiLine":
        try:
            self._gpio.setup(pin, direction, **options)
        except (RuntimeError, ValueError) as error:
            raise OSError(f"RPi.GPIO cannot use pin {pin} ({error})") from error
        return _RpiLine(self._gpio, pin)

    def input(self, pin: int) -> Input:
        line = self._line(pin, self._gpio.IN, pull_up_down=self._gpio.PUD_UP)
        line.watch_edges()
        return line

    def output(self, pin: int) -> Output:
        return self._line(pin, self._gpio.OUT, initial=self._gpio.LOW)


class _RpiLine:
    def __init__(self, gpio: Any, pin: int) -> None:
        self._gpio, self._pin = gpio, pin
        self._edge: threading.Event | None = None

    def watch_edges(self) -> None:
        edge = threading.Event()
        try:
            self._gpio.add_event_detect(self._pin, self._gpio.BOTH, callback=lambda _: edge.set())
            self._edge = edge
        except RuntimeError:  # as it does from kernel 6.6 on
            log.info("RPi.GPIO cannot detect edges here, so pin %d is polled", self._pin)

    def low(self) -> bool:
        return not self._gpio.input(self._pin)

    def wait(self, timeout_s: float) -> None:
        if self._edge:
            self._edge.wait(timeout_s)
            self._edge.clear()
        else:
            time.sleep(min(POLL_S, timeout_s))

    def set(self, high: bool) -> None:
        self._gpio.output(self._pin, high)

    def close(self) -> None:
        self._gpio.cleanup(self._pin)
