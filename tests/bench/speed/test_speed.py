"""That the speed benchmark measures. How fast the daemon is, is for the benchmark to show."""

import json
import os
import threading
import time

import pytest

from heedful.bench.speed.process import cpu_s, memory_mb
from heedful.cli.main import main
from tests.rig.virtual_card import VirtualCard


def test_workers_time_is_told_apart_and_the_peak_is_remembered():
    pid = os.getpid()
    if os.getpriority(os.PRIO_PROCESS, pid) == 19:
        pytest.skip("no thread can be nicer than this process")
    worked, measured = threading.Event(), threading.Event()

    def work():
        os.nice(1)
        while time.thread_time() < 0.3:
            pass
        worked.set()
        measured.wait()

    threading.Thread(target=work, daemon=True).start()
    worked.wait()
    workers_s = cpu_s(pid) - cpu_s(pid, workers=False)
    measured.set()
    assert workers_s >= 0.25
    before = memory_mb(pid)
    bytearray(b"x" * 50_000_000)
    assert memory_mb(pid, peak=True) >= before + 40


@pytest.mark.realtime
def test_a_quick_run_gives_every_figure(tmp_path, monkeypatch):
    monkeypatch.delenv("HEEDFUL_CORPUS", raising=False)
    with VirtualCard() as card:
        for name, value in card.environment.items():
            monkeypatch.setenv(name, value)
        assert main(["bench", "speed", "--quick", "--out", str(tmp_path)]) == 0
        assert card.played().any()
    figures = {
        figure["name"]: figure["value"] for figure in json.loads((tmp_path / "speed.json").read_text())
    }
    assert len(figures) == 15
    assert figures["requests with no answer"] == 0
    assert figures["... by a plain pipeline"] > 700
    assert all(value > 0 for name, value in figures.items() if "CPU" in name or "median" in name)
    assert not (tmp_path / "state").exists()
