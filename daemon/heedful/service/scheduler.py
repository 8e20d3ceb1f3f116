"""Replay's runner: one thread and a simulated clock, to which each job's real cost is charged."""

import time
from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import get_args

from heedful.conversation.events import Event
from heedful.service.jobs import Job, Lane


@dataclass(frozen=True)
class Costs:
    factor: float = 1.0  # how many times slower the models run than here
    fixed_s: Mapping[Lane, float] = field(default_factory=dict)  # for each result, in place of its real cost


STEADY = Costs(fixed_s={"recogniser": 0.035, "synthesis": 0.15, "reply": 0.002, "judge": 0.2, "clock": 0.0})
"""For runs that must give the same result on a busy machine."""


@dataclass
class _Lane:
    jobs: deque[tuple[float, Job]] = field(default_factory=deque)  # with when each was submitted
    busy_until: float = 0.0
    result: Event | None = None


class Scheduler:
    def __init__(self, costs: Costs) -> None:
        self._costs = costs
        self._lanes: dict[Lane, _Lane] = {lane: _Lane() for lane in get_args(Lane)}
        self._now = 0.0
        self.cpu_s: dict[Lane, float] = dict.fromkeys(self._lanes, 0.0)

    def submit(self, lane: Lane, job: Job) -> None:
        self._lanes[lane].jobs.append((self._now, job))

    def next_event(self, now: float) -> Event | None:
        """A result that is ready by `now`. Call it until it gives None."""
        self._now = now
        for name, lane in self._lanes.items():
            while lane.busy_until <= now and (lane.result is not None or lane.jobs):
                if lane.result is not None:
                    result, lane.result = lane.result, None
                    return result
                self._work(name, lane)
        return None

    def drain(self, lane: Lane) -> None:
        """Finish the lane's jobs, dropping their results."""
        jobs = self._lanes[lane].jobs
        while jobs:
            deque(jobs.popleft()[1], maxlen=0)

    def _work(self, name: Lane, lane: _Lane) -> None:
        submitted, job = lane.jobs[0]
        cpu_time = time.process_time if name == "recogniser" else time.thread_time  # Whisper has threads
        cpu, wall = cpu_time(), time.perf_counter()
        lane.result = next(job, None)
        cpu, wall = cpu_time() - cpu, time.perf_counter() - wall
        self.cpu_s[name] += cpu
        if lane.result is None:
            lane.jobs.popleft()
        if name in self._costs.fixed_s:
            cost = self._costs.fixed_s[name] * self._costs.factor * (lane.result is not None)
        else:
            # Replies and opinions may wait for a server; the models' time must not count other programs.
            cost = wall if name in ("reply", "judge") else cpu * self._costs.factor
        lane.busy_until = max(lane.busy_until, submitted) + cost
