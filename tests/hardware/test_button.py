import sys
import types

import pytest

from heedful_hardware import gpio
from heedful_hardware.button import Button
from tests.rig import fake_gpio


def gestures(levels):
    """One character for 5 ms; _ is the line held low."""
    line = types.SimpleNamespace(low=lambda: levels[0] == "_")
    button, seen = Button(line, hold_s=1.5), []
    for tick, level in enumerate(levels):
        line.low = lambda level=level: level == "_"
        if gesture := button.look(tick * 0.0051):
            seen.append((gesture, tick * 5))
    return seen


@pytest.mark.parametrize(
    ("levels", "expected"),
    [
        ("--_--_---", []),
        ("--" + "_" * 20 + "-" * 20, [("press", 20)]),
        ("-_-_-" + "_" * 20 + "-_--___-" + "-" * 20, [("press", 35)]),
        ("-" + "_" * 10 + "-" * 20 + "_" * 10, [("press", 15), ("press", 165)]),
        ("-" + "_" * 100 + "--" + "_" * 900, [("press", 15), ("hold", 1480)]),
        ("-" + "_" * 290 + "-" * 50, [("press", 15)]),
        ("_" * 900, []),
    ],
    ids=["spikes", "clean", "bouncing", "twice", "held", "let go just in time", "stuck from the start"],
)
def test_gestures(levels, expected):
    assert gestures(levels) == expected


class RpiGpio(types.ModuleType):
    BCM, IN, OUT, LOW, PUD_UP, BOTH = 11, 1, 0, 0, 22, 33

    def __init__(self):
        super().__init__("RPi.GPIO")
        self.edges_work, self.mode, self.levels, self.callback = True, None, {}, None

    def setwarnings(self, on):
        pass

    def setmode(self, mode):
        self.mode = mode

    def setup(self, pin, direction, pull_up_down=None, initial=None):
        if self.mode != self.BCM:
            raise RuntimeError("Please set pin numbering mode")
        if pin > 53:
            raise ValueError("The channel sent is invalid on a Raspberry Pi")
        self.levels[pin] = initial if direction == self.OUT else int(pull_up_down == self.PUD_UP)

    def add_event_detect(self, pin, edge, callback):
        if not self.edges_work:
            raise RuntimeError("Failed to add edge detection")
        self.callback = callback

    def input(self, pin):
        return self.levels[pin]

    def output(self, pin, level):
        self.levels[pin] = int(level)

    def cleanup(self, pin):
        del self.levels[pin]


@pytest.fixture
def rpi(monkeypatch, tmp_path):
    """A Pi 4 with both libraries, whose header is not the first chip."""
    library = RpiGpio()
    monkeypatch.setitem(sys.modules, "RPi", types.SimpleNamespace(GPIO=library))
    monkeypatch.setitem(sys.modules, "RPi.GPIO", library)
    monkeypatch.setattr(gpio, "MODEL", tmp_path / "model")
    gpio.MODEL.write_text("Raspberry Pi 4 Model B Rev 1.4\0")
    monkeypatch.setattr(gpio, "DEVICES", tmp_path)
    labels = {"gpiochip0": "gpio-brcmstb@107d508500", "gpiochip4": "pinctrl-rp1"}
    for name in labels:
        fake_gpio.make_chip(tmp_path / name)

    class Chip:
        def __init__(self, path):
            self.get_info = lambda: types.SimpleNamespace(label=labels[path.rsplit("/", 1)[1]])

        def __enter__(self):
            return self

        def __exit__(self, *_):
            pass

    monkeypatch.setattr("gpiod.Chip", Chip)
    monkeypatch.setattr("gpiod.request_lines", fake_gpio.Request)
    return library


@pytest.mark.parametrize("edges_work", [True, False])
def test_a_pi_4_uses_rpi_gpio_and_polls_where_edges_fail(rpi, edges_work):
    rpi.edges_work = edges_work
    line = gpio.open_pins().input(17)
    assert not line.low()
    rpi.levels[17] = 0
    if edges_work:
        rpi.callback(17)
    line.wait(timeout_s=3600)
    assert line.low()
    line.close()
    assert rpi.levels == {}


@pytest.mark.parametrize(
    "model", ["Raspberry Pi 5 Model B", "Raspberry Pi 500", "Raspberry Pi Compute Module 5"]
)
def test_a_pi_5_uses_gpiod_on_the_headers_chip(rpi, tmp_path, model):
    gpio.MODEL.write_text(model)
    gpio.open_pins().output(25).set(True)
    assert fake_gpio.level(tmp_path / "gpiochip4", 25)
    assert rpi.levels == {}


def test_a_pi_4_without_rpi_gpio_uses_gpiod(rpi, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "RPi.GPIO", None)
    gpio.open_pins().output(25).set(True)
    assert fake_gpio.level(tmp_path / "gpiochip4", 25)


@pytest.mark.parametrize("library", ["gpiod", "rpi.gpio"])
def test_a_pin_that_does_not_exist_is_an_os_error(rpi, library):
    with pytest.raises(OSError, match="pin 99"):
        gpio.open_pins(library).input(99)
