"""A machine under load, and a witness of the times that it stands still, against which no priority helps."""

import contextlib
import os
import subprocess
import sys

_WITNESS = """
import os, sys, time
os.sched_setaffinity(0, {int(sys.argv[1])})
os.sched_setscheduler(0, os.SCHED_FIFO, os.sched_param(30))
print("ready", flush=True)
before = time.monotonic()
while True:
    time.sleep(0.005)
    now = time.monotonic()
    if now - before > float(sys.argv[2]):
        print(before, now, flush=True)
    before = now
"""


@contextlib.contextmanager
def every_core_busy():
    loops = [subprocess.Popen(["sha256sum", "/dev/zero"]) for _ in range(2 * len(os.sched_getaffinity(0)))]
    try:
        yield
    finally:
        for loop in loops:
            loop.kill()
            loop.wait()


@contextlib.contextmanager
def pauses_of_the_machine(longer_than_s):
    """The list holds their lengths once the block has ended. Needs the right to real-time priority."""
    lengths = []
    with times_of_pauses(longer_than_s) as pauses:
        yield lengths
    lengths += [end - start for start, end in pauses]


@contextlib.contextmanager
def times_of_pauses(longer_than_s):
    """As above, with each one's start and end on the monotonic clock."""
    witnesses = [
        subprocess.Popen(
            [sys.executable, "-c", _WITNESS, str(core), str(longer_than_s)],
            stdout=subprocess.PIPE,
            pipesize=1 << 20,  # it is read only at the end
        )
        for core in os.sched_getaffinity(0)
    ]
    pauses = []
    try:
        for witness in witnesses:
            assert witness.stdout.readline() == b"ready\n"
        yield pauses
    finally:
        for witness in witnesses:
            witness.kill()
            pauses += [tuple(map(float, line.split())) for line in witness.communicate()[0].splitlines()]
