"""What the languages of a house share: one store, one bell, one volume, and one thing done at a time."""

import logging
import threading
from collections.abc import Callable
from dataclasses import replace

from heedful.clock import Clock
from heedful.config.routines import Routine
from heedful.config.settings import Settings
from heedful.conversation.exchange import Announcement, Preferences, RingEnded
from heedful.replies.bell import Bell
from heedful.replies.contract import Cancellation
from heedful.replies.skill import Context
from heedful.replies.skills.habits import quiet_hours
from heedful.replies.skills.sound import load_preferences, save_preferences
from heedful.replies.timetable import Timetable
from heedful.store.store import Store
from heedful.store.upkeep import Upkeep

log = logging.getLogger(__name__)


class Household:
    def __init__(
        self,
        settings: Settings,
        store: Store,
        clock: Clock,
        run_routine: Callable[[Routine, Cancellation], Announcement | None],
    ) -> None:
        self.settings, self.store, self.clock = settings, store, clock
        self._context = Context(store, clock, settings, ())
        self.bell = Bell(self._context)
        self.timetable = Timetable(self._context, run_routine)
        self.upkeep = Upkeep(store, clock, settings.history.keep_days, settings.alarms.trust_clock)
        self.working = threading.Lock()
        self.polled = False
        self._preferences = self._current_preferences()  # as the core last knew them

    def ring_ended(self, ended: RingEnded) -> None:
        self.bell.ring_ended(ended)
        if ended.why == "dismissed" and ended.id.startswith("alarm-"):
            self.timetable.alarm_ended()

    def keep_preferences(self, preferences: Preferences) -> None:
        save_preferences(self.store.memory, preferences)
        self._preferences = replace(preferences, quiet=self._preferences.quiet)

    def changed_preferences(self, anyway: bool = False) -> list[Preferences]:
        known, self._preferences = self._preferences, self._current_preferences()
        return [self._preferences] if anyway or known != self._preferences else []

    def drop_foreign_plans(self) -> None:
        """A question in a language that is no longer configured can be neither asked nor answered."""
        journal = self.store.journal
        for cursor in journal.foreign_cursors():
            log.warning("dropping an unfinished request in %r, which is not configured", cursor.language)
            with journal.atomically():
                for stored in journal.unfinished(cursor.plan):
                    journal.move(stored, "in_doubt" if stored.state == "started" else "skipped")

    def _current_preferences(self) -> Preferences:
        quiet = quiet_hours(self._context).hold_at(self.clock.now().time())
        return replace(load_preferences(self.store.memory), quiet=quiet)
