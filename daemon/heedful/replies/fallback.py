"""Who gets the words that no skill takes."""

from collections.abc import Callable, Generator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Protocol

from heedful.conversation.exchange import Fit, Request
from heedful.replies.contract import Cancellation
from heedful.replies.plan import Action, Plan
from heedful.store.records import Entry


@dataclass(frozen=True)
class Tool:
    """A skill's intent as a model sees it. `plan` changes nothing, and copes with any arguments."""

    name: str  # letters and underscores
    description: str
    parameters: Mapping[str, Any]  # a JSON schema; values are words, such as "ten minutes"
    plan: Callable[[Mapping[str, Any]], Plan]


@dataclass(frozen=True)
class Query:
    request: Request
    # Recent turns, oldest first, without this request. Only `turn.text` of a reply was heard.
    history: Sequence[Entry]
    tools: Sequence[Tool]
    now: datetime
    # The fallback's own reply was cut before it had all been generated, and the user wants the rest.
    continuing: bool = False


class Fallback(Protocol):
    def answer(self, query: Query, cancellation: Cancellation) -> Generator[str | Plan, None, None]:
        """Stream the reply's text, and any plans, which run in order once the stream has ended.

        Yielding nothing passes the words to the next fallback. The generator may be closed at any yield.
        """

    def fit(self, text: str) -> Fit:
        """`open` if it might take the words, else `none`. No I/O; called on any thread."""

    def close(self) -> None: ...


@dataclass(frozen=True)
class Integrations:
    fallbacks: Sequence[Fallback] = ()  # tried in this order
    actions: Mapping[str, Action] = field(default_factory=dict)  # by `Step.action`
    # Called once, when the daemon has started, to get ready for these tools. It must return at once.
    prepare: Callable[[Sequence[Tool]], None] | None = None
