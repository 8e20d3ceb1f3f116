"""What the store has to say, in the language in force. The store knows no languages: it writes English, for
the log too, and each sentence is found again in the English `store.toml`."""

from heedful.languages import DEFAULT, current, load, say
from heedful.replies.phrasing import joined, listing

_TO_CHECK = ("schedule", "lists", "preferences")
_REMARKS = ("history_lost", "message_lost", "nothing_lost")


def cause(english: str) -> str:
    """Of a `StoreError`. The system's own words, in brackets, are left to the log."""
    if current().code == DEFAULT:
        return english
    keys = (key for key in load(DEFAULT).replies.sentences if key.startswith("store.cause_"))
    return say(
        next((key for key in keys if _english(key) == english.partition(" (")[0]), "store.cause_other")
    )


def notice(stored: str) -> str:
    """The store writes only one itself, after a repair. Any other is already in its listener's language."""
    if current().code == DEFAULT or not stored.startswith(_english("store.repaired")):
        return stored
    things, remarks = (
        [say(f"store.{name}") for name in names if _english(f"store.{name}") in stored]
        for names in (_TO_CHECK, _REMARKS)
    )
    return joined(
        say("store.repaired"), say("store.check", things=listing(things)) if things else "", *remarks
    )


def _english(key: str) -> str:
    return load(DEFAULT).replies.say(key, {})
