"""Merges whenever either side changes. One thread listens to Home Assistant, and another does the work."""

import logging
import threading
from contextlib import suppress

from heedful.config.settings import Settings
from heedful.network import Link
from heedful.replies.home_assistant.client import Session, Unavailable
from heedful.service.list_names import list_called
from heedful.service.todo.merge import Merger
from heedful.store.errors import StoreError
from heedful.store.store import Store
from heedful.thread_names import named

log = logging.getLogger(__name__)

RETRY_S = (1.0, 2.0, 5.0, 15.0, 60.0)
RENEW_S = 300.0  # a subscription dies silently when its list is reloaded, or the network goes
_CLOSE_S = 2.0


class _Remote:
    def __init__(self, session: Session, entity: str) -> None:
        self._session = session
        self._entity = entity

    def open_items(self) -> dict[str, str]:
        return self._session.open_todo_items(self._entity)

    def add(self, text: str) -> None:
        self._session.call_service("todo.add_item", [self._entity], {"item": text})

    def complete(self, uid: str) -> None:
        self._session.call_service("todo.update_item", [self._entity], {"item": uid, "status": "completed"})


class TodoSync:
    def __init__(self, store: Store, settings: Settings) -> None:
        self._store = store
        self._settings = settings
        names: list[str] = []
        with suppress(StoreError):
            names = store.lists.names()
        self._mergers = {
            entity: Merger(store, list_called(name, names, settings), entity)
            for name, entity in settings.home_assistant.lists.items()
        }
        self._links = Link(0), Link(0)
        self._wake, self._closing = threading.Event(), threading.Event()
        self._stale = set(self._mergers)  # they may have changed there
        self._complaints: dict[str, str] = {}
        store.database.listeners.append(self._wake.set)
        self._threads = [
            threading.Thread(target=job, name="todo", daemon=True) for job in (self._listen, self._work)
        ]
        for thread in self._threads:
            with named(thread.name):
                thread.start()

    def close(self) -> None:
        self._closing.set()
        self._wake.set()
        for link in self._links:
            link.abort()
        for thread in self._threads:
            thread.join(_CLOSE_S)

    def _session(self, link: Link) -> Session:
        link.allow(self._settings.home_assistant.timeout_s)
        return Session(self._settings, link)

    def _listen(self) -> None:
        failures = 0
        while not self._closing.is_set():
            with suppress(Unavailable), self._links[0] as link:
                for entity in self._session(link).todo_changes(list(self._mergers), RENEW_S):
                    failures = 0
                    self._stale.add(entity)
                    self._wake.set()
            self._closing.wait(RETRY_S[min(failures, len(RETRY_S) - 1)])
            failures += 1

    def _work(self) -> None:
        failures = 0
        while not self._closing.is_set():
            self._wake.clear()
            worked = [self._merge(entity, merger) for entity, merger in self._mergers.items()]
            failures = 0 if all(worked) else failures + 1
            self._wake.wait(RETRY_S[min(failures, len(RETRY_S)) - 1] if failures else RENEW_S)
            self._closing.wait(0.1)  # for the rest of a burst of changes

    def _merge(self, entity: str, merger: Merger) -> bool:
        try:
            # With rows missing from a damaged database, their twins would be ticked off.
            if (entity in self._stale or merger.changed_here()) and not self._store.database.needs_mending:
                self._stale.discard(entity)
                with self._links[1] as link:
                    merger.merge(_Remote(self._session(link), entity))
        except (Unavailable, StoreError) as error:
            self._stale.add(entity)
            if self._complaints.get(entity) != str(error) and not self._closing.is_set():
                log.warning("%s is out of step: %s; still trying", entity, error)
            self._complaints[entity] = str(error)
            return False
        if self._complaints.pop(entity, None):
            log.info("%s is in step again", entity)
        return True
