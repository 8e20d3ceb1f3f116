"""Gives each request of a sentence to a skill or a fallback, so that the reply covers every one."""

import logging
from collections.abc import Sequence
from contextlib import closing
from dataclasses import asdict, replace

from heedful.conversation.exchange import Request, Resume
from heedful.languages import current, say, tokenise
from heedful.replies.acting.executor import Executor, Progress
from heedful.replies.acting.questions import Questions
from heedful.replies.dialogue.interpreter import CORRECTABLE_S, LAST_CALLS, as_one_plan
from heedful.replies.dialogue.turn import Exchange, Flow
from heedful.replies.fallback import Fallback, Query
from heedful.replies.phrasing import joined, listing
from heedful.replies.place import Place, Said
from heedful.replies.plan import Call, Plan
from heedful.replies.quoting import without_quoted
from heedful.replies.reading import Reading
from heedful.replies.repertoire import learned
from heedful.replies.repertoire.labels import INTENTS
from heedful.replies.repertoire.repertoire import Repertoire
from heedful.replies.skill import RECENT_TURNS
from heedful.store.database import StoreError

log = logging.getLogger(__name__)


class Server:
    def __init__(
        self,
        repertoire: Repertoire,
        executor: Executor,
        questions: Questions,
        fallbacks: Sequence[Fallback],
        place: Place,
    ) -> None:
        self._repertoire = repertoire
        self._executor = executor
        self._questions = questions
        self._fallbacks = fallbacks
        self._place = place
        self._store, self._recent = repertoire.context.store, repertoire.context.recent

    def serve(self, request: Request, exchange: Exchange) -> Flow:
        """The skills' requests come first, as they are quick and a slow server must not hold up a timer."""
        fallbacks_may = bool(self._fallbacks) and not request.plain_only
        ours = [each for each in exchange.readings if each.plan and not (each.tentative and fallbacks_may)]
        others = [each for each in exchange.readings if not any(each is own for own in ours)]
        plan = as_one_plan(ours)
        progress = (yield from self.carry_out(plan, exchange)) if plan else None
        declined = []
        for group in _errands(others):
            if fallbacks_may and progress and progress.text:
                yield exchange.stream(progress.text, starts=True)
                progress.text = ""
            if fallbacks_may and (more := (yield from self._hand_on(group, request, exchange))):
                progress = _followed(progress, more)
                continue
            for reading in group:
                if reading.plan:
                    progress = _followed(progress, (yield from self.carry_out(reading.plan, exchange)))
                else:
                    declined.append(reading.text)
        if progress and declined:
            quoted = listing([say("talk.quoted", words=text) for text in declined], "or")
            progress.say(say("talk.cannot_that_part", requests=quoted))
        return progress

    def refusal(self, text: str) -> str:
        """For a request that nothing took, with what the owner could set up for its like."""
        tokens, settings = tokenise(text), self._repertoire.context.settings
        label, chance = learned.likeliest(tokens) if 0 < len(tokens) <= learned.MAX_WORDS else ("", 0.0)
        intents = self._repertoire.router.intents
        if chance >= learned.LIKELY and label in INTENTS and intents.keys().isdisjoint(INTENTS[label]):
            return say("talk.untranslated")
        is_set_up = {"home": settings.home_assistant.url, "question": settings.llm.url}
        needs = chance >= learned.LIKELY and not is_set_up.get(label, True)
        return joined(say("talk.cannot"), say(f"needs.{label}") if needs else "")

    def answers_briefly(self, reading: Reading) -> bool:
        """Whether it is for the house or for nobody, so that no open conversation can follow."""
        return not self._fallbacks or current().house.is_for_the_house(reading.text)

    def carry_out(self, plan: Plan, exchange: Exchange) -> Flow:
        exchange.store_turn()
        plan = self._repertoire.begun(plan)
        if plan.move == "take_up":
            return self._questions.take_up(exchange.channel)
        if plan.move == "go_on":
            rest = yield from self.go_on(exchange, only_latest=False)
            return rest or Progress("" if self._questions.open(exchange.channel) else plan.say)
        progress = self._executor.start(
            plan, exchange.turn, exchange.channel, exchange.cancellation, exchange.done_before
        )
        if plan.call:
            self._remember_call(plan.call, progress.plan)
        return progress

    def go_on(self, exchange: Exchange, only_latest: bool, resume: Resume | None = None) -> Flow:
        rest = self._place.take_rest(only_latest, resume)
        if rest is None or not (rest.text or rest.ask or rest.fallback is not None):
            return None
        if rest.fallback is not None and rest.fallback < len(self._fallbacks):
            request = exchange.request or Request(rest.request)
            if more := (yield from self._ask_fallback(rest.fallback, request, exchange, continuing=True)):
                return more
        return Progress(rest.text, rest.ask)

    def _remember_call(self, call: Call, plan: int | None) -> None:
        steps = self._store.journal.steps(plan) if plan else []
        latest = {"call": steps[-1].call if steps and steps[-1].call else asdict(call), "plan": plan}
        # A question in between does not stop the last action from being corrected.
        acted = [old for old in self._recent.get(LAST_CALLS, CORRECTABLE_S) or () if old["plan"]]
        self._recent.put(LAST_CALLS, [latest] if plan else [latest, *acted[:1]])

    def _hand_on(self, group: Sequence[Reading], request: Request, exchange: Exchange) -> Flow:
        if len(group) < len(exchange.readings) or len(group) == 1:
            request = replace(request, text=listing([reading.text for reading in group]))
        for number, fallback in enumerate(self._fallbacks):
            if progress := (yield from self._ask_fallback(number, request, exchange)):
                taken = Reading(request.text, getattr(fallback, "name", "fallback"))
                at = exchange.readings.index(group[0])
                exchange.readings = [
                    *exchange.readings[:at],
                    taken,
                    *(r for r in exchange.readings[at:] if r not in group),
                ]
                return progress
            if exchange.cancellation.cancelled:
                return Progress()
        return None

    def _ask_fallback(
        self, number: int, request: Request, exchange: Exchange, continuing: bool = False
    ) -> Flow:
        history = without_quoted(
            self._store.history.recent(RECENT_TURNS, without=exchange.turn), self._store.memory
        )
        query = Query(request, history, self._repertoire.tools(), exchange.context.now, continuing)
        said = Said(exchange.streamed, channel=exchange.channel, fallback=number, request=request.text)
        self._place.under_way = said
        plans = []
        try:
            with closing(self._fallbacks[number].answer(query, exchange.cancellation)) as stream:
                for piece in stream:
                    exchange.store_turn()
                    if isinstance(piece, Plan):
                        plans.append(piece)
                        continue
                    output = exchange.stream(piece, starts=exchange.streamed == said.text)
                    self._place.under_way = replace(said, text=exchange.streamed)
                    yield output
        except StoreError:
            raise
        except Exception:
            log.exception("a fallback failed")
            return Progress(say("talk.went_wrong"))
        if exchange.cancellation.cancelled:
            exchange.store_turn()
            return Progress()
        self._place.under_way = None
        if not plans:
            return Progress() if exchange.streamed != said.text else None
        steps = tuple(step for plan in plans for step in plan.steps)
        ask = next((plan.ask for plan in plans if plan.ask and plan.ask.call), None)
        whole = Plan(
            steps, joined(*(plan.say for plan in plans)), ask, plans[0].call if len(plans) == 1 else None
        )
        return (yield from self.carry_out(whole, exchange))


def _errands(readings: Sequence[Reading]) -> list[list[Reading]]:
    groups: list[list[Reading]] = []
    for reading in readings:
        if groups and _goes_with(groups[-1], reading):
            groups[-1].append(reading)
        else:
            groups.append([reading])
    return groups


def _goes_with(group: Sequence[Reading], reading: Reading) -> bool:
    """The house's requests go apart from the rest, but never from the verb or the "don't" that rules them:
    Home Assistant takes a bare "the kitchen light" as an order to turn it on."""
    house, clauses = current().house, current().clauses
    for_the_house = house.is_for_the_house(group[0].text)
    if for_the_house == house.is_for_the_house(reading.text):
        return True
    before, words = ([token.word for token in tokenise(each.text)] for each in (group[-1], reading))
    if any(clauses.forbids(before[at:]) for at in range(len(before))):
        return True
    return for_the_house and not clauses.opens_request(words)


def _followed(first: Progress | None, second: Progress | None) -> Progress | None:
    if not (first and second):
        return first or second
    return replace(second, text=joined(first.text, second.text), ask=first.ask or second.ask)
