"""From the cards present and the settings to what is opened."""

import pytest

from heedful.audio.card import CardError
from heedful.config.audio import AudioSettings
from heedful.config.settings import Settings
from heedful.config.tables import Invalid
from heedful.service import sound
from heedful.service.sound import Wirer, find_board, wire


def wiring(**settings):
    audio = AudioSettings(**settings)
    return wire(audio, *find_board(audio))


def test_with_no_board_the_default_devices_are_used(plug_in):
    plug_in("headphones", "webcam")
    found = wiring()
    assert (found.board, found.input, found.output, found.reference) == ("plain", "", "", "software")


def test_a_board_with_a_loopback_uses_it_and_a_raw_microphone(plug_in):
    plug_in("headphones", "webcam", "usb-array-v2-6ch")
    found = wiring()
    assert (found.input, found.output) == ("hw:ArrayUAC10", "hw:ArrayUAC10")
    assert (found.reference, found.microphones[0], found.loopback) == ("loopback", 1, (5,))
    assert wiring(reference="none").microphones == (0,)


@pytest.mark.parametrize("name", ["hw:2,0", "plughw:CARD=Array,DEV=0", "array", "XVF3800", "x: USB (hw:2,0)"])
def test_a_board_is_known_however_its_input_is_named(plug_in, name):
    plug_in("headphones", "webcam", "xvf3800")
    found = wiring(input=name)
    assert (found.board, found.microphones, found.input_channels) == ("xvf3800", (1,), 2)


@pytest.mark.parametrize("name", ["webcam", "default"])
def test_another_input_does_not_get_the_boards_profile(plug_in, name):
    plug_in("webcam", "xvf3800")
    assert wiring(input=name).board == "plain"


@pytest.mark.parametrize("board", ["xvf3800", "usb-array-v2-6ch", "6-mic-circular"])
def test_playing_on_another_card_is_said_plainly_and_falls_back(plug_in, board):
    plug_in("headphones", board)
    found = wiring(output="headphones")
    assert (found.reference, found.output_channels) == ("software", 0)
    assert "echo reference is dead" in found.warnings[0]


def test_a_board_that_cannot_play_leaves_the_output_to_the_default(plug_in):
    plug_in("headphones", "4-mic-hat")
    assert (wiring().output, wiring().warnings) == ("", ())


def test_an_unplugged_board_is_waited_for_and_found_under_its_new_number(plug_in, monkeypatch):
    levelled = []
    monkeypatch.setattr(
        sound, "set_levels", lambda card, levels: levelled.append((card.number, levels)) or []
    )
    wirer = Wirer(AudioSettings(mixer={"PCM Playback Volume,1": 40}))
    plug_in("xvf3800", "webcam")
    wirer.prepare()
    plug_in("webcam")
    with pytest.raises(
        CardError, match=r"XVF3800 .* is missing \(the sound cards present: C920\); check its USB"
    ):
        wirer.prepare()
    plug_in("webcam", "headphones", "xvf3800")
    assert wirer.prepare().input == "hw:Array"
    levels = {"PCM Playback Volume": "100%", "PCM Playback Volume,1": 40}
    assert levelled == [(0, levels), (2, levels)]


def test_a_hat_that_lost_its_driver_says_so(plug_in):
    plug_in("headphones")
    with pytest.raises(CardError, match=r"snd-soc-ac108 driver.*kernel update"):
        sound.make_card(Settings(audio=AudioSettings(board="6-Mic-Circular"))).open(None)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"board": "respeaker"}, "is not a board; use auto or one of"),
        ({"microphone_channel": 2, "loopback_channels": (2,)}, "must differ"),
        ({"channels": 2, "loopback_channels": (2,)}, "too few"),
        ({"mixer": {"Volume": [1]}}, "whole number"),
    ],
)
def test_contradictory_settings_are_refused(settings, message):
    with pytest.raises(Invalid, match=message):
        AudioSettings(**settings)
