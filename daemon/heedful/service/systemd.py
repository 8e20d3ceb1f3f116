"""Tells systemd when the speaker can hear, what it is doing, and that it is still alive."""

import logging
import os
import threading
from collections.abc import Callable

from heedful.conversation.notes import Note
from heedful.service.handle import Handle, Status

log = logging.getLogger(__name__)

MAX_STALL_S = 8.0  # more than a lost card takes to be noticed and tried again
_START_GRACE_US = 60_000_000


def status_line(status: Status, wake_word: str) -> str:
    if status.fault:
        return f"cannot hear: {' '.join(status.fault.split())}"
    doing = {"idle": f'waiting for "{wake_word}"', "waiting": "waiting for an answer"}
    line = doing.get(status.phase, status.phase)
    remarks = ["muted"] * (status.muted and status.phase != "muted") + ["quiet hours"] * status.quiet
    return ", ".join([line, f"volume {status.volume}", *remarks])


class Notifier:
    def __init__(self, handle: Handle, wake_word: str, notify: Callable[[str], object]) -> None:
        self._handle, self._wake_word, self._notify = handle, wake_word, notify
        self._interval_s = min(int(os.environ.get("WATCHDOG_USEC") or 30_000_000) / 4e6, 5.0)
        self._changed = threading.Event()
        self._closing = self._reloading = False
        self._thread = threading.Thread(target=self._run, name="systemd", daemon=True)
        handle.subscribe(self._notice)
        self._thread.start()

    def _notice(self, note: Note) -> None:
        self._reloading |= note.type == "reloading"
        if note.type == "status":
            self._changed.set()

    def _run(self) -> None:
        ready, shown = False, ""
        while not self._closing:
            status, lines = self._handle.status(), []
            if shown != (shown := status_line(status, self._wake_word)):
                lines.append(f"STATUS={shown}")
            if not ready and not status.fault:
                ready = True
                lines.append("READY=1")
            if self._handle.stalled_s() < MAX_STALL_S:
                lines.append("WATCHDOG=1")
                if not ready:  # a restart would not bring a missing card back any sooner
                    lines.append(f"EXTEND_TIMEOUT_USEC={_START_GRACE_US}")
            if lines:
                self._send("\n".join(lines))
            self._changed.wait(self._interval_s)
            self._changed.clear()

    def _send(self, message: str) -> None:
        try:
            self._notify(message)
        except OSError as error:
            log.debug("systemd was not told: %s", error)

    def close(self) -> None:
        self._closing = True
        self._changed.set()
        self._thread.join(2.0)
        self._send("STATUS=reloading\nWATCHDOG=1" if self._reloading else "STATUS=stopped\nSTOPPING=1")


def attach_systemd(handle: Handle, wake_word: str) -> Notifier | None:
    if not os.environ.get("NOTIFY_SOCKET"):
        return None
    try:
        from systemd.daemon import notify
    except ImportError:
        log.warning("systemd expects word from us, but systemd-python is missing; install heedful[appliance]")
        return None
    return Notifier(handle, wake_word, notify)
