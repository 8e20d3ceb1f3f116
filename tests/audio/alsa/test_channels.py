import numpy as np
import pytest

from heedful.audio.alsa.channels import ChannelMap
from heedful.audio.alsa.wiring import Wiring
from heedful.audio.samples import BLOCK, RATE
from heedful.doctor.probe import noise

CIRCULAR = Wiring(input_channels=8, microphones=(0, 1, 2, 3, 4, 5), loopback=(6, 7), rotates=True)
CHIME = (0.1 * np.sin(2 * np.pi * 880 * np.arange(RATE) / RATE)).astype(np.float32)


def listen(channels, layout, played):
    """m hears the room and a loud echo, l is a loopback, and x has only its converter's noise."""
    hiss = np.random.default_rng(1).normal(size=(len(played), len(layout)))
    late = np.concatenate([np.zeros(400), played[:-400]])
    kinds = {"m": (1e-3, 1.5), "l": (1e-4, 0.3), "x": (1e-4, 0.0)}
    heard = np.stack([kinds[k][0] * hiss[:, n] + kinds[k][1] * late for n, k in enumerate(layout)], axis=1)
    for start in range(0, len(played) - BLOCK, BLOCK):
        block = slice(start, start + BLOCK)
        channels.observe(heard[block].astype(np.float32), played[block], resting=not played.any())
    return channels


def rotated(layout, by):
    return "".join(np.roll(list(layout), by))


@pytest.mark.parametrize("by", range(8))
@pytest.mark.parametrize("board", ["mmmmmmll", "mmmmxxll"])
@pytest.mark.parametrize("sound", [CHIME, noise(1.0)], ids=["chime", "noise"])
def test_a_microphone_is_found_at_once_and_the_loopback_by_the_first_sound(board, by, sound):
    layout = rotated(board, by)
    channels = listen(ChannelMap(CIRCULAR), layout, 0 * sound)
    assert layout[channels.microphone] == "m"
    listen(channels, layout, sound)
    assert [layout[c] for c in (channels.microphone, *channels.loopback)] == ["m", "l", "l"]
    assert not channels.dead


def test_channels_that_rotate_in_mid_reply_are_found_again():
    channels = listen(ChannelMap(CIRCULAR), "mmmmmmll", 0 * CHIME)
    channels.reset()
    listen(channels, "mmllmmmm", noise(1.0))
    listen(channels, "mmllmmmm", 0 * CHIME)
    assert channels.loopback == [2, 3]


def test_a_dead_loopback_is_not_replaced_by_a_microphone_and_may_come_alive():
    channels = listen(ChannelMap(CIRCULAR), "xxmmmmmm", 0 * CHIME)
    assert listen(channels, "xxmmmmmm", noise(1.0)).dead
    assert not listen(channels, "llmmmmmm", noise(2.0)).dead


def test_a_broken_microphone_is_passed_over():
    assert listen(ChannelMap(Wiring(input_channels=2, microphones=(0, 1))), "xm", 0 * CHIME).microphone == 1
