"""Counts the times that the machine itself stood still, as a virtual one does when its host is busy.

No priority helps against those, so a test of priorities must not blame them on the daemon.
"""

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
        print(now - before, flush=True)
    before = now
"""


@contextlib.contextmanager
def pauses_of_the_machine(longer_than_s):
    """The list holds their lengths once the block has ended. Needs the right to real-time priority."""
    witnesses = [
        subprocess.Popen(
            [sys.executable, "-c", _WITNESS, str(core), str(longer_than_s)], stdout=subprocess.PIPE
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
            pauses += map(float, witness.communicate()[0].split())
