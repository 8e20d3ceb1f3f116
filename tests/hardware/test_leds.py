"""The drivers' bytes, against the vendors' documented protocols."""

import struct
import typing
from unittest import mock

import pytest

from heedful.conversation.notes import Phase
from heedful_hardware import leds
from heedful_hardware.looks import DARK, LOOKS, Look
from heedful_hardware.usb_control import MuteSwitch, UsbControl

COLOUR = Look((0x11, 0x22, 0x33), "#")


def test_every_phase_looks_different_on_a_ring_and_on_one_led():
    assert set(LOOKS) == set(typing.get_args(Phase))
    moments = [tenth / 10 + 0.01 for tenth in range(60)]
    for count in (1, 3, 12):
        films = {str([look.pixels(t, count, 0.01) for t in moments]) for look in LOOKS.values()}
        assert len(films) == len(LOOKS)
    assert len({str([look.lit(t) for t in moments]) for look in LOOKS.values()}) == len(LOOKS)
    assert not any(LOOKS["idle"].lit(t) or set(LOOKS["idle"].pixels(t, 12, 1)) != {DARK} for t in moments)


def test_apa102_frames_are_blue_green_red_at_8_mhz_and_the_power_pin_follows(tmp_path, monkeypatch):
    monkeypatch.setattr(leds, "SPI", tmp_path / "spidev0.1")
    leds.SPI.touch()
    power = mock.Mock()
    with mock.patch("fcntl.ioctl") as ioctl:
        ring = leds.Apa102(3, power)
    assert ioctl.call_args.args[1:] == (0x40046B04, struct.pack("<I", 8_000_000))
    ring.show(COLOUR, 0, 1.0)
    ring.show(COLOUR, 1, 1.0)
    ring.show(COLOUR, 2, 0.5)
    ring.close()
    assert leds.SPI.read_bytes().hex() == "".join(
        f"00000000{led * 3}00000000" for led in ("ff332211", "ff1a1109")
    )
    assert power.mock_calls == [mock.call.set(True), mock.call.set(False), mock.call.close()]


def test_apa102_without_spi_lets_its_power_pin_go(tmp_path, monkeypatch):
    monkeypatch.setattr(leds, "SPI", tmp_path / "absent")
    power = mock.Mock()
    with pytest.raises(FileNotFoundError):
        leds.Apa102(12, power)
    power.close.assert_called_once()


def test_the_xvf3000_gets_twelve_colours_and_its_centre_led_is_put_out(usb_array):
    leds.Xvf3000Ring(UsbControl("2886:0018")).show(COLOUR, 0, 1.0)
    assert usb_array.written == [
        (0x1C, 0x22, b"\0"),
        (0x1C, 0x20, b"\x1f"),
        (0x1C, 6, b"\x11\x22\x33\0" * 12),
    ]


def test_the_xvf3800_gets_a_little_endian_colour_and_the_solid_effect(usb_array):
    ring = leds.Xvf3800Ring(UsbControl("2886:001a"))
    ring.show(COLOUR, 0, 1.0)
    ring.show(LOOKS["idle"], 0, 1.0)
    assert usb_array.written == [(20, 16, b"\x33\x22\x11\0"), (20, 12, b"\3"), (20, 16, bytes(4))]


def test_the_mute_switch_is_pin_30_and_a_busy_chip_is_asked_again_but_not_for_ever(usb_array):
    switch = MuteSwitch(UsbControl("2886:001a"))
    switch.set(True)
    assert usb_array.written == [(20, 1, bytes([30, 1]))]
    usb_array.busy_answers = 3
    assert switch.muted()
    usb_array.busy_answers = 1000
    with pytest.raises(OSError, match="refused"):
        switch.muted()
