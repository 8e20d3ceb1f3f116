"""A USB array's chip, against a fake at the level of control transfers."""

import numpy as np
import pytest

from heedful.audio.card import CardError
from heedful.config.audio import AudioSettings
from heedful.service import sound
from tests.rig.waiting import wait_for

REBOOT = (48, 7, b"\x01")
HISS = np.random.default_rng(0).integers(-2, 3, 4800).astype(np.float32) / 32768
DEAD = {"all zeros": HISS * 0, "four samples in 48": (HISS + 0.1) * (np.arange(4800) % 48 < 4)}


@pytest.fixture
def opening(plug_in, usb_array, monkeypatch):
    """Call it as the card would open: it gives the chip, started."""
    monkeypatch.setattr(sound, "set_levels", lambda *_: [])
    wirer, chips = sound.Wirer(AudioSettings()), []

    def opening(board="xvf3800"):
        for chip in chips:
            chip.close()
        plug_in(board)
        chips.append(wirer.prepare().chip)
        chips[-1].start()
        return chips[-1]

    yield opening
    chips[-1].close()


def capture(chip, samples, seconds):
    for _ in range(seconds * 8):
        chip.inspect(samples, 1 / 8)


@pytest.mark.parametrize("dead", DEAD.values(), ids=DEAD)
def test_a_dead_start_gets_one_reboot_and_another_only_after_it_has_worked(opening, usb_array, dead):
    with pytest.raises(CardError, match="being restarted"):
        capture(opening(), dead, 5)
    capture(opening(), dead, 60)
    assert usb_array.written == [REBOOT]
    capture(opening(), HISS, 3)
    with pytest.raises(CardError):
        capture(opening(), dead, 5)
    assert usb_array.written == [REBOOT] * 2


def test_a_muted_array_is_left_alone_and_so_is_one_that_has_worked(opening, usb_array):
    usb_array.muted = True
    chip = opening()
    capture(chip, HISS * 0, 21)
    usb_array.muted = False
    capture(chip, HISS * 0, 1)
    capture(chip, HISS, 2)
    capture(chip, HISS * 0, 20)
    assert usb_array.written == []


def test_an_array_that_cannot_be_reached_is_one_warning(opening, usb_array, caplog):
    usb_array.failure = OSError("Access denied")
    capture(opening(), HISS * 0, 20)
    assert caplog.text.count("could not be restarted (Access denied)") == 1


def test_no_other_chip_is_sent_a_reboot(opening, usb_array):
    capture(opening("usb-array-v2"), HISS * 0, 20)
    assert usb_array.written == []


@pytest.mark.parametrize("board", ["xvf3800", "usb-array-v2", "usb-array-v2-6ch"])
def test_the_direction_is_followed_and_forgotten_when_the_array_fails(opening, usb_array, board):
    chip = opening(board)
    for usb_array.direction in (300, 45):
        wait_for(lambda: chip.direction == usb_array.direction, "the direction")
    usb_array.failure = OSError("No such device")
    wait_for(lambda: chip.direction is None, "it to be forgotten")
