"""Stands in for the kernel's GPIO chip, beneath gpiod's own types. As a module it runs heedful on it.

A chip is a folder, a pin's level is a file in it, and a jumper is a link, so processes can share one.
"""

import errno
import fcntl
import sys
import time
from pathlib import Path

import gpiod
from gpiod.line import Bias, Direction, Edge, Value

from heedful.cli.main import main

PINS = 28


def make_chip(path, jumpers=()):
    path.mkdir()
    for pin, other in jumpers:
        (path / str(pin)).symlink_to(str(other))
    return path


def drive(chip, pin, high):
    path = (Path(chip) / str(pin)).resolve()
    path.with_suffix(".new").write_text(str(int(high)))
    path.with_suffix(".new").replace(path)


def level(chip, pin):
    """None while nothing drives it."""
    try:
        return (Path(chip) / str(pin)).read_text() == "1"
    except FileNotFoundError:
        return None


class Request:
    def __init__(self, path, config, consumer=None):
        ((self._pin, self._settings),) = config.items()
        if self._pin >= PINS:
            raise ValueError("line offset of out range")
        self._chip = Path(path)
        self._claim = (self._chip / f"{self._pin}.claim").open("w")
        try:
            fcntl.flock(self._claim, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            self._claim.close()
            raise OSError(errno.EBUSY, "Device or resource busy") from None
        if self._settings.direction is Direction.OUTPUT:
            self.set_value(self._pin, self._settings.output_value)
        self._reported = self.get_value(self._pin)

    def _check(self, pin):
        if self._claim.closed:
            raise gpiod.RequestReleasedError
        assert pin == self._pin

    def get_value(self, pin):
        self._check(pin)
        high = level(self._chip, pin)
        return Value(int(self._settings.bias is Bias.PULL_UP if high is None else high))

    def set_value(self, pin, value):
        self._check(pin)
        assert self._settings.direction is Direction.OUTPUT
        drive(self._chip, pin, value is Value.ACTIVE)

    def _has_edge(self):
        return self._settings.edge_detection is Edge.BOTH and self.get_value(self._pin) is not self._reported

    def wait_edge_events(self, timeout):
        deadline = time.monotonic() + timeout
        while not (edge := self._has_edge()) and time.monotonic() < deadline:
            time.sleep(0.004)
        return edge

    def read_edge_events(self):
        self._reported = self.get_value(self._pin)

    def release(self):
        self._claim.close()


if __name__ == "__main__":
    gpiod.request_lines = Request
    sys.exit(main())
