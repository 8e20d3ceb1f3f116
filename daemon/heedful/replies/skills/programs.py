"""Runs a program for a step: no shell, a deadline, and a bound on what is kept of its output."""

import logging
import os
import selectors
import signal
import subprocess
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import IO

from heedful.languages import say
from heedful.replies.plan import ActionFailed, ActionInDoubt

_MAX_OUTPUT_BYTES = 2000
_CHECK_EVERY_S = 0.05

log = logging.getLogger(__name__)


def run_program(arguments: Sequence[str], timeout_s: float, summary: str) -> str:
    """What it printed. Its error output goes to the log that ours does."""
    try:
        process = subprocess.Popen(
            arguments, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, start_new_session=True
        )
    except (OSError, ValueError) as error:
        log.error("cannot run %s: %s", arguments[0], error)
        raise ActionFailed(say("command.will_not_start", step=summary)) from error
    assert process.stdout is not None
    output, deadline = b"", time.monotonic() + timeout_s
    with process, selectors.DefaultSelector() as selector:
        selector.register(process.stdout, selectors.EVENT_READ)
        # Wait for the program, not for its pipe, which a player that it has started may keep open.
        while True:
            ended = process.poll() is not None
            chunk = (
                os.read(process.stdout.fileno(), 65536)
                if selector.select(0 if ended else _CHECK_EVERY_S)
                else None
            )
            output = (output + (chunk or b""))[:_MAX_OUTPUT_BYTES]
            if ended:
                _keep_reading(process.stdout)
                break
            if time.monotonic() > deadline:
                with suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)
                raise ActionInDoubt(say("command.took_too_long", step=summary))
            if chunk == b"":
                with suppress(subprocess.TimeoutExpired):
                    process.wait(_CHECK_EVERY_S)
    if process.returncode:
        log.error("%s ended with status %d", arguments[0], process.returncode)
        raise ActionFailed(say("command.failed", step=summary))
    text = output.decode(errors="replace")
    return " ".join("".join(char if char.isprintable() else " " for char in text).split())


def _keep_reading(pipe: IO[bytes]) -> None:
    """What the program left running would die at its next print if nobody read. A process does the reading,
    as it outlives `heedful ask`; it ends with the last writer."""
    with suppress(OSError):
        reader = subprocess.Popen(["/bin/cat"], stdin=pipe, stdout=subprocess.DEVNULL, start_new_session=True)
        threading.Thread(target=reader.wait, name="program", daemon=True).start()
