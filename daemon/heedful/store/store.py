"""All the tables behind one connection."""

from pathlib import Path

from heedful.clock import Clock
from heedful.store.database import Database
from heedful.store.history import History
from heedful.store.journal import Journal
from heedful.store.lists import Lists
from heedful.store.memory import Memory
from heedful.store.notices import Notices
from heedful.store.schedule import Schedule


class Store:
    def __init__(
        self, directory: Path, clock: Clock, resilient: bool = False, only_reading: bool = False
    ) -> None:
        self.database = Database(directory, resilient, only_reading)
        self.history = History(self.database)
        self.journal = Journal(self.database, clock)
        self.lists = Lists(self.database)
        self.memory = Memory(self.database)
        self.notices = Notices(self.database, self.memory)
        self.schedule = Schedule(self.database, clock)

    def forget(self, since: float = float("-inf")) -> int:
        """Erase the history and every other trace of the talk; gives the number of turns. Follow it with
        `database.scrub`."""
        with self.database.transaction():
            self.memory.forget_conversation()
            return self.history.erase(since)

    def prune(self, before: float) -> None:
        """Writes only if there is something that old."""
        oldest = self.history.oldest()
        if oldest is not None and oldest < before:
            with self.database.transaction():
                self.history.erase(before=before)
                if self.history.oldest() is None:
                    self.memory.forget_conversation()
            self.database.scrub()

    def prune_through(self, turn: int, plan: int) -> None:
        with self.database.transaction():
            self.history.erase_through(turn, plan)
            if self.history.oldest() is None:
                self.memory.forget_conversation()
        self.database.scrub()

    def close(self) -> None:
        self.history.flush()
        self.memory.flush()
        self.database.close()
