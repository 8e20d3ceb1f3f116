"""When the user goes on after a pause, takes back what the first half of their request has done."""

from collections.abc import Sequence
from dataclasses import dataclass

from heedful.conversation.exchange import Request
from heedful.languages import current, tokenise
from heedful.languages.tokens import Token
from heedful.replies.acting.executor import Executor, quietly, still_true
from heedful.replies.acting.questions import FRESH_S
from heedful.replies.contract import Cancellation
from heedful.replies.dialogue.interpreter import CORRECTABLE_S, LAST_CALLS, Interpreter
from heedful.replies.phrasing import joined
from heedful.replies.place import load_ask
from heedful.replies.plan import Plan
from heedful.replies.skill import Context
from heedful.replies.skills.talk import undoing
from heedful.store.journal import StoredStep

LAST_REQUEST = "request"
"""The key of the last request's text and turn, with the state of the talk before it."""
_ANY_REQUEST = (Token("something", "something "),) * 2
_LEAD_IN_WORDS = 2  # "oh wait, never mind"


@dataclass(frozen=True)
class FirstHalf:
    turn: int | None
    reply: str | None = None  # set if what it did stands, and the whole request adds nothing
    lasting: Sequence[StoredStep] = ()  # done, and beyond undoing


def withdrawn(context: Context, first: str, more: str) -> str | None:
    """The two as one request, if `more` takes `first` back and that has done something to undo. Otherwise
    "never mind" only stops the reply."""
    if not _withdraws(more):
        return None
    last, journal = context.recent.get(LAST_REQUEST, FRESH_S), context.store.journal
    if not last or last["text"] != first:
        return None
    steps = [*journal.of_turn(last["turn"] or 0), journal.step(last.get("answered", 0))]
    return joined(_opening(first), more) if any(stored and stored.undo for stored in steps) else None


def _withdraws(text: str) -> bool:
    """Only what would do so with no pause before it: after one, "stop" and "no" are about the reply."""
    withdrawn_at, tokens = current().corrections.withdrawn_at, tokenise(text)
    at = withdrawn_at([*_ANY_REQUEST, *tokens])
    if at is None or not 0 <= (at := at - len(_ANY_REQUEST)) <= _LEAD_IN_WORDS:
        return False
    return withdrawn_at([*_ANY_REQUEST, *tokens[at:]]) is not None


def _opening(text: str) -> str:
    return text.strip().rstrip(" .!?。！？")


def retract(
    request: Request, context: Context, executor: Executor, interpreter: Interpreter
) -> FirstHalf | None:
    """None if the first half left no trace."""
    recent, journal, tokens = context.recent, context.store.journal, tokenise(request.text)
    first = recent.get(LAST_REQUEST, FRESH_S)
    if not first or not request.text.startswith(opening := _opening(first["text"])):
        return None
    if (turn := first["turn"]) and not request.added:
        context.store.history.reword(turn, request.text)

    def undo(steps: Sequence[StoredStep]) -> None:
        undos = tuple(quietly(stored.undo) for stored in reversed(steps) if stored.undo)
        executor.start(Plan(undos), turn, request.channel, Cancellation())

    withdraws = _withdraws(request.text.removeprefix(opening))
    if (answered := journal.step(first.get("answered", 0))) and answered.state != "asked":
        verdict = current().read_answer(tokens, answered.step.summary)
        if answered.undo and (withdraws or verdict in ("unclear", "no", "stop")):
            undo([answered])
            return FirstHalf(turn, joined(still_true(answered.step), executor.abandon(answered.plan)))
        return FirstHalf(turn, answered.result or still_true(answered.step))

    steps = journal.of_turn(turn) if turn else []
    done = [stored for stored in steps if stored.state in ("done", "in_doubt")]
    latest_calls = recent.get(LAST_CALLS, CORRECTABLE_S)
    recent.put(LAST_CALLS, first.get("calls"))
    if withdraws and done:  # aloud, since the user may have heard that it was done
        for plan in {stored.plan for stored in steps}:
            executor.abandon(plan)
        return FirstHalf(turn, executor.start(undoing(done), turn, request.channel, Cancellation()).text)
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
