"""Decides what a sentence asks for, given what was said just before. It changes nothing."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from heedful.conversation.exchange import Request
from heedful.languages import current, say, tokenise
from heedful.languages.tokens import Token, exactly, written
from heedful.languages.when import When
from heedful.replies.acting.executor import Executor, deferred, quietly
from heedful.replies.dialogue import amending, second_thoughts
from heedful.replies.dialogue.clause_reader import ClauseReader
from heedful.replies.plan import Ask, Call, Plan
from heedful.replies.reading import Reading
from heedful.replies.repertoire.repertoire import Repertoire
from heedful.replies.repertoire.router import MAX_WORDS, Candidate

CORRECTABLE_S = 180.0
LAST_CALLS = "calls"
"""The key of the latest calls, newest first, each with the id of its plan if it had steps."""


def as_one_plan(readings: Sequence[Reading]) -> Plan | None:
    """Later requests are planned only once the earlier ones have run, since they may depend on them."""
    if not readings or readings[0].plan is None:
        return None
    later = [deferred(reading.call, reading.text) for reading in readings[1:] if reading.call]
    return replace(readings[0].plan, steps=(*readings[0].plan.steps, *later))


class Interpreter:
    def __init__(self, repertoire: Repertoire, executor: Executor) -> None:
        self._repertoire = repertoire
        self._router = repertoire.router
        self._executor = executor
        self._context = repertoire.context
        self._clauses = ClauseReader(repertoire)

    def read(self, request: Request, tokens: Sequence[Token], ask: Ask | None) -> list[Reading]:
        """One reading for each request in the sentence."""
        text = request.text.strip()
        if len(tokens) > MAX_WORDS:
            too_long = Plan(say=say("talk.too_long", count=MAX_WORDS))
            return [Reading(text, plan=too_long if request.addressed else None, tentative=True)]
        sure = next((each for each in self._router.candidates(tokens, request.addressed) if each.sure), None)
        if ask and (plan := self._answer(ask, tokens, sure)):
            return [Reading(text, "context", plan)]
        if request.plain_only:
            return [self._clauses.read_plain(text, tokens)]
        if plan := self._correction(tokens, sure):
            return [Reading(text, "context", plan, amends=True)]
        clauses = second_thoughts.requests(tokens, self._router)
        if not clauses:
            return [Reading(text, "context", Plan(say=say("talk.wont")) if request.addressed else None)]
        readings: list[Reading] = []
        last = next((Call(**each["call"]) for each in self._last_calls()), None)
        for clause in clauses:
            said = text if list(clause) == list(tokens) else exactly(clause)
            reading = self._clauses.read(said, clause, request.addressed, last)
            # In "I can't hear you, turn it up", one request comes twice.
            if not (
                readings
                and reading.call
                and reading.call == last
                and (not last.words or reading.reader == "context")
            ):
                readings += self.expanded(reading)
            last = reading.call or last
        return readings

    def expanded(self, reading: Reading) -> list[Reading]:
        """With the requests that it stands for. Those may stand for no others, lest they go round."""
        readings = [reading]
        for text in reading.plan.requests if reading.plan else ():
            for clause in second_thoughts.requests(tokenise(text)[:MAX_WORDS], self._router):
                inner = self._clauses.read(exactly(clause), clause, True, None)
                readings.append(Reading(inner.text) if inner.plan and inner.plan.requests else inner)
        return readings

    def plan(self, request: Request, tokens: Sequence[Token], ask: Ask | None) -> Plan | None:
        """What the skills would do before any fallback is asked."""
        return as_one_plan([reading for reading in self.read(request, tokens, ask) if reading.is_firm])

    def guess(self, request: Request, tokens: Sequence[Token]) -> Plan | None:
        """What they would do with words that nothing else has taken."""
        return as_one_plan(
            [each for each in self.read(request, tokens, None) if each.plan and each.tentative]
        )

    def _last_calls(self) -> list[dict[str, Any]]:
        return list(self._context.recent.get(LAST_CALLS, CORRECTABLE_S) or ())

    def _answer(self, ask: Ask, tokens: Sequence[Token], sure: Candidate | None) -> Plan | None:
        assert ask.call is not None
        kind = self._repertoire.slot_type(ask.call, ask.slot)
        call = amending.answered(ask, kind, tokens)
        if not (call and ask.choices) and current().read_answer(tokens, "") in ("no", "stop"):
            return Plan(say=say("talk.okay"))
        # Dictation and menus take almost anything, so a whole new request comes before them.
        if sure and (ask.choices or kind.name in ("text", "choice")):
            whole = sure.intent.manner == "question" or sure.match.words or ask.choices
            if whole and (len(tokens) > 2 or sure.intent.skill.name == "talk"):
                return None
        return self._repertoire.plan(call, written(tokens)) if call else None

    def _correction(self, tokens: Sequence[Token], sure: Candidate | None) -> Plan | None:
        correction = amending.as_correction(tokens)
        if correction is None or (sure and not sure.intent.skill.built_in and not correction.firm):
            return None
        restated = self._router.best(correction.tokens)
        for last in self._last_calls()[: 1 if correction.follows_on else None]:
            old = Call(**last["call"])
            intent = self._router.intents.get(old.intent)
            if intent is None or (correction.follows_on and (last["plan"] or intent.manner != "question")):
                continue
            call = amending.corrected(old, intent, correction)
            if restated and _is_one_day_of(old, restated):
                return None
            if restated and restated.intent is intent and correction.firm and intent.slots:
                call = replace(restated.call, text=written(correction.tokens))
            elif restated and call and second_thoughts.changes_dictation(old, call, self._router):
                call = None  # "no, volume up" is not an item for the list
            if call and (plan := self._repertoire.plan(call)):
                return self._in_place_of(last["plan"], plan)
        return None

    def _in_place_of(self, old_plan: int | None, plan: Plan) -> Plan:
        stored = self._context.store.journal.steps(old_plan) if old_plan else []
        done = [step for step in stored if step.state == "done" and not step.step.is_quiet]
        done = [step for step in done if step.call == done[-1].call and not step.step.is_undo]
        if not done or not (plan.steps or plan.ask):
            return plan
        if not all(step.undo for step in done):
            return Plan(say=say("talk.already_done"))
        undos = [step.undo for step in reversed(done) if step.undo]
        if not plan.ask and not any(map(self._executor.needs_asking, plan.steps)):
            undos = [quietly(undo) for undo in undos]
        return replace(plan, steps=(*undos, *plan.steps))


def _is_one_day_of(old: Call, new: Candidate) -> bool:
    """ "Wake me at seven tomorrow instead" does not take back the alarm for every day."""
    if "when" not in old.words or "when" not in new.match.words:
        return False
    series, day = (new.intent.slots["when"].value(words["when"]) for words in (old.words, new.match.words))
    return bool(isinstance(series, When) and series.repeats and day.names_day and not day.repeats)
