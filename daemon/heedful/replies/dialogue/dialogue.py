"""One prompt in, one reply out."""

from collections.abc import Generator, Sequence
from contextlib import suppress
from dataclasses import asdict, replace

from heedful.conversation.exchange import (
    Bearing,
    Channel,
    Decision,
    Declined,
    Output,
    Prompt,
    Question,
    QuestionClosed,
    Request,
    Resume,
)
from heedful.languages import current, say, tokenise
from heedful.languages.language import Verdict
from heedful.languages.tokens import Token
from heedful.replies import faults
from heedful.replies.acting.executor import Executor, Progress
from heedful.replies.acting.questions import FRESH_S, Questions, waiting_notice
from heedful.replies.contract import Cancellation
from heedful.replies.dialogue.briefing import Briefing
from heedful.replies.dialogue.interpreter import CORRECTABLE_S, LAST_CALLS, Interpreter
from heedful.replies.dialogue.retraction import LAST_REQUEST, retract
from heedful.replies.dialogue.serving import Server, log
from heedful.replies.dialogue.turn import Exchange, Flow
from heedful.replies.fallback import Fallback
from heedful.replies.phrasing import joined
from heedful.replies.place import Place, Said, load_ask
from heedful.replies.plan import Ask, Plan
from heedful.replies.reading import Reading
from heedful.replies.repertoire import learned
from heedful.replies.repertoire.repertoire import Repertoire
from heedful.replies.skill import Skill
from heedful.store.database import StoreError
from heedful.store.journal import StoredStep

__all__ = ["Dialogue", "Flow", "log"]

_ASK_ID = "detail"
_SHORT_ANSWER_WORDS = 3
_ENDS_THE_REPLY = ("talk_undo", "talk_dismiss", "talk_go_on", "talk_repeat")


class Dialogue:
    def __init__(
        self, repertoire: Repertoire, executor: Executor, questions: Questions, fallbacks: Sequence[Fallback]
    ) -> None:
        self._repertoire = repertoire
        self._executor = executor
        self._questions = questions
        self._interpreter = Interpreter(repertoire, executor)
        self._context = context = repertoire.context
        self._recent = context.recent
        self.place = Place(self._recent)
        self._server = Server(repertoire, executor, questions, fallbacks, self.place)
        self.briefing = Briefing(context.store, context.clock)
        self.expected: Ask | None = None  # the detail last asked for aloud
        self.paging: Skill | None = None  # the last to read a page aloud

    def respond(self, prompt: Prompt, cancellation: Cancellation) -> Generator[Output, None, None]:
        if isinstance(prompt, Request):
            exchange = Exchange(self._context, prompt.channel, cancellation, prompt)
        else:
            exchange = Exchange(
                self._context, prompt.channel if isinstance(prompt, Decision) else "voice", cancellation
            )
        try:
            progress = yield from self._handle(prompt, exchange)
        except StoreError as error:
            progress = Progress(say("talk.cannot_now", cause=faults.cause(error.cause)))
            self.briefing.told(error.cause)
        finally:
            exchange.store_readings()
        if progress is None:
            yield Declined()
        else:
            yield from self._finish(progress, exchange)

    def run_unasked(self, plan: Plan, cancellation: Cancellation) -> Generator[Output, None, None]:
        """For a routine that nobody has spoken for: it leaves no turn of the user's."""
        exchange = Exchange(self._context, "voice", cancellation)
        exchange.readings = self._interpreter.expanded(Reading("", "routine", plan))
        progress = yield from self._server.serve(Request(""), exchange)
        yield from self._finish(progress or Progress(), exchange)

    def preview(self, request: Request) -> list[Reading]:
        """What would be made of the words. Nothing is changed, and no fallback is asked."""
        tokens, ask = tokenise(request.text), self._open_ask(request.channel)
        question, verdict = (None, "other") if ask else self._verdict(request, tokens)
        answers = (
            [Reading(request.text, "context", answer=verdict)] if question and verdict != "other" else []
        )
        if answers and verdict != "no_but":
            return answers
        return answers + [
            each for each in self._interpreter.read(request, tokens, ask) if each.plan or not answers
        ]

    def _handle(self, prompt: Prompt, exchange: Exchange) -> Flow:
        match prompt:
            case Request(steers=Resume() as resume) | (Resume() as resume):
                exchange.store_turn()
                rest = yield from self._server.go_on(exchange, True, resume)
                return rest or Progress(ask=self._open_ask("voice"))
            case Request() if not prompt.text.strip():
                waiting = [waiting_notice(stored) for stored in self._questions.postponed()]
                return Progress(joined(*dict.fromkeys([*self.briefing.due(), *waiting])))
            case Request():
                return self._retracted(prompt, exchange) or (yield from self._request(prompt, exchange))
            case Decision():
                return self._questions.decide(prompt, exchange.cancellation)
            case QuestionClosed(id=closed) if closed != _ASK_ID:
                return self._questions.close(prompt)
        return Progress()

    def _retracted(self, request: Request, exchange: Exchange) -> Progress | None:
        """Takes back what a first half did. Gives the reply if the whole request adds nothing to it."""
        half = request.replaces_last and retract(request, self._context, self._executor, self._interpreter)
        if not half:
            return None
        exchange.done_before = half.lasting
        if not request.added:
            exchange.turn, exchange.stored = half.turn, bool(half.turn)
        return None if half.reply is None else Progress(half.reply)

    def _request(self, request: Request, exchange: Exchange) -> Flow:
        """The words go to an open confirmation, then to the skills and the fallbacks."""
        tokens, ask = tokenise(request.text), self._open_ask(request.channel)
        exchange.record = {"ask": ask and asdict(ask), "calls": self._recent.get(LAST_CALLS, CORRECTABLE_S)}
        question, verdict = (None, "other") if ask else self._verdict(request, tokens)
        answer = (
            self._answer(question, verdict, request, exchange) if question and verdict != "other" else None
        )
        if answer and verdict != "no_but":
            return answer
        exchange.readings = readings = self._interpreter.read(request, tokens, ask)
        was_an_answer = (ask or question) and (
            len(tokens) <= _SHORT_ANSWER_WORDS or self._context.says("yes_first", request.text)
        )
        if any(reading.is_firm for reading in readings) or not was_an_answer:
            exchange.bearing = self._bearing(request, exchange)
            if more := (yield from self._server.serve(request, exchange)):
                return replace(more, text=joined(answer.text if answer else "", more.text))
        return answer or self._not_understood(request, tokens, ask, question, exchange)

    def _verdict(self, request: Request, tokens: Sequence[Token]) -> tuple[StoredStep | None, Verdict]:
        """The open confirmation that these words may answer, and how they do."""
        question = self._questions.open(request.channel) or self._questions.open()
        if question is None:
            return None, "other"
        verdict = current().read_answer(tokens, question.step.summary)
        if verdict == "other" and not self._repertoire.router.best(tokens):
            verdict = learned.answer(tokens)
        # Only a typed no crosses from one channel to the other. A typed yes is told how to.
        crosses = (request.channel, question.channel) == ("text", "voice") and verdict in (
            "no",
            "stop",
            "yes",
        )
        return (question, verdict) if question.channel == request.channel or crosses else (None, "other")

    def _answer(
        self, question: StoredStep, verdict: Verdict, request: Request, exchange: Exchange
    ) -> Progress:
        exchange.readings = [Reading(request.text, "context", answer=verdict)]
        if question.channel != request.channel and verdict == "yes":
            return Progress(say("confirm.asked_aloud", id=question.id))
        exchange.store_turn()
        progress = self._questions.answer(question, verdict, request, exchange.cancellation)
        newest = self._questions.open(question.channel)
        exchange.briefly = verdict in ("yes", "unclear") and newest is not None and newest.id == question.id
        exchange.record["answered"] = question.id
        return progress

    def _not_understood(
        self,
        request: Request,
        tokens: Sequence[Token],
        ask: Ask | None,
        question: StoredStep | None,
        exchange: Exchange,
    ) -> Progress | None:
        if question and (request.addressed or request.question):
            exchange.briefly = True
            return self._questions.answer(question, "unclear", request, exchange.cancellation)
        if not request.addressed or request.plain_only:
            return None
        if ask and not self._recent.get(f"ask.{request.channel}", FRESH_S).get("again"):
            exchange.briefly = True
            return Progress(say("talk.did_not_get_that"), ask)
        forbids = current().clauses.forbids([token.word for token in tokens])
        return Progress(say("talk.wont") if forbids else self._server.refusal(request.text))

    def _bearing(self, request: Request, exchange: Exchange) -> Bearing | None:
        first, intents = exchange.readings[0], self._repertoire.router.intents
        if request.channel != "voice" or not (first.plan or request.addressed):
            return None
        if not first.is_firm and not self._server.answers_briefly(first):
            return None
        call = first.call or (first.plan and first.plan.call)
        now = intents.get(call.intent) if call else None
        if now and first.plan and first.plan.is_page:
            self.paging = now.skill
            return Bearing("page")
        before = next((intents.get(each["call"]["intent"]) for each in exchange.record["calls"] or ()), None)
        destroys = now and before and now.manner == "careful" and now.skill is before.skill
        ends = now and (now is before or now.name in _ENDS_THE_REPLY or destroys)
        return Bearing("replaces" if first.amends or request.replaces_last or ends else "aside")

    def _open_ask(self, channel: Channel) -> Ask | None:
        return load_ask(self._recent.get(f"ask.{channel}", FRESH_S))

    def _finish(self, progress: Progress, exchange: Exchange) -> Generator[Output, None, None]:
        if not exchange.stored:
            exchange.store_turn()
            exchange.store_readings()
        request, ask, text = exchange.request, progress.ask, progress.text
        if request and request.text.strip():
            if self._recent.get(LAST_REQUEST, FRESH_S):  # unless it has just been told to forget
                exchange.remember_request()
            if request.addressed and not (exchange.briefly or request.steers):
                text = joined(*self.briefing.due(), text)
        self._recent.put(f"ask.{exchange.channel}", ask and {**asdict(ask), "again": exchange.briefly})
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
        if exchange.bearing:
            yield exchange.bearing
        if text or asking:
            yield exchange.stream(joined(text, asking), starts=True)
