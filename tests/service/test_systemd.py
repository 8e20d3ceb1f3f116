import re
import subprocess
from contextlib import closing
from pathlib import Path

import pytest

from heedful.service.systemd import Notifier
from tests.fakes.handle import RecordingHandle
from tests.rig.waiting import wait_for

UNIT = Path(__file__).parents[2] / "systemd/heedful.service"


def test_the_watchdog_goes_hungry_while_the_speaker_is_stalled(monkeypatch):
    monkeypatch.setenv("WATCHDOG_USEC", "40000")
    handle, told = RecordingHandle(), []
    handle.stalled_s = lambda: 60.0
    with closing(Notifier(handle, "computer", told.append)):
        wait_for(lambda: told, "the first message")
        handle.change(phase="speaking", volume=40)
        wait_for(lambda: len(told) > 1, "the new status")
        assert told == ['STATUS=waiting for "computer", volume 70\nREADY=1', "STATUS=speaking, volume 40"]
        handle.stalled_s = lambda: 0.1
        wait_for(lambda: told.count("WATCHDOG=1") > 2, "the watchdog to be fed")


@pytest.mark.parametrize(
    "check", [("verify", "--recursive-errors=no"), ("security", "--offline=true", "--threshold=25")]
)
def test_systemd_accepts_the_unit_and_its_exposure(tmp_path, check):
    unit = tmp_path / UNIT.name
    unit.write_text(re.sub(r"/usr/local/bin/heedful", "/bin/true", UNIT.read_text()))
    done = subprocess.run(["systemd-analyze", *check, unit], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def test_the_sandbox_lets_the_clock_be_read_and_gives_no_right_to_set_it():
    settings = [line.split("=", 1) for line in UNIT.read_text().splitlines() if re.match(r"\w+=", line)]
    last_filter = [value for key, value in settings if key == "SystemCallFilter"][-1]
    assert "clock_adjtime" in last_filter.split()
    assert "ProtectClock" not in dict(settings)
    assert dict(settings)["CapabilityBoundingSet"] == ""
