"""Music through real PortAudio and ALSA, judged by a recording of the loudspeaker."""

import json

import numpy as np
import pytest
import soundfile

from heedful.audio.samples import RATE
from tests.rig.service import Daemon, user_saying
from tests.rig.virtual_card import VirtualCard
from tests.rig.waiting import wait_for

pytestmark = pytest.mark.realtime


@pytest.mark.parametrize(("stereo", "left_share"), [("true", 0.0), ("false", 1.0)])
def test_a_song_plays_in_stereo_or_mono_until_it_is_stopped(tmp_path, stereo, left_share):
    (tmp_path / "music").mkdir()
    times = np.arange(44_100 * 60) / 44_100
    left, right = (0.3 * np.sin(2 * np.pi * hertz * times) for hertz in (300, 500))
    soundfile.write(tmp_path / "music/Duet.wav", np.column_stack([left, right]), 44_100)
    config = f'media.folders = ["{tmp_path}/music"]\nmedia.stereo = {stereo}'
    with VirtualCard() as card, Daemon(card, tmp_path, config) as daemon:
        daemon.wait_until("idle")
        wait_for(lambda: "Playing: Duet" in daemon.run("play", "duet", check=False), "the song")
        began = card.position() + 1
        wait_for(lambda: card.position() > began + 2, "two seconds of it")
        spectrum = np.abs(np.fft.rfft(card.played(began)[:RATE] * np.hanning(RATE)))  # of the right channel
        assert spectrum[290:310].max() / spectrum[490:510].max() == pytest.approx(left_share, abs=0.1)

        if stereo == "false":
            card.say(user_saying("Stop.")).wait()
        else:
            daemon.run("stop")
        assert daemon.wait_for_note("music_command")["command"] == "stop"
        assert json.loads(daemon.run("play", "--status", "--json"))["state"] == "paused"
