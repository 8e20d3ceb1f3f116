"""Gathers the core's notes into the replies and the utterances that they are about."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

Part = Literal["heard", "talked_over", "unheard"]


@dataclass(frozen=True)
class TimedWord:
    text: str
    start: float
    end: float
    part: Part


@dataclass
class Reply:
    start: float
    end: float | None = None
    stopped_by: str = ""
    resumed: bool = False
    words: list[TimedWord] = field(default_factory=list)
    text: dict[Part, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Partial:
    t: float
    text: str
    sound: Mapping[str, float]


@dataclass(frozen=True)
class Verdict:
    t: float
    verdict: str
    reason: str


@dataclass
class Utterance:
    start: float
    end: float | None = None
    level_db: float | None = None
    woke: bool = False
    partials: list[Partial] = field(default_factory=list)
    verdicts: list[Verdict] = field(default_factory=list)
    request: str | None = None
    declined: bool = False
    dropped_as: str = ""


@dataclass
class Duck:
    start: float
    end: float | None = None


@dataclass(frozen=True)
class Moment:
    """A note that stands alone, such as a press of the button."""

    start: float
    type: str
    detail: str


@dataclass
class Account:
    replies: list[Reply]
    utterances: list[Utterance]
    ducks: list[Duck]
    moments: list[Moment]
    start: float
    end: float

    def last(self, replies: int) -> "Account":
        """Only the last replies, and what has happened since the one before them."""
        if len(self.replies) <= replies:
            return self
        kept, before = self.replies[-replies:], self.replies[-replies - 1]
        since = before.start if before.end is None else before.end
        utterances = [each for each in self.utterances if each.end is None or each.end >= since]
        moments = [moment for moment in self.moments if moment.start >= since]
        start = min(
            kept[0].start, *(each.start for each in utterances), *(each.start for each in moments), self.end
        )
        return Account(
            kept, utterances, [duck for duck in self.ducks if duck.start >= start], moments, start, self.end
        )


def gather(notes: Iterable[Mapping[str, Any]]) -> Account:
    """The daemon forgets old notes, so the first ones may be about something whose start is missing."""
    reader = _Reader()
    ordered = sorted(notes, key=lambda note: _number(note["t"]))
    for note in ordered:
        reader.read(_number(note["t"]), note["type"], note)
    times = [_number(note["t"]) for note in ordered if note["type"] != "status"] or [0.0]
    replies, utterances = list(reader.replies.values()), list(reader.utterances.values())
    return Account(replies, utterances, reader.ducks, reader.moments, times[0], times[-1])


def _number(value: Any) -> float:
    if not math.isfinite(value):
        raise ValueError(f"{value} is not a time")
    return float(value)


class _Reader:
    def __init__(self) -> None:
        self.replies: dict[int, Reply] = {}
        self.utterances: dict[int, Utterance] = {}
        self.ducks: list[Duck] = []
        self.moments: list[Moment] = []
        self._asker: Utterance | None = None
        self._deafness = ""

    def read(self, t: float, kind: str, note: Mapping[str, Any]) -> None:
        if kind in ("restored", "stopped", "talked_over") and self.ducks and self.ducks[-1].end is None:
            self.ducks[-1].end = t
        if "utterance" in note:
            self._about_utterance(self.utterances.setdefault(note["utterance"], Utterance(t)), t, kind, note)
        elif "reply" in note:
            began = t - _number(note.get("played_s", 0))
            self._about_reply(self.replies.setdefault(note["reply"], Reply(began)), t, kind, note)
        elif kind == "ducked":
            self.ducks.append(Duck(t))
        elif kind == "declined" and self._asker:
            self._asker.declined = True
        elif kind == "status":
            deafness = "the microphone was muted" if note.get("muted") else str(note.get("fault") or "")
            if deafness and deafness != self._deafness:
                self.moments.append(Moment(t, "deaf", deafness))
            self._deafness = deafness
        elif kind not in ("restored", "nothing_to_stop"):
            self.moments.append(Moment(t, str(kind), str(note.get("reason") or note.get("why") or "")))

    def _about_utterance(self, utterance: Utterance, t: float, kind: str, note: Mapping[str, Any]) -> None:
        match kind:
            case "woke":
                utterance.woke = True
            case "speech_ended":
                utterance.end, utterance.level_db = t, _number(note["level_db"])
            case "partial":
                sound = {str(name): _number(share) for name, share in dict(note.get("sound") or {}).items()}
                utterance.partials.append(Partial(t, str(note["text"]), sound))
            case "verdict":
                utterance.verdicts.append(Verdict(t, str(note["verdict"]), str(note["reason"])))
            case "request":
                utterance.request, self._asker = str(note["text"]), utterance
            case "turn_dropped":
                utterance.dropped_as = str(note["meaning"])

    def _about_reply(self, reply: Reply, t: float, kind: str, note: Mapping[str, Any]) -> None:
        reply.resumed |= kind == "resumed"
        if "words" not in note:
            return
        heard_s, played_s = (
            _number(note[key]) if key in note else math.inf for key in ("heard_s", "played_s")
        )
        words = [(str(text), _number(start), _number(end)) for text, start, end in note["words"]]
        if kind == "reply_finished":
            reply.start = min(reply.start, t - words[-1][2]) if words else reply.start
            reply.text = {"heard": " ".join(text for text, _, _ in words)}
        else:
            reply.stopped_by = str(note["reason"]) if kind == "stopped" else kind
            parts: tuple[Part, ...] = ("heard", "talked_over", "unheard")
            reply.text = {part: str(note["text"][part]) for part in parts if note["text"][part]}
        reply.end = t if reply.end is None else reply.end
        reply.words = [
            TimedWord(
                text,
                reply.start + start,
                reply.start + end,
                "heard" if end <= heard_s else "talked_over" if end <= played_s else "unheard",
            )
            for text, start, end in words
        ]
