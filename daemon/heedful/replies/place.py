"""Keeps the speaker's place in a reply, for "go on" and "say that again"."""

import re
from dataclasses import asdict, dataclass, replace
from typing import Any

from heedful.conversation.exchange import Channel, Turn
from heedful.replies.phrasing import joined
from heedful.replies.plan import Ask, Call
from heedful.store.recent import Recent

KEPT_S = 1800.0
_CLAUSE_END = re.compile(
    r"(?<!\bDr)(?<!\bMrs)(?<!\bMr)(?<!\bMs)(?<!\bSt)[.,;:!?…][\"”')]*(?:\s+|$)|[。，、！？]"
)


@dataclass(frozen=True)
class Said:
    """A reply, or what is left of one."""

    text: str = ""
    ask: Ask | None = None  # the question that followed the text
    channel: Channel = "voice"
    question: str = ""  # the words of that question or of a confirmation, which is always put afresh
    fallback: int | None = None  # which one had not finished generating it
    request: str = ""


def load_ask(fields: Any) -> Ask | None:
    if not fields:
        return None
    return Ask(fields["text"], fields["slot"], tuple(fields["choices"]), Call(**fields["call"]))


class Place:
    def __init__(self, recent: Recent) -> None:
        self._recent = recent
        self.under_way: Said | None = None  # given to the core, and not yet reported

    def ended(self, turn: Turn) -> None:
        whole = joined(turn.text, turn.talked_over, turn.unheard)
        if turn.announcement:
            if turn.text:
                self._recent.put("said", asdict(Said(whole)))
            return
        said, self.under_way = self.under_way or Said(), None
        if whole in (given := joined(said.text, said.question)):
            whole = given  # the core may have stopped reading before the end
        body = whole.removesuffix(said.question).rstrip()
        if body or said.ask:
            self._recent.put("said", asdict(replace(said, text=body, fallback=None)))
        was_cut = turn.interrupted or turn.talked_over or turn.unheard
        if was_cut:
            start = max(
                (end.end() for end in _CLAUSE_END.finditer(whole) if end.start() < len(turn.text)), default=0
            )
            self._recent.put("cut", asdict(replace(said, text=body[start:].strip())))
        if said.channel == "voice":
            self._recent.put("latest_was_cut", bool(was_cut) or None)

    def take_rest(self, only_latest: bool) -> Said | None:
        """What is left of the last cut reply; with `only_latest`, unless another has been spoken since."""
        unreported, self.under_way = self.under_way, None
        if unreported and unreported.channel == "voice":
            return unreported
        rest = _load(self._recent.get("cut", KEPT_S))
        if rest is None or (only_latest and not self._recent.get("latest_was_cut", KEPT_S)):
            return None
        self._recent.put("cut", None)
        return rest


def last_said(recent: Recent) -> Said | None:
    return _load(recent.get("said", KEPT_S))


def _load(fields: Any) -> Said | None:
    return Said(**{**fields, "ask": load_ask(fields["ask"])}) if fields else None
