"""Runs a plan, writing each trial down as it ends so that a run can be resumed."""

import json
import multiprocessing
import signal
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

from tqdm import tqdm

from heedful.bench.barge_in.plan import Trial
from heedful.bench.barge_in.rig import Rig
from heedful.bench.barge_in.trials import Record
from heedful.errors import HeedfulError

TRIALS = "trials.jsonl"

_worker_rig: Rig


def run_trials(
    trials: list[Trial],
    rig: Rig,
    another_rig: Callable[[], Rig],
    jobs: int,
    log: Path,
    setup: Any,
    resume: bool,
) -> list[Record]:
    """The log's first line is `setup`: all that its trials depend on."""
    done = _read_log(log, setup) if resume and log.exists() else {}
    if log.exists():
        log.replace(log.with_suffix(".previous.jsonl"))
    to_do = [trial for trial in trials if trial.id not in done]
    with log.open("w", encoding="utf-8", buffering=1) as file:
        file.writelines(_line(entry) for entry in (setup, *done.values()))
        records = (
            _in_parallel(to_do, another_rig, jobs) if jobs > 1 else (_run(trial, rig) for trial in to_do)
        )
        progress = tqdm(
            records, total=len(trials), initial=len(trials) - len(to_do), unit="trial", disable=None
        )
        for record in progress:
            file.write(_line(record))
            done[record["id"]] = record
    return [done[trial.id] for trial in trials]


def _line(entry: Any) -> str:
    return json.dumps(entry, ensure_ascii=False) + "\n"


def _read_log(log: Path, setup: Any) -> dict[str, Record]:
    # What follows the last line break is a line that was being written.
    *lines, _ = log.read_bytes().split(b"\n")
    try:
        first, *records = map(json.loads, lines)
        if changed := [key for key in setup if first[key] != setup[key]]:
            raise HeedfulError(
                f"{log} is from a run with other {', '.join(changed)}; use the same, or leave out --resume"
            )
        return {record["id"]: record for record in records}
    except (ValueError, KeyError, TypeError) as error:
        raise HeedfulError(f"{log} is damaged; leave out --resume to start again") from error


def _run(trial: Trial, rig: Rig) -> Record:
    record = trial.run(rig)
    return {"id": trial.id} | {
        key: round(value, 4) if type(value) is float else value for key, value in record.items()
    }


def _in_parallel(trials: list[Trial], another_rig: Callable[[], Rig], jobs: int) -> Iterator[Record]:
    pool = ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn"), _start_worker, (another_rig,))
    try:
        yield from pool.map(_run_in_worker, trials)
    finally:
        pool.shutdown(cancel_futures=True)


def _start_worker(another_rig: Callable[[], Rig]) -> None:
    global _worker_rig
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    _worker_rig = another_rig()


def _run_in_worker(trial: Trial) -> Record:
    return _run(trial, _worker_rig)
