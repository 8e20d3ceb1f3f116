"""How skills, the LLM and Home Assistant all act: they return a plan, and one executor walks it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from heedful.store.records import Step

__all__ = ["Action", "ActionFailed", "ActionInDoubt", "Ask", "Call", "Plan", "Result", "Step"]


@dataclass(frozen=True)
class Call:
    """An intent with the words that filled its slots. Being words, they can be stored and amended."""

    intent: str
    words: Mapping[str, str] = field(default_factory=dict)
    text: str = field(default="", compare=False)  # the request that it came from
    unused: Sequence[str] = field(default=(), compare=False)  # its words that the reply must own up to
    unsure: bool = field(default=False, compare=False)  # it asks before it changes anything


@dataclass(frozen=True)
class Ask:
    """A question whose answer fills `slot`, after which the same intent is called again."""

    text: str
    slot: str
    choices: tuple[str, ...] = ()  # makes it a menu, which can be answered while it is being read
    call: Call | None = None  # filled in by the router


@dataclass(frozen=True)
class Plan:
    """`say` is said first, then the steps run in order and their results are said, then `ask` is asked."""

    steps: tuple[Step, ...] = ()
    say: str = ""
    ask: Ask | None = None
    call: Call | None = None  # where it came from, so that "no, fifteen" can amend it
    move: Literal["go_on", "take_up"] | None = None  # go back to a cut reply, or to a postponed question
    remember: Mapping[str, Any] = field(default_factory=dict)  # for `Context.recent`, once it is carried out
    unsure: bool = False  # the steps may not be what was meant, so one question covers them all
    requests: tuple[str, ...] = ()  # further requests, in words, each read and served as if it had been said
    tentative: bool = False  # it stands only if neither Home Assistant nor the LLM takes the request
    looks_up: bool = False  # the answer needs a server: the handler is called again, with `may_look_up`
    is_page: bool = False  # one of a series, so "next" and "go back" are for the skill, even while it is said


@dataclass(frozen=True)
class Result:
    say: str = ""
    undo: Step | None = None  # the step that would take this one back


Action = Callable[[Step], Result]
"""Runs at most once for a stored step, and must keep to a deadline of its own."""


class ActionFailed(Exception):
    """It did not happen. The message is spoken, and the plan ends."""


class ActionInDoubt(Exception):
    """It may have happened, so it is never tried again. The message is spoken, and the plan ends."""
