"""What needs no user: measured from outside on `heedful run`, with the real sound card and an empty store."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from statistics import median

from heedful.bench.barge_in.rig import replies_in
from heedful.bench.speed.figure import Figure
from heedful.bench.speed.process import CARD_THREADS, CpuMeter, memory_mb
from heedful.errors import HeedfulError
from heedful.service.client import NotRunning, call

_HEEDFUL = (sys.executable, "-m", "heedful")
_PATIENCE_S = 60.0
_CARD_PATIENCE_S = 8.0
_REPEATS = 5
_SETTLING_SHARE = 0.4  # of the time measured: the models and the output take some seconds to come to rest


class OwnDaemon:
    def __init__(self, config: Path | None, log: Path) -> None:
        self._log = log
        self._began = time.monotonic()
        with log.open("wb") as file:
            command = [*_HEEDFUL, "run", *(["--config", str(config)] if config else [])]
            self.process = subprocess.Popen(command, stdout=file, stderr=file)

    def wait_until_ready(self) -> float:
        """Seconds since it was started."""
        self.wait_for(_answers, "start")
        self.wait_for(lambda: call("status")["fault"] is None, "open the sound card", _CARD_PATIENCE_S)
        return time.monotonic() - self._began

    def wait_for(
        self, condition: Callable[[], bool], what: str, timeout_s: float = _PATIENCE_S, every_s: float = 0.02
    ) -> None:
        deadline = time.monotonic() + timeout_s
        while not condition():
            if self.process.poll() is not None or time.monotonic() > deadline:
                last_words = self._log.read_text(errors="replace").strip().rpartition("\n")[2]
                raise HeedfulError(f"the daemon under test did not {what} ({last_words})")
            time.sleep(every_s)


def _answers() -> bool:
    try:
        return bool(call("status"))
    except NotRunning:
        return False


@contextmanager
def own_daemon(config: Path | None) -> Iterator[OwnDaemon]:
    """A `heedful run` with a state folder of its own. Meanwhile this process's commands go to it."""
    with tempfile.TemporaryDirectory(prefix="heedful-") as state:
        usual = os.environ.copy()
        os.environ.update(HEEDFUL_STATE_DIR=state, HEEDFUL_SOCKET=f"{state}/control.sock")
        daemon = OwnDaemon(config, Path(state) / "log")
        try:
            yield daemon
        finally:
            os.environ.clear()
            os.environ.update(usual)
            daemon.process.terminate()
            with suppress(subprocess.TimeoutExpired):
                daemon.process.wait(_PATIENCE_S)
            daemon.process.kill()


def measure_on_card(config: Path | None, seconds: float) -> Iterator[Figure]:
    with own_daemon(config) as daemon:
        pid = daemon.process.pid
        yield Figure("start to ready", daemon.wait_until_ready(), "s")
        time.sleep(_SETTLING_SHARE * seconds)
        yield from _cpu("waiting", "for the wake word", pid, seconds)
        for command in ("--help", "status"):
            runs = (_run_ms([*_HEEDFUL, command]) for _ in range(_REPEATS))
            yield Figure(f"heedful {command}, median", median(runs), "ms")

        text = " ".join(replies_in("en")["everyday"])
        _start_speaking(daemon, text)
        yield from _cpu("speaking", "and listening, synthesis apart", pid, seconds)
        stops = [_stop_ms(daemon)]
        for _ in range(_REPEATS - 1):
            _start_speaking(daemon, text)
            stops.append(_stop_ms(daemon))
        yield Figure("stop command to the flush, median", median(stops), "ms")
        yield Figure("resident memory, peak", memory_mb(pid, peak=True), "MB")


def _cpu(doing: str, detail: str, pid: int, seconds: float) -> Iterator[Figure]:
    meter = CpuMeter(pid)
    time.sleep(seconds)
    meter.stop()
    yield Figure(f"CPU while {doing} {detail}", meter.percent() - meter.percent(["synthesis"]), "% of a core")
    yield Figure(f"... the sound card's threads while {doing}", meter.percent(CARD_THREADS), "% of a core")


def _run_ms(command: list[str]) -> float:
    began = time.monotonic()
    subprocess.run(command, stdout=subprocess.DEVNULL, check=False)
    return 1000 * (time.monotonic() - began)


def _start_speaking(daemon: OwnDaemon, text: str) -> None:
    call("say", text=text)
    daemon.wait_for(lambda: call("status")["phase"] == "speaking", "speak")
    time.sleep(0.7)


def _stop_ms(daemon: OwnDaemon) -> float:
    if call("status")["phase"] != "speaking":
        raise HeedfulError("the speaker was interrupted; run the benchmark again in a quiet room")
    call("forget")  # empties the notes
    began = time.monotonic()
    call("stop")
    daemon.wait_for(lambda: any(note["type"] == "stopped" for note in call("notes")), "stop", every_s=0.002)
    return 1000 * (time.monotonic() - began)
