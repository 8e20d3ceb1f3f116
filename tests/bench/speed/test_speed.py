"""That the speed benchmark measures. How fast the daemon is, is for the benchmark to show."""

import json
import mmap
import os
import threading
import time
from pathlib import Path

import pytest

from heedful.bench.speed.process import CpuMeter, memory_mb
from heedful.cli.main import main
from heedful.thread_names import named
from tests.rig.virtual_card import VirtualCard


def test_a_threads_time_is_told_apart_by_its_name():
    worked, measured = threading.Event(), threading.Event()

    def work():
        while time.thread_time() < 0.3:
            pass
        worked.set()
        measured.wait()

    meter = CpuMeter(os.getpid())
    with named("a (busy) one"):
        threading.Thread(target=work, daemon=True).start()
    worked.wait()
    meter.stop()
    measured.set()
    assert meter.seconds() >= 0.25
    assert 0.25 <= meter.seconds(["a (busy) one"]) <= 0.35
    assert meter.seconds(["another"]) == 0
    assert "busy" not in Path("/proc/thread-self/comm").read_text()


def test_the_peak_of_memory_is_remembered():
    pid = os.getpid()
    before = memory_mb(pid)
    with mmap.mmap(-1, 50_000_000) as fresh:  # the heap could give pages that are resident already
        for at in range(0, len(fresh), mmap.PAGESIZE):
            fresh[at] = 1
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
    assert len(figures) == 17
    assert figures["requests with no answer"] == 0
    assert figures["... by a plain pipeline"] > 700
    assert all(value > 0 for name, value in figures.items() if "CPU" in name or "median" in name)
    assert not (tmp_path / "state").exists()
