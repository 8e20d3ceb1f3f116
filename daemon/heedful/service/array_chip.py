"""The XMOS chip of a USB array: where it hears a voice from, and a restart if it starts up dead."""

import logging
import threading
from contextlib import closing

import numpy as np

from heedful.audio.card import CardError
from heedful.audio.samples import Samples
from heedful_hardware.boards import Board
from heedful_hardware.usb_control import MuteSwitch, UsbControl, direction_finder, reboot_xvf3800

log = logging.getLogger(__name__)

_POLL_S = 0.1
_RETRY_S = 3.0
_LOOK_S = 2.0
_DEAD_SHARE = 0.9  # of the samples are exactly zero; a dead XVF3800 gives 11 in 12, or all


class ArrayChip:
    """It outlives each opening of the card, so that a chip which stays dead is restarted only once."""

    def __init__(self, board: Board) -> None:
        self.board = board
        self.direction: float | None = None
        self._closed = threading.Event()
        self._restarted = self._doubted = self._was_dead = False
        self._seconds, self._samples, self._zeros = 0.0, 0, 0

    def start(self) -> None:
        self._doubted, self._was_dead = self.board.chip == "xvf3800", False
        self._seconds, self._samples, self._zeros = 0.0, 0, 0
        self._closed = threading.Event()
        threading.Thread(target=self._follow, args=(self._closed,), name="direction", daemon=True).start()

    def close(self) -> None:
        self._closed.set()

    def _follow(self, closed: threading.Event) -> None:
        while not closed.is_set():
            try:
                with closing(UsbControl(self.board.usb_id)) as control:
                    if not (find := direction_finder(self.board.chip, control)):
                        return
                    while not closed.wait(_POLL_S):
                        self.direction = find()
            except OSError as error:  # the panel, which uses the same control, tells the owner
                log.debug("no direction from the array: %s", error)
            self.direction = None
            closed.wait(_RETRY_S)

    def inspect(self, samples: Samples, seconds: float) -> None:
        if not self._doubted:
            return
        self._seconds += seconds
        self._samples += samples.size
        self._zeros += samples.size - int(np.count_nonzero(samples))
        if self._seconds < _LOOK_S:
            return
        dead = self._zeros > _DEAD_SHARE * self._samples
        self._seconds, self._samples, self._zeros = 0.0, 0, 0
        if not dead:
            self._doubted = self._restarted = False
        elif not self._restarted:
            self._restart_unless_muted()

    def _restart_unless_muted(self) -> None:
        """At the second look, since the mute may have ended just before the first."""
        try:
            with closing(UsbControl(self.board.usb_id)) as control:
                was_dead, self._was_dead = self._was_dead, not MuteSwitch(control).muted()
                if not (was_dead and self._was_dead):
                    return
                self._restarted = True
                reboot_xvf3800(control)
        except OSError as error:
            self._restarted = True
            log.warning("the array gives only zeros and could not be restarted (%s); replug it", error)
            return
        raise CardError("the array started up giving zeros, so its chip is being restarted")
