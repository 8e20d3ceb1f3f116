"""The button, the mute switch and the LEDs. Each has a thread, and none can harm the voice by failing."""

import logging
import threading
import time
from collections.abc import Callable
from contextlib import closing

from heedful.config.panel import PanelSettings
from heedful.config.settings import Settings
from heedful.conversation.notes import Note
from heedful.errors import HeedfulError
from heedful.service.handle import Handle
from heedful.service.sound import find_board
from heedful_hardware.boards import Board
from heedful_hardware.button import Button
from heedful_hardware.gpio import open_pins
from heedful_hardware.leds import Apa102, Leds, PlainLed, Xvf3000Ring, Xvf3800Ring
from heedful_hardware.looks import LOOKS
from heedful_hardware.usb_control import MuteSwitch, UsbControl

log = logging.getLogger(__name__)

RETRY_S = 3.0
_FRAME_S = 0.04
_SWITCH_POLL_S = 0.15
_QUIET_HOURS_DIMMING = 0.3


def button_pin(panel: PanelSettings, board: Board) -> int | None:
    if not panel.button:
        return None
    return board.button_pin if panel.button_pin is None else panel.button_pin


def ring_kind(panel: PanelSettings, board: Board) -> str:
    return board.leds if panel.leds == "auto" else panel.leds


def open_ring(panel: PanelSettings, board: Board) -> Leds | None:
    match ring_kind(panel, board):
        case "apa102":
            pin = board.led_power_pin
            power = None if pin is None else open_pins(panel.gpio, panel.gpio_chip).output(pin)
            return Apa102(panel.led_count or board.led_count or 12, power)
        case "xvf3000":
            return Xvf3000Ring(UsbControl(board.usb_id))
        case "xvf3800":
            return Xvf3800Ring(UsbControl(board.usb_id))
    return None


class Panel:
    def __init__(self, handle: Handle, settings: Settings) -> None:
        self._handle = handle
        self._audio, self._panel = settings.audio, settings.panel
        self._closing = False
        self._outages = 0
        self._faulty = True
        self._parts: list[tuple[threading.Thread, threading.Event]] = []
        parts = {"button": self._button, "LEDs": self._ring, "LED": self._led, "mute switch": self._switch}
        for name, part in parts.items():
            changed = threading.Event()
            thread = threading.Thread(target=self._keep, args=(name, part, changed), name=name, daemon=True)
            self._parts.append((thread, changed))
        handle.subscribe(self._notice)
        for thread, _ in self._parts:
            thread.start()

    def close(self) -> None:
        self._closing = True
        self._wake()
        for thread, _ in self._parts:
            thread.join(2.0)

    def _wake(self) -> None:
        for _, changed in self._parts:
            changed.set()

    def _notice(self, note: Note) -> None:
        if note.type == "status":
            faulty = note.fields.get("fault") is not None
            self._outages += self._faulty and not faulty
            self._faulty = faulty
            self._wake()

    def _keep(
        self, name: str, part: Callable[[Board, threading.Event], None], changed: threading.Event
    ) -> None:
        """A part that this board lacks returns at once. It is tried again when a card appears."""
        complaint = ""
        while not self._closing:
            outages = self._outages
            try:
                part(find_board(self._audio)[0], changed)
                complaint = ""
                while not self._closing and outages == self._outages:
                    changed.wait()
                    changed.clear()
            except (OSError, HeedfulError) as error:
                if complaint != (complaint := str(error)):
                    log.warning("carrying on without the %s: %s; see `heedful doctor`", name, error)
                changed.wait(RETRY_S)
                changed.clear()

    def _button(self, board: Board, _: threading.Event) -> None:
        if (pin := button_pin(self._panel, board)) is None:
            return
        with closing(open_pins(self._panel.gpio, self._panel.gpio_chip).input(pin)) as line:
            button = Button(line, self._panel.long_press_s)
            while not self._closing:
                button.wait()
                match button.look(time.monotonic()):
                    case "press":
                        self._handle.press()
                    case "hold":
                        self._handle.set_muted(not self._handle.status().muted)

    def _ring(self, board: Board, changed: threading.Event) -> None:
        if leds := open_ring(self._panel, board):
            self._light(leds, changed)

    def _led(self, _: Board, changed: threading.Event) -> None:
        if self._panel.led_pin is not None:
            pins = open_pins(self._panel.gpio, self._panel.gpio_chip)
            self._light(PlainLed(pins.output(self._panel.led_pin)), changed)

    def _light(self, leds: Leds, changed: threading.Event) -> None:
        """Returns when the card comes back too, since a replugged ring has forgotten what it was told."""
        outages, phase, since = self._outages, "", 0.0
        with closing(leds):
            while not self._closing and outages == self._outages:
                status, now = self._handle.status(), time.monotonic()
                if status.phase != phase:
                    phase, since = status.phase, now
                brightness = self._panel.brightness / 100 * (_QUIET_HOURS_DIMMING if status.quiet else 1)
                leds.show(LOOKS[phase], now - since, brightness)
                changed.wait(_FRAME_S if LOOKS[phase].moves else None)
                changed.clear()
            leds.show(LOOKS["idle"], 0.0, 0.0)

    def _switch(self, board: Board, changed: threading.Event) -> None:
        """Whichever of the two changes, the other follows. At first, either being muted mutes both."""
        if not board.mute_switch:
            return
        with closing(MuteSwitch(UsbControl(board.usb_id))) as switch:
            was_switched = was_muted = False
            while not self._closing:
                switched, muted = switch.muted(), self._handle.status().muted
                if switched != was_switched and switched != muted:
                    self._handle.set_muted(switched)
                elif muted != was_muted and switched != muted:
                    switch.set(switched := muted)
                was_switched, was_muted = switched, muted
                changed.wait(_SWITCH_POLL_S)
                changed.clear()
