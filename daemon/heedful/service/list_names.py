"""A list's name as somebody types it, on the page or in the configuration."""

from collections.abc import Collection

from heedful.config.settings import Settings
from heedful.languages import load
from heedful.languages.speech import written_in

MAX_LIST_NAME_CHARS = 60


def list_called(typed: str, names: Collection[str], settings: Settings) -> str:
    """The list that these words would name if they were said. A new one keeps its spelling."""
    typed = " ".join(typed.lower().split())
    if typed in names or len(typed) > 2 * MAX_LIST_NAME_CHARS:
        return typed
    language = next(iter(written_in(typed, settings.spoken)), settings.language)
    plain = load(language).dictation.plain_list_name(typed.replace("_", " "))
    only_trimmed = plain and typed.startswith(plain) and typed[len(plain) :].strip().isalpha()
    return plain if only_trimmed or plain in (*names, "shopping", "to-do") else typed.removesuffix(" list")
