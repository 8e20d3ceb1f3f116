"""One list against one to-do list. What both held when they last agreed tells which side has changed.

Removing is gentle on both sides: here an item goes to the bin, and there it is ticked off.
"""

from dataclasses import astuple, dataclass
from typing import Protocol

from heedful.store.lists import MAX_ITEMS, Item
from heedful.store.store import Store


class TodoList(Protocol):
    def open_items(self) -> dict[str, str]:
        """Their texts by their ids."""

    def add(self, text: str) -> None: ...

    def complete(self, uid: str) -> None: ...


@dataclass(frozen=True)
class Twin:
    """The item here that stands for one there. The texts differ if that list has tidied its own."""

    item: int
    text: str
    remote_text: str


class Merger:
    def __init__(self, store: Store, name: str, entity: str) -> None:
        self._store = store
        self._name = name
        self._key = f"todo.{entity}.{name}"

    def changed_here(self) -> bool:
        with self._store.database.lock:
            return {Item(twin.item, twin.text) for twin in self._twins().values()} != set(self._items())

    def merge(self, remote: TodoList) -> None:
        """It may be cut off at any point, and the next one carries on."""
        theirs = remote.open_items()
        gone, new = self._take(theirs)
        for uid in gone:
            remote.complete(uid)
            self._set(uid, None)
        for item in new:
            remote.add(item.text)
            known, theirs = theirs, remote.open_items()
            fresh = [uid for uid in theirs if uid not in known]
            same = [uid for uid in fresh if _alike(theirs[uid], item.text)]
            if same or len(fresh) == 1:
                uid = (same or fresh)[0]
                self._set(uid, Twin(item.id, item.text, theirs[uid]))

    def _take(self, theirs: dict[str, str]) -> tuple[list[str], list[Item]]:
        """Makes their changes here. Gives what to tick off there, and what to add."""
        lists = self._store.lists
        with self._store.database.transaction():
            ours, twins, gone, withdrawn = set(self._items()), {}, [], []
            for uid, twin in self._twins().items():
                item = Item(twin.item, twin.text)
                if theirs.get(uid) == twin.remote_text:
                    twins[uid] = twin
                    gone += [uid] * (item not in ours)
                elif item in ours:  # ticked off, deleted or reworded there; a new wording is a new item
                    withdrawn.append(item)
                ours.discard(item)
            new = sorted(ours, key=lambda item: item.id)
            for uid, text in theirs.items():
                if uid in twins:
                    continue
                if same := next((item for item in (*withdrawn, *new) if _alike(item.text, text)), None):
                    (withdrawn if same in withdrawn else new).remove(same)
                    twins[uid] = Twin(same.id, same.text, text)
                elif len(twins) - len(gone) + len(new) < MAX_ITEMS:
                    twins[uid] = Twin(lists.add(self._name, [text])[0], text, text)
            if withdrawn:
                lists.bin_items([item.id for item in withdrawn])
            self._save(twins)
        return gone, new

    def _items(self) -> list[Item]:
        return self._store.lists.items(self._name)

    def _twins(self) -> dict[str, Twin]:
        return {uid: Twin(*fields) for uid, fields in self._store.memory.get(self._key, {}).items()}

    def _save(self, twins: dict[str, Twin]) -> None:
        self._store.memory.put(self._key, {uid: astuple(twin) for uid, twin in twins.items()})

    def _set(self, uid: str, twin: Twin | None) -> None:
        self._save({key: each for key, each in {**self._twins(), uid: twin}.items() if each})


def _alike(one: str, other: str) -> bool:
    return one.casefold().split() == other.casefold().split()
