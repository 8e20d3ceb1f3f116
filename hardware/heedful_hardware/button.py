"""A debounced push button."""

from typing import Literal

from heedful_hardware.gpio import Input

PRESS_S = 0.01  # short, as a press must silence a reply at once; long enough to outlast a spike
RELEASE_S = 0.05  # longer than contacts bounce
_REST_S = 0.25

Gesture = Literal["press", "hold"]


class Button:
    """Every push is a "press" as soon as it begins, and also a "hold" once it has lasted `hold_s`."""

    def __init__(self, line: Input, hold_s: float) -> None:
        self._line = line
        self._hold_s = hold_s
        self._down = line.low()  # one that is stuck or held from the start does nothing
        self._changed_at: float | None = None
        self._hold_at: float | None = None

    def wait(self) -> None:
        """Until `look` may have something new to say."""
        if self._changed_at is not None:
            self._line.wait(PRESS_S / 2)
        else:
            self._line.wait(_REST_S if self._hold_at is None else RELEASE_S)

    def look(self, now: float) -> Gesture | None:
        if self._line.low() == self._down:
            self._changed_at = None
            if self._hold_at is not None and now >= self._hold_at:
                self._hold_at = None
                return "hold"
        elif self._changed_at is None:
            self._changed_at = now
        elif now - self._changed_at >= (RELEASE_S if self._down else PRESS_S):
            self._down = not self._down
            self._hold_at = self._changed_at + self._hold_s if self._down else None
            self._changed_at = None
            return "press" if self._down else None
        return None
