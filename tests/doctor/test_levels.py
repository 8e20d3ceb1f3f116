import os

import pytest

from heedful.config.audio import AudioSettings
from heedful.doctor.levels import check_levels

LISTING = """Simple mixer control 'PCM',0
  Capabilities: pvolume pswitch
  Playback channels: Front Left - Front Right
  Limits: Playback 0 - 60
  Mono:
  Front Left: Playback 60 [100%] [0.00dB] [on]
  Front Right: Playback 40 [67%] [-20.00dB] [on]
Simple mixer control 'PCM',1
  Capabilities: pvolume pvolume-joined pswitch pswitch-joined
  Playback channels: Mono
  Limits: Playback 0 - 60
  Mono: Playback 60 [100%] [0.00dB] [off]
Simple mixer control 'Mic',0
  Capabilities: pvolume pswitch
  Mono: Playback 0 [0%] [-23.00dB] [off]
Simple mixer control 'Headset',0
  Capabilities: pvolume cvolume pswitch cswitch
  Mono: Playback 57 [95%] [-3.00dB] [on] Capture 0 [0%] [-60.00dB] [off]
"""


@pytest.fixture
def found(plug_in, tmp_path, monkeypatch):
    """Only card 1 has these controls."""
    (tmp_path / "listing").write_text(LISTING)
    (tmp_path / "amixer").write_text(f'#!/bin/sh\n[ "$*" = "-c 1 scontents" ] && cat {tmp_path}/listing\n')
    (tmp_path / "amixer").chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
    plug_in("headphones", "lite")
    return lambda output, **mixer: [found.text for found in check_levels(AudioSettings(mixer=mixer), output)]


def test_each_low_playback_control_of_the_card_in_use_is_named_with_its_fix(found):
    low, muted = found("hw:Lite,0")
    assert "'PCM',0 on Lite is at -20 dB" in low
    assert "amixer -c Lite sset 'PCM',0 0dB" in low
    assert "'PCM',1 on Lite is muted" in muted
    assert found("default") == found("pulse") == []


def test_a_level_that_the_owner_chose_is_not_questioned(found):
    (only,) = found("hw:Lite,0", **{"PCM Playback Volume": 40})
    assert "'PCM',1" in only
