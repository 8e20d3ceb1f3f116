"""What it takes to return to a reply. The core says where; this keeps what its text cannot hold, which is the
question at its end and the fallback that was still writing it. The last reply is stored too, so that "go on"
and "say that again" work when typed, and with no daemon."""

from dataclasses import asdict, dataclass, replace
from typing import Any

from heedful.conversation.exchange import Bookmark, Channel, Resume, Turn
from heedful.conversation.passages import clause_start
from heedful.replies.phrasing import joined
from heedful.replies.plan import Ask, Call
from heedful.store.recent import Recent

KEPT_S = 1800.0
_REPLIES_KEPT = 16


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
        self.bookmark: Bookmark | None = None  # of the reply that is about to be reported
        self._replies: dict[int, Said] = {}  # by their bookmarks' ids

    def ended(self, turn: Turn) -> None:
        whole = joined(turn.text, turn.talked_over, turn.unheard)
        if turn.announcement:
            if turn.text:
                self._recent.put("said", asdict(Said(whole)))
            return
        bookmark = self.bookmark or Bookmark(0, whole, clause_start(whole, len(turn.text)))
        self.bookmark = None
        said, self.under_way = self.under_way or Said(), None
        given = joined(said.text, said.question)
        whole = given if bookmark.text in given else bookmark.text  # the core may not have read to the end
        said = replace(said, text=whole.removesuffix(said.question).rstrip())
        if (earlier := self._replies.pop(bookmark.id, None)) and bookmark.id:
            said = _resumed(earlier, said)
        self._replies = dict([*self._replies.items(), (bookmark.id, said)][-_REPLIES_KEPT:])
        if said.text or said.ask:
            self._recent.put("said", asdict(replace(said, fallback=None)))
        was_cut = turn.interrupted or turn.talked_over or turn.unheard
        if was_cut:
            self._recent.put("cut", asdict(replace(said, text=said.text[bookmark.at :].strip())))
        if said.channel == "voice":
            self._recent.put("latest_was_cut", bool(was_cut) or None)

    def take_rest(self, only_latest: bool, resume: Resume | None = None) -> Said | None:
        """What is left of a reply: from the core's bookmark, or else of the last one that was cut; with
        `only_latest`, unless another has been spoken since."""
        unreported, self.under_way = self.under_way, None
        if resume and resume.bookmark:
            self._recent.put("cut", None)
            return self._from(resume.bookmark, resume.lead_in)
        if unreported and unreported.channel == "voice":
            return unreported
        rest = _load(self._recent.get("cut", KEPT_S))
        if rest is None or (only_latest and not self._recent.get("latest_was_cut", KEPT_S)):
            return None
        self._recent.put("cut", None)
        return rest

    def _from(self, bookmark: Bookmark, lead_in: str) -> Said:
        """Text that is at hand comes first. Once that has been heard, the core asks again from its end."""
        said = self._replies.get(bookmark.id, Said(bookmark.text))
        text = joined(lead_in, (said.text if said.fallback is None else bookmark.text)[bookmark.at :].strip())
        if text:
            return replace(said, text=text, fallback=None, channel="voice")
        if said.fallback is not None:  # it is written afresh from here, so the next report tells all
            del self._replies[bookmark.id]
        return replace(said, text="", channel="voice")


def _resumed(earlier: Said, now: Said) -> Said:
    """A resumed reply was given only its rest, and no fallback."""
    return replace(now, text=earlier.text or now.text, fallback=earlier.fallback, request=earlier.request)


def last_said(recent: Recent) -> Said | None:
    return _load(recent.get("said", KEPT_S))


def _load(fields: Any) -> Said | None:
    return Said(**{**fields, "ask": load_ask(fields["ask"])}) if fields else None
