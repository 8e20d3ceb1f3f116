"""The store's chores: catching up after a fault, and letting old history go."""

import logging
from contextlib import suppress

from heedful.clock import Clock
from heedful.store.database import StoreError
from heedful.store.store import Store

_MEND_EVERY_S = 10.0
_PRUNE_EVERY_S = 3600.0
_JUMP_S = 10.0
_SET_ASIDE = (
    "My database was damaged, so I set it aside and saved what I could. Please check your alarms and lists."
)

log = logging.getLogger(__name__)


class Upkeep:
    def __init__(self, store: Store, clock: Clock, keep_days: float, trust_clock: bool) -> None:
        self._store = store
        self._clock = clock
        self._keep_s = keep_days * 86_400
        self._trust_clock = trust_clock
        self._mend_at = self._prune_at = 0.0
        self._booted_at = float("inf")
        self._clock_offset = clock.now().timestamp() - clock.monotonic()

    def run(self) -> None:
        """Does whatever is due, so it may be called often."""
        database, now = self._store.database, self._clock.monotonic()
        known, self._clock_offset = self._clock_offset, self._clock.now().timestamp() - now
        if abs(self._clock_offset - known) > _JUMP_S:
            log.info("the clock has jumped by %+.0f s", self._clock_offset - known)
        with suppress(StoreError):
            if database.fault and now >= self._mend_at:
                self._mend_at = now + _MEND_EVERY_S
                if database.needs_mending:
                    database.mend()
                self._store.history.flush()
                self._store.memory.flush()
            if database.set_aside:
                self._store.notices.add(_SET_ASIDE)
                database.set_aside = None
            if now >= self._prune_at and (self._clock.synchronised() or self._trust_clock):
                self._prune_at = now + _PRUNE_EVERY_S
                # A clock that is wrong, or jumps ahead, must not take the history with it.
                self._booted_at = min(self._booted_at, self._clock.now().timestamp() - now)
                self._store.prune(self._booted_at + now - self._keep_s)
