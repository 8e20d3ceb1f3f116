"""One prompt in, one reply out."""

import logging
import re
from collections.abc import Generator, Sequence
from contextlib import closing, suppress
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from heedful.conversation.exchange import (
    Channel,
    Decision,
    Declined,
    Output,
    Prompt,
    Question,
    QuestionClosed,
    Request,
    Resume,
    Say,
    Turn,
)
from heedful.replies.acting.consent import read_answer
from heedful.replies.acting.executor import Executor, Progress
from heedful.replies.acting.questions import FRESH_S, Questions, waiting_notice
from heedful.replies.contract import Cancellation
from heedful.replies.dialogue.briefing import Briefing
from heedful.replies.dialogue.interpreter import CORRECTABLE_S, LAST_CALLS, Interpreter
from heedful.replies.dialogue.retraction import LAST_REQUEST, retract
from heedful.replies.fallback import Fallback, Query
from heedful.replies.matching.tokens import tokenise
from heedful.replies.phrasing import joined
from heedful.replies.place import Place, Said, load_ask
from heedful.replies.plan import Ask, Call, Plan
from heedful.replies.repertoire.repertoire import CANNOT, Repertoire
from heedful.replies.skill import RECENT_TURNS
from heedful.store.database import StoreError
from heedful.store.journal import StoredStep

_ASK_ID = "detail"
_SHORT_ANSWER_WORDS = 3

log = logging.getLogger(__name__)


@dataclass
class _Exchange:
    """A prompt being dealt with."""

    channel: Channel
    cancellation: Cancellation
    request: Request | None = None
    turn: int | None = None
    stored: bool = False
    streamed: str = ""  # what a fallback has already said
    briefly: bool = False  # the question is being put for a second time
    done_before: Sequence[StoredStep] = ()
    record: dict[str, Any] = field(default_factory=dict)  # what it takes to retract it


Flow = Generator[Output, None, Progress | None]
"""Streams what a fallback says, then gives the rest of the reply; None for words that nothing took."""


class Dialogue:
    def __init__(
        self, repertoire: Repertoire, executor: Executor, questions: Questions, fallbacks: Sequence[Fallback]
    ) -> None:
        self._repertoire = repertoire
        self._executor = executor
        self._questions = questions
        self._fallbacks = fallbacks
        self._interpreter = Interpreter(repertoire, executor)
        self._context = context = repertoire.context
        self._store, self._recent = context.store, context.recent
        self.place = Place(self._recent)
        self.briefing = Briefing(context.store, context.clock)
        self.expected: Ask | None = None  # the detail last asked for aloud

    def respond(self, prompt: Prompt, cancellation: Cancellation) -> Generator[Output, None, None]:
        if isinstance(prompt, Request):
            exchange = _Exchange(prompt.channel, cancellation, prompt)
        else:
            exchange = _Exchange("text" if isinstance(prompt, Decision) else "voice", cancellation)
        try:
            progress = yield from self._handle(prompt, exchange)
        except StoreError as error:
            progress = Progress(f"Sorry, I can't do that now, because {error.cause}.")
            self.briefing.told(error.cause)
        if progress is None:
            yield Declined()
        else:
            yield from self._finish(progress, exchange)

    def _handle(self, prompt: Prompt, exchange: _Exchange) -> Flow:
        match prompt:
            case Request(steers=Resume() as resume):
                self._store_turn(exchange)
                rest = yield from self._go_on(exchange, True, resume)
                return rest or Progress(ask=self._open_ask("voice"))
            case Request():
                return (yield from self._request(prompt, exchange))
            case Resume():
                rest = yield from self._go_on(exchange, True, prompt)
                return rest or Progress(ask=self._open_ask("voice"))
            case Decision():
                return self._questions.decide(prompt, exchange.cancellation)
            case QuestionClosed(id=closed) if closed != _ASK_ID:
                return self._questions.close(prompt)
        return Progress()

    def _request(self, request: Request, exchange: _Exchange) -> Flow:
        """The words go to an open confirmation, to the skills, to the fallbacks, and last to a guess."""
        tokens = tokenise(request.text)
        if not request.text.strip():
            waiting = [waiting_notice(stored) for stored in self._questions.postponed()]
            return Progress(joined(*dict.fromkeys([*self.briefing.due(), *waiting])))
        if request.replaces_last and (
            half := retract(request, self._context, self._executor, self._interpreter)
        ):
            exchange.turn, exchange.stored, exchange.done_before = half.turn, bool(half.turn), half.lasting
            if half.reply is not None:
                return Progress(half.reply)
        ask = self._open_ask(request.channel)
        exchange.record = {"ask": ask and asdict(ask), "calls": self._recent.get(LAST_CALLS, CORRECTABLE_S)}
        progress = Progress()
        question = None if ask else self._questions.open(request.channel) or self._questions.open()
        verdict = read_answer(tokens, question.step.summary) if question else "other"
        if question and question.channel != request.channel:  # only a typed no crosses over
            if verdict == "yes" and request.channel == "text":
                return Progress(
                    f"That question was asked aloud. To answer it here, run: heedful confirm {question.id}"
                )
            if verdict not in ("no", "stop") or request.channel == "voice":
                question = None
        if question and verdict != "other":
            self._store_turn(exchange)
            progress = self._questions.answer(question, verdict, request, exchange.cancellation)
            exchange.briefly = verdict in ("yes", "unclear") and self._is_open(question)
            exchange.record["answered"] = question.id
            if verdict != "no_but":
                return progress

        if plan := self._interpreter.plan(request, tokens, ask):
            more = yield from self._carry_out(plan, exchange)
        elif (ask or question) and (len(tokens) <= _SHORT_ANSWER_WORDS or tokens[0].word in ("yes", "yeah")):
            more = None
        else:
            more = yield from self._fall_back(request, exchange)
            if more is None and (plan := self._interpreter.guess(request, tokens)):
                more = yield from self._carry_out(plan, exchange)
        if more:
            return replace(more, text=joined(progress.text, more.text))
        if verdict == "no_but" and question:
            return progress
        if question and (request.addressed or request.question):
            exchange.briefly = True
            return self._questions.answer(question, "unclear", request, exchange.cancellation)
        if not request.addressed:
            return None
        if ask and not ask.text.startswith("Sorry"):
            return Progress(ask=replace(ask, text=f"Sorry, I didn't get that. {ask.text}"))
        forbids = re.match(r"(please )?(do not|never) ", " ".join(token.word for token in tokens))
        return Progress("Okay, I won't." if forbids else CANNOT)

    def _carry_out(self, plan: Plan, exchange: _Exchange) -> Flow:
        self._store_turn(exchange)
        if plan.move == "take_up":
            return self._questions.take_up(exchange.channel)
        if plan.move == "go_on":
            rest = yield from self._go_on(exchange, only_latest=False)
            return rest or Progress("" if self._questions.open(exchange.channel) else plan.say)
        progress = self._executor.start(
            plan, exchange.turn, exchange.channel, exchange.cancellation, exchange.done_before
        )
        if plan.call:
            self._remember_call(plan.call, progress.plan)
        return progress

    def _remember_call(self, call: Call, plan: int | None) -> None:
        steps = self._store.journal.steps(plan) if plan else []
        latest = {"call": steps[-1].call if steps and steps[-1].call else asdict(call), "plan": plan}
        # A question in between does not stop the last action from being corrected.
        acted = [old for old in self._recent.get(LAST_CALLS, CORRECTABLE_S) or () if old["plan"]]
        self._recent.put(LAST_CALLS, [latest] if plan else [latest, *acted[:1]])

    def _go_on(self, exchange: _Exchange, only_latest: bool, resume: Resume | None = None) -> Flow:
        rest = self.place.take_rest(only_latest, resume)
        if rest is None or not (rest.text or rest.ask or rest.fallback is not None):
            return None
        if rest.fallback is not None and rest.fallback < len(self._fallbacks):
            request = exchange.request or Request(rest.request)
            if more := (yield from self._ask_fallback(rest.fallback, request, exchange, continuing=True)):
                return more
        return Progress(rest.text, rest.ask)

    def _fall_back(self, request: Request, exchange: _Exchange) -> Flow:
        for number in range(len(self._fallbacks)):
            if progress := (yield from self._ask_fallback(number, request, exchange)):
                return progress
            if exchange.cancellation.cancelled:
                return Progress()
        return None

    def _ask_fallback(
        self, number: int, request: Request, exchange: _Exchange, continuing: bool = False
    ) -> Flow:
        history = self._store.history.recent(RECENT_TURNS, without=exchange.turn)
        query = Query(request, history, self._repertoire.tools(), self._context.now, continuing)
        said = Said(channel=exchange.channel, fallback=number, request=request.text)
        self.place.under_way = said
        plans = []
        try:
            with closing(self._fallbacks[number].answer(query, exchange.cancellation)) as stream:
                for piece in stream:
                    self._store_turn(exchange)
                    if isinstance(piece, Plan):
                        plans.append(piece)
                    else:
                        exchange.streamed += piece
                        self.place.under_way = replace(said, text=exchange.streamed)
                        yield Say(piece)
        except StoreError:
            raise
        except Exception:
            log.exception("a fallback failed")
            return Progress("Sorry, something went wrong.")
        if exchange.cancellation.cancelled:
            self._store_turn(exchange)
            return Progress()
        self.place.under_way = None
        if not plans:
            return Progress() if exchange.streamed else None
        steps = tuple(step for plan in plans for step in plan.steps)
        ask = next((plan.ask for plan in plans if plan.ask and plan.ask.call), None)
        whole = Plan(
            steps, joined(*(plan.say for plan in plans)), ask, plans[0].call if len(plans) == 1 else None
        )
        return (yield from self._carry_out(whole, exchange))

    def _is_open(self, question: StoredStep) -> bool:
        newest = self._questions.open(question.channel)
        return newest is not None and newest.id == question.id

    def _open_ask(self, channel: Channel) -> Ask | None:
        return load_ask(self._recent.get(f"ask.{channel}", FRESH_S))

    def _store_turn(self, exchange: _Exchange) -> None:
        if exchange.request and (text := exchange.request.text).strip() and not exchange.stored:
            exchange.stored = True
            exchange.turn = self._store.history.add(Turn("user", text), self._context.now.timestamp())
            self._remember_request(text, exchange)

    def _remember_request(self, text: str, exchange: _Exchange) -> None:
        self._recent.put(LAST_REQUEST, {**exchange.record, "turn": exchange.turn, "text": text})

    def _finish(self, progress: Progress, exchange: _Exchange) -> Generator[Output, None, None]:
        self._store_turn(exchange)
        request, ask, text = exchange.request, progress.ask, progress.text
        if request and request.text.strip():
            if self._recent.get(LAST_REQUEST, FRESH_S):  # unless it has just been told to forget
                self._remember_request(request.text, exchange)
            if request.addressed and not (exchange.briefly or request.steers):
                text = joined(*self.briefing.due(), text)
        self._recent.put(f"ask.{exchange.channel}", ask and asdict(ask))
        if exchange.channel == "voice":
            self.expected = ask
        question, asking = None, ""
        if ask:
            timeout_s = self._context.settings.skills.confirm_timeout_s
            question, asking = Question(_ASK_ID, answers=ask.choices, timeout_s=timeout_s), ask.text
        else:
            with suppress(StoreError):
                question, asking = self._questions.ask(exchange.channel, exchange.briefly)
        still_generating = self.place.under_way is not None and self.place.under_way.fallback is not None
        if not (still_generating and exchange.cancellation.cancelled):
            whole = joined(exchange.streamed.strip(), text)
            self.place.under_way = Said(whole, ask, exchange.channel, asking) if whole or asking else None
        if question:
            yield question
        if text or asking:
            unended = exchange.streamed.rstrip()[-1:].isalnum()
            yield Say("." * unended + " " * bool(exchange.streamed) + joined(text, asking))
