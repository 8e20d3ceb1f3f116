import json
import os
import time
from types import SimpleNamespace
from unittest import mock

import pytest

from heedful.audio.samples import RATE, silence
from heedful.cli.main import main
from heedful.config.audio import AudioSettings
from heedful.config.places import state_directory
from heedful.config.settings import Settings
from heedful.doctor import speed
from heedful.doctor.acoustic import measure_sound
from heedful.doctor.probe import noise
from heedful.store.database import FILE_NAME
from tests.rig.virtual_card import VirtualCard


@pytest.fixture
def doctor(tmp_path, capsys):
    def doctor(topic, config=""):
        (tmp_path / "heedful.toml").write_text(config)
        capsys.readouterr()
        code = main(["doctor", "--json", "--only", topic, "--config", str(tmp_path / "heedful.toml")])
        return code, "\n".join(f"{f['verdict']}: {f['text']}" for f in json.loads(capsys.readouterr().out))

    return doctor


@pytest.mark.parametrize(
    ("config", "cause"),
    [
        ("panel.brightnes = 5", "the closest is panel.brightness"),
        ('wake.word = "hey toaster"', "it knows alexa"),
        ('voice.model = "ljspeech"', "use one of en_US-ljspeech-medium"),
        ('voice.file = "gone.onnx"', "gone.onnx is missing"),
        ('skills.folders = "gone"', "skills.folders: cannot read"),
        ('[[commands]]\nsentences = ["open (the"]\nrun = ["true"]', "bracket that is not closed"),
    ],
)
def test_whatever_setting_would_stop_the_daemon_is_a_fault(doctor, config, cause):
    code, said = doctor("config", config)
    assert code == 1
    assert cause in said


def test_a_confirmation_that_guards_nothing_is_a_warning_and_no_model_is_needed(doctor):
    code, said = doctor("config", 'models.directory = "none"\nskills.confirm = ["timers.cancel", "List.*:a"]')
    assert code == 0
    assert said.splitlines()[1:] == [
        "warning: skills.confirm: 'timers.cancel' fits no action, so it guards nothing; "
        "the closest is timer.cancel"
    ]


def test_models_that_are_intact_but_do_not_load_are_a_fault(doctor):
    code, said = doctor("models", 'hearing.vosk_model = "."')
    assert code == 1
    assert "Vosk" in said.splitlines()[-1]


def test_a_damaged_database_is_a_fault_and_is_left_alone(doctor):
    main(["ask", "set a timer for a minute"])
    path = state_directory() / FILE_NAME
    assert doctor("storage")[0] == 0
    path.write_bytes(damaged := path.read_bytes()[:-4096] + b"\xff" * 4096)
    code, said = doctor("storage")
    assert (code, path.read_bytes()) == (1, damaged)
    assert "damaged" in said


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
