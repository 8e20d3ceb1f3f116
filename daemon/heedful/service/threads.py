"""The daemon's runner: a thread for each lane of work."""

import contextlib
import logging
import os
import queue
import threading
import time
from collections.abc import Callable
from typing import get_args

from heedful.conversation.events import Event
from heedful.models.runtime import return_free_memory
from heedful.service.jobs import Job, Lane
from heedful.thread_names import named

log = logging.getLogger(__name__)

MAX_WAITING_JOBS = 256  # the core keeps a few in flight, so only a hung worker fills this
HUNG_S = 30.0
_NICENESS = 5
_TIDY_AFTER_S = 10.0


class _Worker:
    def __init__(self, lane: Lane, jobs: "queue.Queue[Job | None]", post: Callable[[Event], None]) -> None:
        self._jobs = jobs
        self._tidies = lane == "synthesis"  # whose work needs by far the most memory
        self._post = post
        self.busy_since: float | None = None
        self.abandoned = False
        self.thread = threading.Thread(target=self._work, name=lane, daemon=True)
        with named(lane):
            self.thread.start()

    def _work(self) -> None:
        # On Linux this is for the calling thread alone, so that capture and playback come first.
        with contextlib.suppress(OSError):
            os.nice(_NICENESS)
        while not self.abandoned and (job := self._next_job()) is not None:
            self.busy_since = time.monotonic()
            for event in job:
                self._post(event)
                self.busy_since = time.monotonic()
            self.busy_since = None

    def _next_job(self) -> Job | None:
        if self._tidies:
            with contextlib.suppress(queue.Empty):
                return self._jobs.get(timeout=_TIDY_AFTER_S)
            return_free_memory()
        return self._jobs.get()


class Threads:
    def __init__(self, post: Callable[[Event], None]) -> None:
        self._post = post
        self._queues: dict[Lane, queue.Queue[Job | None]] = {
            lane: queue.Queue(MAX_WAITING_JOBS) for lane in get_args(Lane)
        }
        self._workers = {lane: _Worker(lane, jobs, post) for lane, jobs in self._queues.items()}

    def submit(self, lane: Lane, job: Job) -> None:
        try:
            self._queues[lane].put_nowait(job)
        except queue.Full:
            log.error("the %s worker is too far behind; a job was dropped", lane)

    def busy_s(self, lane: Lane) -> float:
        since = self._workers[lane].busy_since
        return 0.0 if since is None else time.monotonic() - since

    def replace_hung(self) -> None:
        """A thread can't be killed, so a hung one is left behind. The reply worker holds the store and may be
        in the middle of a step; if that one hangs, only a restart is safe."""
        for lane, worker in list(self._workers.items()):
            if lane != "reply" and worker.busy_since and self.busy_s(lane) > HUNG_S:
                log.error("the %s worker has hung; starting another", lane)
                worker.abandoned = True
                self._workers[lane] = _Worker(lane, self._queues[lane], self._post)

    def close(self, timeout_s: float) -> bool:
        """Lets waiting jobs finish. Says whether they all did."""
        deadline = time.monotonic() + timeout_s
        for jobs in self._queues.values():
            with contextlib.suppress(queue.Full):
                jobs.put_nowait(None)
        for worker in self._workers.values():
            worker.thread.join(max(0.0, deadline - time.monotonic()))
        return not any(worker.thread.is_alive() for worker in self._workers.values())
