"""Decides which plan a request asks for, given what was said just before. It changes nothing."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import takewhile

from heedful.conversation.exchange import Request
from heedful.replies.acting.consent import read_answer
from heedful.replies.acting.executor import Executor, deferred, quietly
from heedful.replies.dialogue import amending, rewording
from heedful.replies.matching.matcher import UNKNOWN_COST
from heedful.replies.matching.slots import SLOT_TYPES
from heedful.replies.matching.tokens import Token, singular, written
from heedful.replies.plan import Ask, Call, Plan
from heedful.replies.repertoire.repertoire import Repertoire
from heedful.replies.repertoire.router import Candidate

CORRECTABLE_S = 180.0
LAST_CALLS = "calls"
"""The key of the latest calls, newest first, each with the id of its plan if it had steps."""


class Interpreter:
    def __init__(self, repertoire: Repertoire, executor: Executor) -> None:
        self._repertoire = repertoire
        self._router = repertoire.router
        self._executor = executor
        self._context = repertoire.context

    def plan(self, request: Request, tokens: Sequence[Token], ask: Ask | None) -> Plan | None:
        candidates = self._router.candidates(tokens, request.addressed)
        sure = next((candidate for candidate in candidates if candidate.sure), None)
        dismissal = bool(candidates) and candidates[0].intent.name == "talk_dismiss"  # "forget it"
        return (
            (ask and self._answer(ask, tokens, sure))
            or self._correction(tokens, sure)
            or self._second_thoughts(tokens, sure)
            or self._compound(tokens, sure)
            or (None if dismissal else self._about_the_subject(request, tokens, sure))
            or self._first_taker([c for c in candidates if c.match.cost < UNKNOWN_COST], request)
            or (None if sure else self._first_taker(_borne_out(self._doubtful(request, tokens)), request))
        )

    def guess(self, request: Request, tokens: Sequence[Token]) -> Plan | None:
        """For words that nothing else has taken: what they were if some were misheard or mean little."""
        if self._router.best(tokens):
            return None
        return self._first_taker(self._doubtful(request, tokens), request)

    def _doubtful(self, request: Request, tokens: Sequence[Token]) -> Iterator[Candidate]:
        if not request.addressed:
            return
        store, router = self._context.store, self._router
        timers = [entry.label for entry in store.schedule.all("timer")]
        if named := rewording.with_noun(tokens, timers, "timer"):
            yield from (candidate for candidate in router.candidates(named) if candidate.sure)
        among_remarks = list(self._among_remarks(tokens))
        yield from (candidate for candidate in among_remarks if candidate.sure and not candidate.missing)
        yield from router.gists(named or tokens)
        yield from among_remarks
        yield from router.guesses(tokens)

    def _among_remarks(self, tokens: Sequence[Token]) -> Iterator[Candidate]:
        lists, router = self._context.store.lists, self._router
        things = {singular(item.text.casefold()) for name in lists.names() for item in lists.items(name)}
        for clause in rewording.clauses(tokens, router.subjects, things):
            close = [each for each in router.candidates(clause) if each.match.cost < UNKNOWN_COST]
            for candidate in close + router.gists(clause):
                skill = candidate.intent.skill
                # What destroys must name its object: "that film was long, shut down" does not.
                vague = skill.name == "talk" or (candidate.intent.manner == "careful" and not skill.subject)
                if not vague and not candidate.dictated_over(router.subjects):
                    yield candidate

    def _first_taker(self, candidates: Iterable[Candidate], request: Request) -> Plan | None:
        plans = (self._repertoire.plan(c.call, request.text, request.addressed) for c in candidates)
        return next(filter(None, plans), None)

    def _answer(self, ask: Ask, tokens: Sequence[Token], sure: Candidate | None) -> Plan | None:
        assert ask.call is not None
        kind = self._repertoire.slot_type(ask.call, ask.slot)
        call = amending.answered(ask, kind, tokens)
        if not (call and ask.choices) and read_answer(tokens) in ("no", "stop"):
            return Plan(say="Okay.")
        # Dictation and menus take almost anything, so a whole new request comes before them.
        if sure and (ask.choices or kind is SLOT_TYPES["text"]):
            whole = sure.intent.manner == "question" or sure.match.words or ask.choices
            if whole and (len(tokens) > 2 or sure.intent.skill.name == "talk"):
                return None
        return self._repertoire.plan(call, written(tokens)) if call else None

    def _correction(self, tokens: Sequence[Token], sure: Candidate | None) -> Plan | None:
        correction = amending.as_correction(tokens)
        if correction is None:
            return None
        restated = self._router.best(correction.tokens)
        for last in self._context.recent.get(LAST_CALLS, CORRECTABLE_S) or ():
            old = Call(**last["call"])
            if (intent := self._router.intents.get(old.intent)) is None:
                continue
            call = amending.corrected(old, intent, correction)
            if restated and restated.intent is intent and correction.firm and intent.slots:
                call = restated.call
            elif restated and call and self._is_dictation(old, call):
                call = None  # "no, volume up" is not an item for the list
            if call and (plan := self._repertoire.plan(call)):
                return self._in_place_of(last["plan"], plan)
        return None

    def _is_dictation(self, old: Call, new: Call) -> bool:
        changed = (slot for slot in new.words if new.words[slot] != old.words.get(slot))
        return any(self._repertoire.slot_type(new, slot) is SLOT_TYPES["text"] for slot in changed)

    def _in_place_of(self, old_plan: int | None, plan: Plan) -> Plan:
        stored = self._context.store.journal.steps(old_plan) if old_plan else []
        done = [step for step in stored if step.state == "done" and not step.step.is_quiet]
        done = [step for step in done if step.call == done[-1].call and not step.step.is_undo]
        if not done or not (plan.steps or plan.ask):
            return plan
        if not all(step.undo for step in done):
            return Plan(say="That's already done, and I can't take it back. Ask me afresh if you want both.")
        undos = [step.undo for step in reversed(done) if step.undo]
        if not plan.ask and not any(map(self._executor.needs_asking, plan.steps)):
            undos = [quietly(undo) for undo in undos]
        return replace(plan, steps=(*undos, *plan.steps))

    def _second_thoughts(self, tokens: Sequence[Token], sure: Candidate | None) -> Plan | None:
        for at in amending.inner_corrections(tokens):
            first = self._router.best(tokens[:at])
            if first is None or (sure and first.open_ended and not tokens[at - 1].ends_clause):
                continue
            if read_answer(tokens[at:]) in ("no", "stop"):
                return Plan(say="Okay, I won't.")
            if correction := amending.as_correction(tokens[at:]):
                call = amending.corrected(first.call, first.intent, replace(correction, firm=True))
                restated = self._router.best(correction.tokens)
                if restated and (not call or self._is_dictation(first.call, call)):
                    call = restated.call
                if call:
                    return self._repertoire.plan(call)
        return None

    def _about_the_subject(
        self, request: Request, tokens: Sequence[Token], sure: Candidate | None
    ) -> Plan | None:
        if not request.addressed or (sure and sure.intent.skill.name != "talk"):
            return None
        subject = self._subject(tokens, sure)
        wording = rewording.with_subject(tokens, subject) if subject else None
        found = self._router.best(wording) if wording else None
        if not (wording and found and found.intent.skill.subject) or found.dictated_over(
            self._router.subjects
        ):
            return None
        return self._repertoire.plan(found.call, " ".join(token.word for token in wording))

    def _subject(self, tokens: Sequence[Token], sure: Candidate | None) -> str | None:
        """What the last request was about: "pasta timer"."""
        calls = self._context.recent.get(LAST_CALLS, CORRECTABLE_S)
        call = Call(**calls[0]["call"]) if calls else None
        intent = call and self._router.intents.get(call.intent)
        if not call or not intent or not intent.skill.subject:
            return None
        # "Cancel that" is about the last action, and so is "delete it" after something was dictated.
        dictated = any(intent.slots.get(slot) is SLOT_TYPES["text"] for slot in call.words)
        meant = intent.name == "timer_pause" or any(token.word == "it" for token in tokens)
        if sure and (dictated or not meant or any(token.word == "that" for token in tokens)):
            return None
        name = call.words.get("new" if intent.name == "timer_rename" else "name", "")
        return f"{name} {intent.skill.subject}" + "s" * any(token.word == "them" for token in tokens)

    def _compound(self, tokens: Sequence[Token], sure: Candidate | None) -> Plan | None:
        parts = self._router.parts(tokens) if not sure or sure.dictated else []
        # In "I'm done with the list, delete it" and "I can't hear you, turn it up", one request comes twice.
        parts = [
            (candidate, words)
            for at, (candidate, words) in enumerate(parts)
            if candidate.intent.name != "talk_thanks"
            and not (at and (candidate.intent.name == "talk_undo" or candidate.call == parts[at - 1][0].call))
        ]
        first = self._repertoire.plan(parts[0][0].call, written(parts[0][1])) if parts else None
        if first is None:
            return None
        later = [deferred(candidate.call, written(words)) for candidate, words in parts[1:]]
        return replace(first, steps=(*first.steps, *later))


def _borne_out(candidates: Iterable[Candidate]) -> Iterator[Candidate]:
    """A doubtful command that has found a time or a length still comes before the fallbacks."""
    for candidate in takewhile(lambda each: each.intent.manner != "question", candidates):
        kinds = (candidate.intent.slots[slot] for slot in candidate.match.words)
        timed = any(kind is SLOT_TYPES["when"] or kind is SLOT_TYPES["duration"] for kind in kinds)
        if timed and candidate.intent.manner == "command":
            yield candidate
