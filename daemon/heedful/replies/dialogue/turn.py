"""A prompt while it is being dealt with, and its traces in the store."""

from collections.abc import Generator, Sequence
from dataclasses import dataclass, field
from typing import Any

from heedful.conversation.exchange import Bearing, Channel, Output, Request, Say, Turn
from heedful.conversation.tokens import is_unspaced
from heedful.replies.acting.executor import Progress
from heedful.replies.contract import Cancellation
from heedful.replies.dialogue.retraction import LAST_REQUEST
from heedful.replies.phrasing import sentence
from heedful.replies.reading import Reading
from heedful.replies.skill import Context
from heedful.store.journal import StoredStep

Flow = Generator[Output, None, Progress | None]
"""Streams what a fallback says, then gives the rest of the reply; None for words that nothing took."""


@dataclass
class Exchange:
    context: Context
    channel: Channel
    cancellation: Cancellation
    request: Request | None = None
    turn: int | None = None
    stored: bool = False
    streamed: str = ""  # what has already been said
    briefly: bool = False  # the question is being put for a second time
    done_before: Sequence[StoredStep] = ()
    record: dict[str, Any] = field(default_factory=dict)  # what it takes to retract it
    bearing: Bearing | None = None
    readings: list[Reading] = field(default_factory=list)

    def stream(self, text: str, starts: bool) -> Say:
        """`starts`: it begins a new sentence, and is no piece of the one under way."""
        if starts and self.streamed:
            last = self.streamed.rstrip()[-1:]
            stop = sentence(last)[-1] if last.isalnum() else ""
            text = stop + " " * (not is_unspaced(stop or last)) + text
        self.streamed += text
        return Say(text)

    def store_turn(self) -> None:
        if self.request and (text := (self.request.added or self.request.text).strip()) and not self.stored:
            self.stored = True
            self.turn = self.context.store.history.add(Turn("user", text), self.context.now.timestamp())
            self.remember_request()

    def remember_request(self) -> None:
        if self.request:
            self.context.recent.put(
                LAST_REQUEST, {**self.record, "turn": self.turn, "text": self.request.text}
            )

    def store_readings(self) -> None:
        if self.turn and self.readings:
            self.context.store.history.note_understood(self.turn, [each.record() for each in self.readings])
