import os
import re
from pathlib import Path

import pytest

from heedful_hardware.__main__ import detect
from heedful_hardware.boards import board_of, boards
from heedful_hardware.cards import holders, set_levels, sound_cards
from tests.rig.fake_boards import CARDS

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize("name", CARDS)
def test_each_card_is_known_by_what_the_kernel_says(plug_in, name):
    plug_in("headphones", name)
    assert board_of(sound_cards()[1]).name == (name if name in boards() else "plain")


@pytest.mark.parametrize("board", boards().values(), ids=boards())
def test_a_profile_agrees_with_itself_and_is_documented(board):
    channels = [*board.microphones, *board.loopback, *[board.processed] * (board.processed is not None)]
    assert len(set(channels)) == len(channels) > 0
    assert not board.capture_channels or max(channels) < board.capture_channels
    assert bool(board.loopback) == (board.reference == "loopback")
    assert board.reference != "none" or board.processed is not None
    assert (board.leds == "none") == (board.led_count == 0)
    assert f"`{board.name}`" in (ROOT / "docs/boards.md").read_text()
    if board.leds.startswith("xvf"):
        products = re.search(r'idProduct}=="(.*?)"', (ROOT / "systemd/60-heedful.rules").read_text())[1]
        assert board.usb_id.removeprefix("2886:") in products.split("|")


@pytest.mark.parametrize(
    ("addresses", "name"),
    [
        ({0x1A}, "2-mic-hat-v1"),
        ({0x18}, "2-mic-hat-v2"),
        ({0x3B}, "4-mic-hat"),
        ({0x1A, 0x35, 0x3B}, "6-mic-circular"),
        (set(), "plain"),
    ],
)
def test_a_hat_with_no_overlay_is_known_by_its_codecs(plug_in, addresses, name):
    plug_in("headphones")
    assert detect(addresses).name == name


def test_the_holder_of_a_card_is_named(plug_in):
    proc = plug_in("lite")
    (proc / "asound/card0/pcm0c/sub0/status").write_text("state: RUNNING\nowner_pid   : 812\n")
    (proc / "812").mkdir()
    (proc / "812/comm").write_text("pipewire\n")
    assert holders(sound_cards()[0]) == {812: "pipewire"}


def test_mixer_levels_are_set_one_by_one_and_failures_returned(plug_in, tmp_path, monkeypatch):
    plug_in("headphones", "xvf3800")
    amixer = tmp_path / "amixer"
    amixer.write_text(f'#!/bin/sh\necho "$*" >>{tmp_path}/calls\ncase "$*" in *Absent*) exit 1; esac\n')
    amixer.chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
    levels = {"Absent": 1, "PCM Playback Volume,1": -5, "AGC Switch": False}
    assert set_levels(sound_cards()[1], levels) == ["Absent"]
    assert (tmp_path / "calls").read_text().splitlines()[1:] == [
        "-q -c 1 -- cset name='PCM Playback Volume',index=1 -5",
        "-q -c 1 -- cset name='AGC Switch',index=0 off",
    ]
