"""`heedful`, with faults that cannot be caused from outside the process.

Each is on while a file of its name is in the folder that `FAULTS` names.
"""

import os
import signal
import sys
import threading
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path

from heedful.cli.main import main
from heedful.store.database import Database
from heedful.system_clock import SystemClock

FAULTS = Path(os.environ["FAULTS"])


def setting(name):
    try:
        return (FAULTS / name).read_text()
    except FileNotFoundError:
        return None


def sabotage_writes():
    """`die_at`: dies at that moment. They are counted after each commit that changes a step, and before
    each that follows a step's work. `read_only`: as on such a disk, which root could not otherwise have."""
    transaction, passed = Database.transaction, 0

    def tick():
        nonlocal passed
        if moment := setting("die_at"):
            passed += 1
            if passed == int(moment):
                os.kill(os.getpid(), signal.SIGKILL)

    def steps(database):
        return [tuple(row) for row in database.rows("SELECT id, state, asked FROM steps")]

    @contextmanager
    def sabotaged(self, durable=True):
        with self.lock:
            if self._connection.in_transaction:
                with transaction(self, durable):
                    yield
                return
            self._connection.execute(f"PRAGMA query_only = {setting('read_only') is not None}")
            before = steps(self)
            with transaction(self, durable):
                yield
                if (changed := steps(self) != before) and any(state == "started" for _, state, _ in before):
                    tick()
            if changed:
                tick()

    Database.transaction = sabotaged


def sabotage_clock():
    """`clock`: seconds to add to the time of day."""
    now = SystemClock.now
    SystemClock.now = lambda self: now(self) + timedelta(seconds=float(setting("clock") or 0))


def sabotage_workers():
    """`synthesis`, `recogniser` or `reply`: its next job meets the fault in the file, "raise" or "hang"."""
    from heedful.hearing.transcriber import Transcriber
    from heedful.replies.dialogue.dialogue import Dialogue
    from heedful.service import daemon, jobs, live, threads

    def strike(lane):
        if fault := setting(lane):
            (FAULTS / lane).unlink()
            if fault == "raise":
                raise RuntimeError(f"sabotage of {lane}")
            # Only now, so that no honest job on a busy machine is taken for a hung one.
            threads.HUNG_S = 2.0
            if lane == "reply":
                live.REPLY_PATIENCE_S = daemon.STALLED_S = 1.0
            threading.Event().wait()

    class Voice:
        def __init__(self, voice):
            self._voice = voice

        def __getattr__(self, name):
            strike("synthesis")
            return getattr(self._voice, name)

    synthesise, handle, respond = jobs.synthesise, Transcriber.handle, Dialogue.respond
    jobs.synthesise = lambda voice, *rest: synthesise(Voice(voice), *rest)
    Transcriber.handle = lambda *given: strike("recogniser") or handle(*given)
    Dialogue.respond = lambda *given: strike("reply") or respond(*given)


if __name__ == "__main__":
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    sabotage_writes()
    sabotage_clock()
    sabotage_workers()
    sys.exit(main())
