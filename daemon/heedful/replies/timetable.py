"""Starts the routines that go by the clock, or by the end of an alarm."""

import contextvars
import logging
import queue
import threading
from collections.abc import Callable
from datetime import datetime

from heedful.config.routines import Routine
from heedful.conversation.exchange import Announcement
from heedful.replies.contract import Cancellation
from heedful.replies.skill import Context
from heedful.store.schedule import Countdown

_LAST_RUN = "routines.last"
_TOO_LATE_S = 300.0
_SNOOZE_WAIT_S = 4.0  # the words that end a ring may be "snooze"
_PATIENCE_S = 15.0

log = logging.getLogger(__name__)


class Timetable:
    """A routine may wait for a server, so it has a thread of its own, and a later poll gives its words."""

    def __init__(self, context: Context, run: Callable[[Routine, Cancellation], Announcement | None]) -> None:
        self._context = context
        self._run = run
        self._said: queue.SimpleQueue[Announcement] = queue.SimpleQueue()
        self._threads: list[threading.Thread] = []
        self._alarm_ended: tuple[float, int] | None = None  # when, and how many alarms were then snoozed

    def alarm_ended(self) -> None:
        self._alarm_ended = self._context.clock.monotonic(), self._snoozed()

    def poll(self) -> list[Announcement]:
        self._threads = [thread for thread in self._threads if thread.is_alive()]
        if self._context.settings.routines and (due := [*self._by_the_clock(), *self._after_an_alarm()]):
            self._threads.append(
                threading.Thread(
                    target=contextvars.copy_context().run, args=(self._work, due), name="routine", daemon=True
                )
            )
            self._threads[-1].start()
        return [self._said.get() for _ in range(self._said.qsize())]

    def wait(self) -> None:
        for thread in self._threads:
            thread.join(_PATIENCE_S)

    def _by_the_clock(self) -> list[Routine]:
        context, now = self._context, self._context.now.replace(tzinfo=None)
        due = [
            routine
            for routine in context.settings.routines
            if routine.at is not None
            and routine.runs_on(now.weekday())
            and 0 <= (now - datetime.combine(now.date(), routine.at)).total_seconds() < _TOO_LATE_S
        ]
        if not due or not (context.settings.alarms.trust_clock or context.clock.synchronised()):
            return []
        # Marked before it runs, so that neither a restart nor a clock set back runs it twice.
        moments = {routine: datetime.combine(now.date(), routine.at).isoformat() for routine in due}
        last = context.recall(_LAST_RUN, [])
        context.remember(_LAST_RUN, list(dict.fromkeys([*last, *moments.values()]))[-50:])
        return [routine for routine in due if moments[routine] not in last]

    def _after_an_alarm(self) -> list[Routine]:
        ended = self._alarm_ended
        if ended is None or self._context.clock.monotonic() - ended[0] < _SNOOZE_WAIT_S:
            return []
        self._alarm_ended, weekday = None, self._context.now.weekday()
        if self._snoozed() > ended[1]:
            return []
        return [
            each for each in self._context.settings.routines if each.after_alarm and each.runs_on(weekday)
        ]

    def _snoozed(self) -> int:
        return sum(isinstance(entry.timing, Countdown) for entry in self._context.store.schedule.all("alarm"))

    def _work(self, routines: list[Routine]) -> None:
        for routine in routines:
            cancellation = Cancellation()
            deadline = threading.Timer(_PATIENCE_S, cancellation.cancel)
            deadline.start()
            try:
                if announcement := self._run(routine, cancellation):
                    self._said.put(announcement)
            except Exception:
                log.exception("a routine failed")
            finally:
                deadline.cancel()
