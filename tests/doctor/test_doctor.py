import json
import os
import time
from types import SimpleNamespace
from unittest import mock

import pytest

from heedful.audio.samples import RATE, silence
from heedful.cli.main import main
from heedful.config.audio import AudioSettings
from heedful.config.settings import Settings
from heedful.doctor import speed
from heedful.doctor.acoustic import measure_sound
from heedful.doctor.probe import noise
from tests.rig.virtual_card import VirtualCard


@pytest.fixture
def doctor(tmp_path, capsys):
    def doctor(topic, config=""):
        (tmp_path / "heedful.toml").write_text(config)
        code = main(["doctor", "--json", "--only", topic, "--config", str(tmp_path / "heedful.toml")])
        return code, "\n".join(f"{f['verdict']}: {f['text']}" for f in json.loads(capsys.readouterr().out))

    return doctor


def test_a_bad_config_is_a_fault_with_the_nearest_key(doctor):
    code, said = doctor("config", "[panel]\nbrightnes = 5")
    assert code == 1
    assert "the closest is panel.brightness" in said


def test_missing_models_come_with_the_command_that_fetches_them(doctor, tmp_path):
    code, said = doctor("models", f'models.directory = "{tmp_path}/none"')
    assert code == 1
    assert "run `heedful models fetch silero-vad`" in said
    assert "vosk" not in said


def test_a_state_folder_that_cannot_be_made_is_a_fault(doctor, tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("HEEDFUL_STATE_DIR", str(tmp_path / "file/state"))
    assert doctor("storage")[1].startswith("fault: user")


def test_the_program_that_holds_the_card_is_named(doctor, plug_in):
    proc = plug_in("lite")
    (proc / "asound/card0/pcm0c/sub0/status").write_text("state: RUNNING\nowner_pid   : 1\n")
    (proc / "1").mkdir()
    (proc / "1/comm").write_text("pipewire\n")
    access = os.access
    for allowed, reason in ((True, "held by pipewire (pid 1)"), (False, "add that user to the group audio")):
        with (
            mock.patch("os.access", lambda p, m, a=allowed: a if "/dev/snd" in str(p) else access(p, m)),
            mock.patch("pyaudio.PyAudio.get_device_count", return_value=0),
        ):
            code, said = doctor("sound")
        assert code == 1
        assert reason in said


def test_panel_faults_are_warnings_with_their_fixes(doctor, plug_in, usb_array, tmp_path, monkeypatch):
    monkeypatch.setattr("heedful_hardware.leds.SPI", tmp_path / "spidev0.1")
    plug_in("2-mic-hat-v2")
    code, said = doctor("panel")
    assert code == 0
    assert "dtparam=spi=on" in said
    plug_in("xvf3800")
    usb_array.firmware = (2, 0, 6)
    assert "flash 2.0.10" in doctor("panel")[1]
    usb_array.failure = PermissionError(13, "Access denied")
    assert "plugdev" in doctor("panel")[1]


@pytest.mark.parametrize(("cost", "setting"), [(0.3, ""), (1.2, 'hearing.recogniser = "moonshine"')])
def test_moonshine_is_recommended_when_vosk_cannot_keep_up(monkeypatch, cost, setting):
    heard_s = []
    monkeypatch.setattr(time, "perf_counter", lambda: cost * max(heard_s, default=0.0))
    vosk = SimpleNamespace(
        name="vosk", streaming=True, transcribe=lambda _, a, __: heard_s.append(len(a) / RATE)
    )
    engines = mock.Mock(recogniser=vosk)
    *_, finding = speed.time_hearing(Settings(), engines, silence(5 * RATE))
    assert finding.setting == setting


@pytest.mark.realtime
def test_an_unused_loopback_and_clipping_are_found():
    settings = Settings(audio=AudioSettings(input="six", channels=6, buffer_ms=200))
    with VirtualCard(echo_db=6) as card, mock.patch.dict(os.environ, card.environment):
        findings = {finding.topic: finding for finding in measure_sound(settings, 20 * noise(1.0))}
    assert findings["reference"].setting == "audio.loopback_channels = [5]"
    assert findings["clipping"].verdict == "warning"
