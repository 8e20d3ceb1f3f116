"""The plain data that plans and the history are made of."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any, Literal

from heedful.conversation.exchange import Turn

StepState = Literal["waiting", "asked", "postponed", "started", "done", "failed", "in_doubt", "skipped"]
Outcome = Literal["confirmed", "cancelled", "timeout", "postponed"]


@dataclass(frozen=True)
class Step:
    """One thing to do. It is stored before it runs, so `arguments` must be fit for JSON."""

    action: str  # the registered name, such as "list.delete"
    summary: str  # action and target, to follow "I didn't": "delete the shopping list"
    target: str = ""
    arguments: Mapping[str, Any] = field(default_factory=dict)
    question: str = ""  # makes the step dangerous; it ends with the target: "Unlock the front door?"
    unchanged: str = ""  # what stays true if the answer is no: "The front door is still locked."

    @property
    def is_quiet(self) -> bool:
        """Its result goes unsaid, as when a correction takes back the action before it."""
        return bool(self.arguments.get("quiet"))

    @property
    def is_undo(self) -> bool:
        return self.action.startswith("undo.")


def encode_step(step: Step, language: str) -> str:
    return json.dumps({**asdict(step), "language": language})


def decode_step(text: str) -> tuple[Step, str]:
    """With the language of its words, which older rows lack."""
    fields = json.loads(text)
    language = fields.pop("language", "")
    return Step(**fields), language


@dataclass(frozen=True)
class ActionRecord:
    step: Step
    state: StepState
    outcome: Outcome | None  # of its question, if it had one
    result: str  # what the action reported, whether or not that was heard


@dataclass(frozen=True)
class Understood:
    """What was made of one request. A turn may hold several."""

    text: str
    reader: str  # which one decided: templates, learned, context, a fallback's name, or none
    intent: str | None = None
    values: Mapping[str, str] = field(default_factory=dict)
    unused: Sequence[str] = ()  # words that the reading had no place for

    def __str__(self) -> str:
        values = ", ".join(f"{name}: {value}" for name, value in self.values.items())
        what = f"{self.intent} ({values})" if values else self.intent or "no intent"
        unused = f'; unused: "{" ".join(self.unused)}"' if self.unused else ""
        return f'"{self.text}" is {what}; reader: {self.reader}{unused}'


@dataclass(frozen=True)
class Entry:
    """A turn of the history. Actions hang on the user's turn that asked for them."""

    turn: Turn
    at: float  # seconds since the epoch
    actions: tuple[ActionRecord, ...] = ()
    understood: tuple[Understood, ...] = ()
