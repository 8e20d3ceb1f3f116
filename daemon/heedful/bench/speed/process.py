"""What Linux knows about a process."""

import os
import re
import time
from collections.abc import Container
from pathlib import Path

from heedful.thread_names import SOUND_CARD

CARD_THREADS = (SOUND_CARD, "threaded-ml")
"""PortAudio's, and those of ALSA's PulseAudio plugin."""


def memory_mb(pid: int, peak: bool = False) -> float:
    status = Path(f"/proc/{pid}/status").read_text()
    return int(re.findall(rf"{'VmHWM' if peak else 'VmRSS'}:\s*(\d+)", status)[0]) * 1024 / 1e6


class CpuMeter:
    """The processor time that a process uses from now until `stop`."""

    def __init__(self, pid: int) -> None:
        self._folder = Path(f"/proc/{pid}")
        self._began = self._ended = time.monotonic()
        self._before = self._after = self._read()

    def stop(self) -> None:
        self._ended, self._after = time.monotonic(), self._read()

    def seconds(self, threads: Container[str] | None = None) -> float:
        """Of the whole process, or of the threads with these names that lasted until the stop."""
        return sum(
            used_s - self._before.get(folder, ("", 0.0))[1]
            for folder, (name, used_s) in self._after.items()
            if (folder == self._folder if threads is None else folder != self._folder and name in threads)
        )

    def percent(self, threads: Container[str] | None = None) -> float:
        return 100 * self.seconds(threads) / (self._ended - self._began)

    def _read(self) -> dict[Path, tuple[str, float]]:
        folders = [self._folder, *(self._folder / "task").iterdir()]
        return {folder: _name_and_time(folder) for folder in folders}


def _name_and_time(folder: Path) -> tuple[str, float]:
    try:
        head, _, rest = (folder / "stat").read_text(errors="replace").rpartition(")")
    except (FileNotFoundError, ProcessLookupError):  # a thread that has just ended
        return "", 0.0
    user, system = rest.split()[11:13]
    return head.partition("(")[2], (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")
