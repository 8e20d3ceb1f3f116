"""What Linux knows about a process."""

import os
import re
from pathlib import Path


def memory_mb(pid: int, peak: bool = False) -> float:
    status = Path(f"/proc/{pid}/status").read_text()
    return int(re.findall(rf"{'VmHWM' if peak else 'VmRSS'}:\s*(\d+)", status)[0]) * 1024 / 1e6


def cpu_s(pid: int, workers: bool = True) -> float:
    """The workers are the threads that have made themselves nicer than the main one."""
    used_s, _ = _time_and_niceness(Path(f"/proc/{pid}"))
    if workers:
        return used_s
    usual = os.getpriority(os.PRIO_PROCESS, pid)
    threads = map(_time_and_niceness, Path(f"/proc/{pid}/task").iterdir())
    return used_s - sum(seconds for seconds, niceness in threads if niceness > usual)


def _time_and_niceness(folder: Path) -> tuple[float, int]:
    try:
        fields = (folder / "stat").read_text().rpartition(")")[2].split()
    except (FileNotFoundError, ProcessLookupError):  # a thread that has just ended
        return 0.0, 0
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK"), int(fields[16])
