"""Where a board with no output of its own plays."""

import pytest

from heedful.config.audio import AudioSettings
from heedful.service import sound


@pytest.fixture
def wirer(monkeypatch):
    monkeypatch.setattr(sound, "set_levels", lambda *_: [])
    return sound.Wirer(AudioSettings())


@pytest.mark.parametrize(
    ("cards", "output"),
    [
        (("headphones", "hdmi", "4-mic-hat", "webcam", "usb-loudspeaker"), "hw:UACDemoV10"),
        (("hdmi", "4-mic-hat", "webcam", "headphones"), "hw:Headphones"),
        (("hdmi", "4-mic-hat"), ""),
    ],
)
def test_a_usb_loudspeaker_comes_first_and_then_the_socket(plug_in, wirer, cards, output):
    plug_in(*cards)
    assert wirer.prepare().output == output


def test_an_unplugged_usb_loudspeaker_is_waited_for(plug_in, wirer):
    plug_in("headphones", "4-mic-hat", "usb-loudspeaker")
    wirer.prepare()
    plug_in("headphones", "4-mic-hat")
    assert wirer.prepare().output == "hw:UACDemoV10"
