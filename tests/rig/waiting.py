"""Waits for something to happen, in place of sleeping for as long as it usually takes."""

import time


def wait_for(condition, what="it to happen", timeout_s=60.0):
    """The condition's first true value. The time allowed is long, since only a failure ever uses it."""
    deadline = time.monotonic() + timeout_s
    while not (value := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.02)
    return value
