"""The plain data that plans and the history are made of."""

from collections.abc import Mapping
from dataclasses import dataclass, field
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


@dataclass(frozen=True)
class ActionRecord:
    step: Step
    state: StepState
    outcome: Outcome | None  # of its question, if it had one
    result: str  # what the action reported, whether or not that was heard


@dataclass(frozen=True)
class Entry:
    """A turn of the history. Actions hang on the user's turn that asked for them."""

    turn: Turn
    at: float  # seconds since the epoch
    actions: tuple[ActionRecord, ...] = ()
