"""The store's chores: finding damage, catching up after a fault, snapshots, and letting old history go."""

import logging
from collections.abc import Iterator
from contextlib import suppress

from heedful.clock import Clock
from heedful.store.audit import audit
from heedful.store.database import StoreError
from heedful.store.store import Store
from heedful.store.uptime import prune_by_uptime

_MEND_EVERY_S = 10.0
_PRUNE_EVERY_S = 3600.0
_AUDIT_EVERY_S = 3600.0
_JUMP_S = 10.0

log = logging.getLogger(__name__)


class Upkeep:
    def __init__(self, store: Store, clock: Clock, keep_days: float, trust_clock: bool) -> None:
        self._store = store
        self._clock = clock
        self._keep_s = keep_days * 86_400
        self._trust_clock = trust_clock
        self._mend_at = self._prune_at = self._count_at = self._audit_at = 0.0
        self._audit: Iterator[None] | None = None
        self._audited = False
        self._booted_at = float("inf")
        self._clock_offset = clock.now().timestamp() - clock.monotonic()

    def run(self) -> None:
        """Does whatever is due, so it may be called often."""
        now = self._clock.monotonic()
        known, self._clock_offset = self._clock_offset, self._clock.now().timestamp() - now
        if abs(self._clock_offset - known) > _JUMP_S:
            log.info("the clock has jumped by %+.0f s", self._clock_offset - known)
        # Damage that the audit finds is mended at once, before a request meets it.
        for chore in (self._mend, self._advance_audit, self._mend, self._prune):
            with suppress(StoreError):
                chore(now)

    def _mend(self, now: float) -> None:
        database = self._store.database
        if now >= self._mend_at and (database.fault or database.needs_mending):
            self._mend_at = now + _MEND_EVERY_S
            if database.needs_mending:
                database.mend()
                self._audit, self._audit_at, self._audited = None, now + _MEND_EVERY_S, False
            self._store.history.flush()
            self._store.memory.flush()

    def _advance_audit(self, now: float) -> None:
        if not self._audit and now >= self._audit_at:
            self._audit, self._audit_at = self._audit_and_snapshot(), now + _AUDIT_EVERY_S
        running, self._audit = self._audit, None
        if running:
            with suppress(StopIteration):
                next(running)
                self._audit = running

    def _audit_and_snapshot(self) -> Iterator[None]:
        """At the start, and before each snapshot, which must not copy damage."""
        database, today = self._store.database, self._clock.now().date()
        due = database.snapshot_is_due(today)
        if due or not self._audited:
            yield from audit(database, seal=True)
            database.check_structure()
            self._audited = True
        if due:
            database.take_snapshot(today)

    def _prune(self, now: float) -> None:
        if not (self._clock.synchronised() or self._trust_clock):
            if now >= self._count_at:
                self._count_at = now + _PRUNE_EVERY_S
                prune_by_uptime(self._store, self._clock, self._keep_s)
        elif now >= self._prune_at:
            self._prune_at = now + _PRUNE_EVERY_S
            # A clock that is wrong, or jumps ahead, must not take the history with it.
            self._booted_at = min(self._booted_at, self._clock.now().timestamp() - now)
            self._store.prune(self._booted_at + now - self._keep_s)
