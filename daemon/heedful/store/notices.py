"""Things that the user must be told when they next speak: a missed alarm, a step in doubt."""

from collections.abc import Iterable

from heedful.store.database import Database

MAX_NOTICES = 20


class Notices:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, text: str) -> None:
        with self._database.transaction():
            self._database.write("INSERT OR IGNORE INTO notices (text) VALUES (?)", text)
            self._database.write(
                "DELETE FROM notices WHERE id NOT IN (SELECT id FROM notices ORDER BY id DESC LIMIT ?)",
                MAX_NOTICES,
            )

    def all(self) -> list[str]:
        return [row["text"] for row in self._database.sound_rows("notices", "1 ORDER BY id")]

    def remove(self, texts: Iterable[str]) -> None:
        for text in texts:
            self._database.write("DELETE FROM notices WHERE text = ?", text)
