"""Each engine on an emulated Pi 4, against the same on this machine. Run by scripts/test-arm."""

import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from heedful.audio.samples import RATE, silence
from tests.rig.service import user_saying

ARM = Path(os.environ.get("HEEDFUL_ARM", ""))
pytestmark = [pytest.mark.long, pytest.mark.skipif(not ARM.name, reason="run scripts/test-arm")]


def here(*arguments):
    return output([sys.executable, *arguments])


def on_arm(*arguments):
    emulator = [ARM / "qemu-aarch64", "-cpu", "cortex-a72", "-L", ARM / "root"]
    program = f"{ARM}/heedful/daemon:{ARM}/heedful/hardware"
    return output([*emulator, ARM / "root/usr/bin/python3", *arguments], PYTHONPATH=program)


def output(command, **environment):
    done = subprocess.run(command, env=os.environ | environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    speech = tmp_path_factory.mktemp("arm") / "speech.npy"
    request = user_saying("Hey Jarvis, set a timer for five minutes.")
    np.save(speech, np.concatenate([silence(RATE), request, silence(RATE // 2)]))

    def results(engine):
        script = Path(__file__).with_name("results.py")
        ours, theirs = (json.loads(run(script, engine, speech)) for run in (here, on_arm))
        assert (ours["machine"], theirs["machine"]) == ("x86_64", "aarch64")
        print(f"x86_64:  {ours['result']!s:.100}\naarch64: {theirs['result']!s:.100}")
        return ours["result"], theirs["result"]

    return results


@pytest.mark.parametrize("engine", ["porcupine", "microwakeword"])
def test_the_wake_word_ends_at_the_same_block(results, engine):
    ours, theirs = results(f"wake_word:{engine}")
    assert len(ours) == 1
    assert theirs == pytest.approx(ours, abs=2)


@pytest.mark.parametrize(
    ("engine", "tolerance"),
    [("silero", 0.001), ("sound_judge", 0.05), ("voiceprint", 0.01), ("playback", 1e-5)],
)
def test_the_same_numbers(results, engine, tolerance):
    ours, theirs = results(engine)
    assert np.ptp(ours) > 0.1
    assert theirs == pytest.approx(ours, abs=tolerance)


@pytest.mark.parametrize("engine", ["moonshine", "vosk"])
def test_the_same_words(results, engine):
    ours, theirs = results(engine)
    assert ours
    assert theirs == ours


def test_the_voice_has_the_same_timing_and_level(results):
    ours, theirs = results("piper")
    assert ours["ends"][-1] > 0.5
    assert theirs["ends"] == pytest.approx(ours["ends"], abs=0.025)
    assert theirs["level_db"] == pytest.approx(ours["level_db"], abs=0.5)


@pytest.mark.parametrize("canceller", ["kalman", "speex", "aec3"])
def test_as_much_echo_is_removed_and_the_user_is_noticed_alike(results, canceller):
    ours, theirs = results(f"echo:{canceller}")
    assert ours["removed_db"] > 3
    assert theirs["removed_db"] == pytest.approx(ours["removed_db"], abs=1)
    assert max(ours["near_voice"]) > 0.6
    assert np.abs(np.subtract(theirs["near_voice"], ours["near_voice"])).mean() < 0.02


def test_a_typed_request_gets_the_same_answer():
    request = ("-m", "heedful", "ask", "what is twelve times seven")
    answer = here(*request)
    assert "84" in answer
    assert on_arm(*request) == answer
