"""Things that the user must be told when they next speak: a missed alarm, a step in doubt."""

from collections.abc import Iterable

from heedful.store.database import Database
from heedful.store.language import is_in_use, is_main_language, is_spoken, language_in_use
from heedful.store.memory import Memory

MAX_NOTICES = 20
_LANGUAGES = "notices.languages"  # by id, of those that are not in the main language


class Notices:
    def __init__(self, database: Database, memory: Memory | None = None) -> None:
        self._database = database
        self._memory = memory or Memory(database)

    def add(self, text: str) -> None:
        with self._database.transaction():
            self._database.write("INSERT OR IGNORE INTO notices (text) VALUES (?)", text)
            self._database.write(
                "DELETE FROM notices WHERE id NOT IN (SELECT id FROM notices ORDER BY id DESC LIMIT ?)",
                MAX_NOTICES,
            )
            if not is_main_language():
                self._note_language(text)

    def _note_language(self, text: str) -> None:
        ids = {row["text"]: str(row["id"]) for row in self._database.sound_rows("notices")}
        known = self._memory.get(_LANGUAGES, {}) | {ids.get(text): language_in_use()}
        self._memory.put(_LANGUAGES, {key: known[key] for key in ids.values() if key in known})

    def all(self) -> list[str]:
        """A conversation is told those in its own language."""
        rows = self._database.sound_rows("notices", "1 ORDER BY id")
        languages = self._memory.get(_LANGUAGES, {}) if rows else {}
        noted = ((row["text"], languages.get(str(row["id"]), "")) for row in rows)
        return [text for text, language in noted if is_in_use(language if is_spoken(language) else "")]

    def remove(self, texts: Iterable[str]) -> None:
        for text in texts:
            self._database.write("DELETE FROM notices WHERE text = ?", text)
