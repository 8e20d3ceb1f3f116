"""A user who talks to the daemon on the virtual card."""

import time

from heedful.service.client import call

INTERRUPTS_EVERY = 4
PATIENCE_S = 20


def wait_while(*phases, every_s=0.1):
    deadline = time.monotonic() + PATIENCE_S
    while call("status")["phase"] in phases and time.monotonic() < deadline:
        time.sleep(every_s)


def converse(card, lines, turn):
    """One turn on the virtual card. Returns the daemon's notes of it."""
    requests, interruptions = lines
    call("forget")
    card.say(requests[turn % len(requests)].audio).wait()
    wait_while("listening", "thinking")
    if turn % INTERRUPTS_EVERY == 0:
        card.say(interruptions[turn // INTERRUPTS_EVERY % 2].audio).wait()
    wait_while("listening", "thinking", "speaking", every_s=0.5)  # each question costs the daemon CPU
    time.sleep(1)
    return call("notes")
