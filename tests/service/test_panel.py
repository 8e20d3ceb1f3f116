from contextlib import closing

import pytest
import usb.core

from heedful.config.panel import PanelSettings
from heedful.config.settings import Settings
from heedful.service import panel
from heedful.service.panel import Panel
from tests.fakes.handle import RecordingHandle
from tests.rig import fake_gpio
from tests.rig.waiting import wait_for


@pytest.fixture
def handle(monkeypatch):
    monkeypatch.setattr(panel, "RETRY_S", 0.02)
    return RecordingHandle()


def colour(array):
    return next((data for _, command, data in reversed(array.written) if command == 16), None)


def test_the_ring_follows_the_phase_and_the_brightness_and_goes_dark_at_exit(handle, plug_in, usb_array):
    plug_in("xvf3800")
    with closing(Panel(handle, Settings(panel=PanelSettings(brightness=20)))):
        wait_for(lambda: colour(usb_array) == bytes(4), "dark")
        handle.change(phase="muted")
        wait_for(lambda: colour(usb_array) == bytes([0, 0, 51, 0]), "red")
        handle.change(quiet=True)
        wait_for(lambda: colour(usb_array) == bytes([0, 0, 16, 0]), "dimmer red")
    assert colour(usb_array) == bytes(4)


def test_the_mute_switch_and_the_speaker_follow_each_other(handle, plug_in, usb_array):
    plug_in("xvf3800")
    handle.change(muted=True)
    with closing(Panel(handle, Settings())):
        wait_for(lambda: usb_array.muted, "a stored mute to reach the switch")
        usb_array.muted = False
        wait_for(lambda: not handle.status().muted, "the switch to unmute")
        usb_array.muted = True
        wait_for(lambda: handle.status().muted, "the switch to mute")
        handle.set_muted(False)
        wait_for(lambda: not usb_array.muted, "the speaker to unmute the switch")


def test_a_failing_ring_is_one_warning_and_recovers(handle, plug_in, usb_array, caplog):
    plug_in("usb-array-v2")
    usb_array.failure = usb.core.USBError("Access denied", errno=13)
    with closing(Panel(handle, Settings())):
        wait_for(lambda: "without the LEDs" in caplog.text, "the warning")
        for phase in ("listening", "thinking", "speaking"):
            handle.change(phase=phase)
        usb_array.failure = None
        wait_for(lambda: usb_array.written, "the ring to work")
    assert caplog.text.count("Access denied") == 1


def test_a_board_that_is_plugged_in_later_gets_its_ring(handle, plug_in, usb_array):
    plug_in()
    handle.change(phase="fault", fault="missing")
    with closing(Panel(handle, Settings())):
        plug_in("xvf3800")
        handle.change(phase="muted", fault=None)
        wait_for(lambda: any(colour(usb_array) or ()), "the ring")


def test_a_busy_button_pin_is_a_warning_and_the_led_works_on(handle, tmp_path, monkeypatch, caplog):
    monkeypatch.setattr("gpiod.request_lines", fake_gpio.Request)
    chip = fake_gpio.make_chip(tmp_path / "chip")
    settings = Settings(panel=PanelSettings(button_pin=17, led_pin=25, gpio_chip=chip))
    with closing(panel.open_pins("gpiod", chip).input(17)), closing(Panel(handle, settings)):
        wait_for(lambda: "without the button: [Errno 16]" in caplog.text, "the warning")
        handle.change(phase="listening")
        wait_for(lambda: fake_gpio.level(chip, 25), "the LED")
    assert fake_gpio.level(chip, 25) is False
