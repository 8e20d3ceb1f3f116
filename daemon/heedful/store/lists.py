"""Lists, notes and the bin. What was binned together carries one number, and comes back together."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from heedful.store.database import Database

NOTES = "notes"
"""Notes are the items of the list of this name."""

MAX_ITEMS = 500
MAX_LISTS = 100


@dataclass(frozen=True)
class Item:
    id: int
    text: str


@dataclass(frozen=True)
class Binned:
    batch: int
    name: str
    whole: bool  # the list itself, not only items from it
    items: tuple[str, ...]


class Lists:
    def __init__(self, database: Database) -> None:
        self._database = database

    def names(self) -> list[str]:
        return [row["name"] for row in self._database.sound_rows("lists", "binned IS NULL ORDER BY id")]

    def items(self, name: str) -> list[Item]:
        rows = self._database.sound_rows("items", "list = ? AND binned IS NULL ORDER BY id", self._id(name))
        return [Item(row["id"], row["text"]) for row in rows]

    def add(self, name: str, texts: Sequence[str]) -> list[int]:
        """Makes the list if there is none."""
        with self._database.transaction():
            list_id = self._id(name) or self._database.insert("INSERT INTO lists (name) VALUES (?)", name)
            return [
                self._database.insert("INSERT INTO items (list, text) VALUES (?, ?)", list_id, text)
                for text in texts
            ]

    def take_back(self, name: str, ids: Sequence[int], drop_if_empty: bool) -> None:
        """Reverse an `add`, leaving nothing in the bin."""
        with self._database.transaction():
            for item in ids:
                self._database.write("DELETE FROM items WHERE id = ?", item)
            if drop_if_empty:
                self._database.write(
                    "DELETE FROM lists WHERE id = ?1 AND NOT EXISTS (SELECT 1 FROM items WHERE list = ?1)",
                    self._id(name),
                )

    def bin_items(self, ids: Sequence[int]) -> int:
        with self._database.transaction():
            batch = self._next_batch()
            for item in ids:
                self._database.write(
                    "UPDATE items SET binned = ? WHERE id = ? AND binned IS NULL", batch, item
                )
        return batch

    def bin_list(self, name: str) -> int:
        with self._database.transaction():
            batch = self.bin_items([item.id for item in self.items(name)])
            self._database.write("UPDATE lists SET binned = ? WHERE id = ?", batch, self._id(name))
        return batch

    def bin(self) -> list[Binned]:
        """Newest first."""
        lists = {row["id"]: row for row in self._database.sound_rows("lists")}
        found = {
            row["binned"]: Binned(row["binned"], row["name"], True, ())
            for row in lists.values()
            if row["binned"]
        }
        for _, list_id, text, batch, _ in self._database.sound_rows("items", "binned ORDER BY id"):
            if list_id in lists:
                known = found.get(batch, Binned(batch, lists[list_id]["name"], False, ()))
                found[batch] = replace(known, items=(*known.items, text))
        return [found[batch] for batch in sorted(found, reverse=True)]

    def restore(self, binned: Binned) -> list[int]:
        """Into the live list of the same name, if there is one by now. Returns the items that it lacked."""
        with self._database.transaction():
            present, ids = {item.text.casefold() for item in self.items(binned.name)}, []
            for item, _, text, *_ in self._database.sound_rows("items", "binned = ?", binned.batch):
                if text.casefold() in present:
                    self._database.write("DELETE FROM items WHERE id = ?", item)
                else:
                    ids.append(item)
            self.add(binned.name, [])
            live = self._id(binned.name)
            self._database.write(
                "UPDATE items SET list = ?1, binned = nullif(binned, ?2)"
                " WHERE binned = ?2 OR list IN (SELECT id FROM lists WHERE binned = ?2)",
                *(live, binned.batch),
            )
            self._database.write("DELETE FROM lists WHERE binned = ?", binned.batch)
        return ids

    def empty_bin(self, up_to_batch: int) -> None:
        with self._database.transaction():
            self._database.write("DELETE FROM items WHERE binned <= ?", up_to_batch)
            self._database.write("DELETE FROM lists WHERE binned <= ?", up_to_batch)

    def _id(self, name: str) -> int | None:
        rows = self._database.sound_rows("lists", "name = ? AND binned IS NULL", name)
        return int(rows[0][0]) if rows else None

    def _next_batch(self) -> int:
        """Never used before, so that a stored step cannot come to mean something else."""
        used = [int(row["value"]) for row in self._database.sound_rows("memory", "key = 'bin.batch'")]
        batch = 1 + max(
            [0, *used, *(binned.batch for binned in self.bin())]
        )  # damage may have lost the count
        self._database.write("REPLACE INTO memory VALUES ('bin.batch', ?)", str(batch))
        return batch
