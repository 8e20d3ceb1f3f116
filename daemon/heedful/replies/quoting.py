"""Text from a calendar, a page or a feed is only read out. The LLM's history leaves it out, so that it can
never pass for an instruction. It is known by its words, as it may be repeated, resumed or cut anywhere."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import replace

from heedful.conversation.tokens import SYLLABLE
from heedful.languages import say
from heedful.store.memory import CONVERSATION, Memory
from heedful.store.records import Entry

_KEY = f"{CONVERSATION}quoted"
_KEPT = 40  # no fewer than the turns that a fallback is shown
_RUN = 4  # words in common


def sayable(text: str, limit: int) -> str:
    """On one line, with no address, emoji or control character, and cut at a word if it is too long."""
    text = re.sub(r"\b(https?://|www\.)\S+", "", text)
    kinds = ((each, unicodedata.category(each)) for each in text)
    kept = (
        " " if kind in ("Cc", "So") and each != "°" else each
        for each, kind in kinds
        if kind not in ("Cf", "Co", "Cs")
    )
    text = " ".join("".join(kept).replace("\ufe0f", "").split())
    return text if len(text) <= limit else text[:limit].rsplit(" ", 1)[0]


def note_quoted(memory: Memory, text: str) -> None:
    if words := " ".join(_words(text)):
        memory.put(_KEY, [*(each for each in memory.get(_KEY, ()) if each != words), words][-_KEPT:])


def without_quoted(history: Sequence[Entry], memory: Memory) -> list[Entry]:
    quoted = f" {' | '.join(memory.get(_KEY, ()))} "

    def screened(text: str) -> str:
        words = _words(text)
        runs = (words[at : at + _RUN] for at in range(max(1, len(words) - _RUN + 1)))
        return say("talk.read_out") if words and any(f" {' '.join(run)} " in quoted for run in runs) else text

    return [
        replace(
            entry,
            turn=entry.turn
            if entry.turn.role == "user"
            else replace(entry.turn, text=screened(entry.turn.text)),
            actions=tuple(
                replace(each, step=replace(each.step, summary=screened(each.step.summary)))
                for each in entry.actions
            ),
        )
        for entry in history
    ]


def _words(text: str) -> list[str]:
    return re.findall(rf"{SYLLABLE}|(?:(?!{SYLLABLE})\w)+", text.casefold())
