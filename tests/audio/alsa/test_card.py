"""The card through real PortAudio and ALSA. Tolerances are wide: they catch faults, not slowness."""

import ctypes
import json
import os
from contextlib import closing
from unittest import mock

import numpy as np
import pyaudio
import pytest

from heedful.audio.alsa import portaudio
from heedful.audio.alsa.card import SLEEP_AFTER_S
from heedful.audio.alsa.channels import likeness
from heedful.audio.card import CardError, Pace
from heedful.audio.samples import BLOCK_S, RATE
from heedful.cli.main import main
from heedful.config.audio import AudioSettings
from heedful.config.settings import Settings
from heedful.doctor.probe import Probe, noise
from heedful.service.sound import make_card
from tests.rig.virtual_card import VirtualCard
from tests.rig.waiting import wait_for

pytestmark = pytest.mark.realtime


@pytest.fixture(scope="module")
def virtual():
    with VirtualCard() as card, mock.patch.dict(os.environ, card.environment):
        yield card


def opened(buffer_ms=200, **settings):
    return closing(Probe(make_card(Settings(audio=AudioSettings(buffer_ms=buffer_ms, **settings)))))


@pytest.mark.parametrize(("input_rate", "output_rate"), [(None, None), (44_100, 22_050)])
def test_the_software_reference_leads_the_echo_and_heard_at_is_true(virtual, input_rate, output_rate):
    with opened(input_rate=input_rate, output_rate=output_rate) as probe:
        probe.listen(0.5)
        sound = noise(0.4)
        recording = probe.play(sound)
    heard = recording.microphone[:, None]
    (alike,), (lead,) = likeness(heard, np.concatenate([block.reference for block in recording.blocks]))
    assert alike > 0.9
    assert 0 <= lead < 0.06
    assert recording.start + likeness(heard, sound)[1][0] == pytest.approx(probe.began_at, abs=0.04)
    assert np.allclose(np.diff([block.end for block in recording.blocks]), BLOCK_S)


@pytest.mark.parametrize("flush", ["auto", "keep"])
def test_a_flush_drops_a_long_buffer_unless_the_board_forbids_it(virtual, flush):
    with opened(buffer_ms=800, flush=flush) as probe:
        assert (probe.time_flush(0, after_s=0.2) < 0.4) == (flush == "auto")
        assert np.abs(probe.play(noise(0.1)).microphone).max() > 0.01


@pytest.mark.parametrize(
    ("board", "stereo"), [({}, True), ({"board": "usb-array-v2-6ch", "input": "six"}, False)]
)
def test_music_is_stereo_where_the_reference_has_both_channels(virtual, board, stereo):
    with opened(output_rate=RATE, **board) as probe:
        assert all(block.side is None for block in probe.listen(0.5).blocks)
        probe.mixer.music.set_level(1, stereo=True, held=False)
        probe.mixer.music.add(np.random.default_rng(0).normal(0, 0.1, (RATE, 2)).astype(np.float32), 0)
        recording = probe.listen(0.8)
    assert any(block.side is not None for block in recording.blocks) == stereo
    left = [block.reference + (0 if block.side is None else block.side) for block in recording.blocks]
    assert likeness(recording.microphone[:, None], np.concatenate(left))[0][0] > 0.85  # the sum has 0.7


def test_a_rotated_loopback_is_found(virtual):
    with opened(board="6-mic-circular", input="eight_rotated") as probe:
        probe.listen(0.4)
        blocks = probe.play(noise(0.5)).blocks
        assert (probe.card.reference, probe.card.describe()["loopback_channels"]) == ("loopback", [0, 1])
    microphone, reference = (
        np.concatenate([getattr(b, n) for b in blocks]) for n in ("microphone", "reference")
    )
    assert np.abs(microphone - virtual.echo_gain * reference).max() < 0.003


def test_a_dead_loopback_is_reported_and_replaced(virtual, caplog):
    with opened(board="usb-array-v2-6ch", input="six", output="elsewhere") as probe:
        assert probe.card.reference == "loopback"
        blocks = probe.play(noise(1.0)).blocks
        assert probe.card.reference == "software"
    assert caplog.text.count("does not carry what is played") == 1
    switch = next(n for n, block in enumerate(blocks) if block.realign and block.reference.any())
    assert np.abs(blocks[switch + 1].reference).max() > 0.01


def test_the_clock_runs_on_across_openings(virtual):
    with opened() as probe:
        before = probe.listen(0.1).blocks[-1].end
        probe.card.close()
        wait_for(lambda: probe.card.now() > before + 0.3, "the clock")
        probe.card.open(probe.mixer)
        assert probe.card.read().end > before + 0.3


def dozed(probe):
    """Whether the output has gone to sleep."""
    probe.card.set_pace(Pace(12, output_may_sleep=True))
    blocks = probe.listen(SLEEP_AFTER_S + 0.5).blocks
    assert np.allclose(np.diff([block.end for block in blocks]), BLOCK_S)
    return probe.card.describe()["output_asleep"]


def test_the_first_sound_after_a_sleep_is_whole_and_has_its_reference(virtual):
    sound = noise(0.4)
    with opened() as probe:
        assert dozed(probe)
        since = virtual.position()
        recording = probe.play(sound)
    played = virtual.played(since)
    start = round(likeness(played[:, None], sound)[1][0] * RATE)
    for part in (slice(0, 160), slice(-160, None)):
        assert np.corrcoef(played[start : start + len(sound)][part], sound[part])[0, 1] > 0.7
    reference = np.concatenate([block.reference for block in recording.blocks])
    (alike,), (lead,) = likeness(recording.microphone[:, None], reference)
    assert alike > 0.9
    assert 0 <= lead < 0.06


@pytest.mark.parametrize("settings", [{"keep_awake": True}, {"flush": "keep"}, {"reference": "none"}])
def test_an_output_that_must_keep_running_never_sleeps(virtual, settings):
    with opened(**settings) as probe:
        assert not dozed(probe)


def test_playback_goes_on_while_the_interpreter_is_held(virtual):
    with opened() as probe:
        probe.start(noise(2.0))
        ctypes.PyDLL(None).sleep(1)
        probe.listen(0.1)
        facts = probe.card.describe()
    assert (facts["underruns"], facts["overruns"]) == (0, 0)


def test_a_card_lost_while_its_buffer_grows_can_still_be_closed(virtual):
    with opened(buffer_ms=60) as probe, pytest.raises(CardError, match="cannot open the sound output"):
        probe.card._opening.loudspeaker._underrun_times.extend([0.0] * 3)
        with mock.patch.object(portaudio._LIBRARY, "Pa_OpenStream", return_value=pyaudio.paDeviceUnavailable):
            probe.listen(30)


def test_a_grown_buffer_shrinks_again_once_playback_is_calm_and_silent(virtual):
    with opened(buffer_ms=60) as probe:
        loudspeaker = probe.card._opening.loudspeaker
        loudspeaker._underrun_times.extend([0.0] * 3)
        probe.start(noise(3.0))
        probe.listen(0.1)
        with mock.patch("heedful.audio.alsa.loudspeaker._SHRINK_AFTER_S", 0.0):
            probe.listen(0.3)
            assert loudspeaker.buffer_ms == 120
            wait_for(lambda: probe.listen(0.1) and loudspeaker.buffer_ms == 60, "the usual buffer")
        assert np.abs(probe.play(noise(0.1)).microphone).max() > 0.01


def test_keep_awake_never_plays_digital_silence(virtual):
    with opened(keep_awake=True) as probe:
        wait_for(lambda: probe.listen(0.05) and virtual.played()[-RATE // 20 :].any(), "the hiss")
        assert np.abs(virtual.played()[-RATE // 20 :]).max() < 0.0005


def test_a_missing_device_is_named_with_those_that_exist(virtual):
    with pytest.raises(CardError, match=r"'ReSpeaker' is missing for user \w+\. .*'microphone'"):
        opened(input="ReSpeaker")


def test_devices_marks_what_would_be_used(virtual, tmp_path, capsys):
    (tmp_path / "heedful.toml").write_text('audio.input = "Eight_Rot"')
    assert main(["devices", "--json", "--config", str(tmp_path / "heedful.toml")]) == 0
    devices = json.loads(capsys.readouterr().out)["devices"]
    chosen = {device["name"]: device["chosen_as"] for device in devices if device["chosen_as"]}
    assert chosen == {"eight_rotated": ["input"], "default": ["output"]}
