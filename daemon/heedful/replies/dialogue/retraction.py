"""When the user goes on after a pause, takes back what the first half of their request has done."""

from collections.abc import Sequence
from dataclasses import dataclass

from heedful.conversation.exchange import Request
from heedful.languages import current, tokenise
from heedful.replies.acting.executor import Executor, quietly, still_true
from heedful.replies.acting.questions import FRESH_S
from heedful.replies.contract import Cancellation
from heedful.replies.dialogue.interpreter import CORRECTABLE_S, LAST_CALLS, Interpreter
from heedful.replies.phrasing import joined
from heedful.replies.place import load_ask
from heedful.replies.plan import Plan
from heedful.replies.skill import Context
from heedful.store.journal import StoredStep

LAST_REQUEST = "request"
"""The key of the last request's text and turn, with the state of the talk before it."""


@dataclass(frozen=True)
class FirstHalf:
    turn: int | None
    reply: str | None = None  # set if what it did stands, and the whole request adds nothing
    lasting: Sequence[StoredStep] = ()  # done, and beyond undoing


def retract(
    request: Request, context: Context, executor: Executor, interpreter: Interpreter
) -> FirstHalf | None:
    """None if the first half left no trace."""
    recent, journal, tokens = context.recent, context.store.journal, tokenise(request.text)
    first = recent.get(LAST_REQUEST, FRESH_S)
    if not first or not request.text.startswith(first["text"].strip().rstrip(" .!?")):
        return None
    if (turn := first["turn"]) and not request.added:
        context.store.history.reword(turn, request.text)

    def undo(steps: Sequence[StoredStep]) -> None:
        undos = tuple(quietly(stored.undo) for stored in reversed(steps) if stored.undo)
        executor.start(Plan(undos), turn, request.channel, Cancellation())

    if (answered := journal.step(first.get("answered", 0))) and answered.state != "asked":
        if answered.undo and current().read_answer(tokens, answered.step.summary) in (
            "unclear",
            "no",
            "stop",
        ):
            undo([answered])
            return FirstHalf(turn, joined(still_true(answered.step), executor.abandon(answered.plan)))
        return FirstHalf(turn, answered.result or still_true(answered.step))

    steps = journal.of_turn(turn) if turn else []
    done = [stored for stored in steps if stored.state in ("done", "in_doubt")]
    latest_calls = recent.get(LAST_CALLS, CORRECTABLE_S)
    recent.put(LAST_CALLS, first.get("calls"))
    if any(stored.call for stored in done) and not interpreter.plan(
        request, tokens, load_ask(first.get("ask"))
    ):
        recent.put(LAST_CALLS, latest_calls)
        return FirstHalf(turn, joined(*(s.result for s in done if not s.step.is_quiet)))
    recent.put(f"ask.{request.channel}", first.get("ask"))
    for plan in {stored.plan for stored in steps}:
        executor.abandon(plan)
    undo(done)
    return FirstHalf(turn, lasting=[stored for stored in done if not stored.undo])
