"""The one place where anything is done. It stores a plan, and walks it up to the next question."""

import logging
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from fnmatch import fnmatchcase

from heedful.conversation.exchange import Channel
from heedful.languages import say
from heedful.replies import faults, phrasing
from heedful.replies.contract import Cancellation
from heedful.replies.phrasing import joined
from heedful.replies.plan import Action, ActionFailed, ActionInDoubt, Ask, Call, Plan, Step
from heedful.store.database import StoreError
from heedful.store.journal import Journal, NewStep, StoredStep
from heedful.store.records import Outcome

MAX_STEPS = 20
_DEFERRED = "deferred"
# Doing these twice is no worse than doing them once, so they work even when nothing can be stored.
_REPEATABLE = ("volume.set", "rate.set", "microphone.mute", "microphone.unmute")

log = logging.getLogger(__name__)


@dataclass
class Progress:
    """What there is to say after a walk."""

    text: str = ""
    ask: Ask | None = None
    plan: int | None = None
    # Steps that the first half of a request has already done, and that the whole must not do again.
    done_before: Sequence[StoredStep] = field(default=(), repr=False)

    def say(self, *texts: str) -> None:
        self.text = joined(self.text, *texts)


def deferred(call: Call, words: str) -> Step:
    """Stands for a later part of a request, which is planned only once the earlier parts have run."""
    return Step(_DEFERRED, say("steps.get_to", words=words), arguments=asdict(call))


def quietly(step: Step) -> Step:
    return replace(step, arguments={**step.arguments, "quiet": True})


class Executor:
    def __init__(
        self,
        journal: Journal,
        actions: Mapping[str, Action],
        plan_call: Callable[[Call], Plan],
        always_confirm: Sequence[str],
    ) -> None:
        self._journal = journal
        self._actions = actions
        self._plan_call = plan_call
        self._always_confirm = [pattern.casefold() for pattern in always_confirm]

    def needs_asking(self, step: Step) -> bool:
        if step.action == _DEFERRED or step.is_undo:
            return False
        names = (step.action.casefold(), f"{step.action}:{step.target}".casefold())
        return bool(step.question) or any(fnmatchcase(n, p) for n in names for p in self._always_confirm)

    def start(
        self,
        plan: Plan,
        turn: int | None,
        channel: Channel,
        cancellation: Cancellation,
        done_before: Sequence[StoredStep] = (),
    ) -> Progress:
        progress = Progress(plan.say, plan.ask, done_before=done_before)
        if len(plan.steps) > MAX_STEPS:
            return Progress(say("steps.too_many", count=MAX_STEPS))
        if not plan.steps:
            return progress
        with self._journal.exclusive():
            try:
                progress.plan = self._journal.add(self._new_steps(plan), turn, channel)
            except StoreError:
                if any(step.action not in _REPEATABLE or self.needs_asking(step) for step in plan.steps):
                    raise
                progress.say(*(self._actions[step.action](step).say for step in plan.steps))
                return progress
            self._drop_twins(progress.plan)
            return self._walk(progress.plan, progress, cancellation)

    def carry_on(self, plan: int) -> Progress:
        with self._journal.exclusive():
            return self._walk(plan, Progress(), Cancellation())

    def confirm(self, stored: StoredStep, cancellation: Cancellation) -> Progress | None:
        """None if another answer came first. Consent and the start are one write, so there is never a
        confirmed step lying about for a later process to find."""
        progress = Progress(plan=stored.plan)
        with self._journal.exclusive():
            if not self._journal.move(stored, "started", outcome="confirmed"):
                return None
            if stored.step.action == _DEFERRED:
                self._expand(stored, progress)
            elif not self._perform(stored, progress):
                return progress
            return self._walk(stored.plan, progress, cancellation, begun=True)

    def refuse(self, stored: StoredStep, outcome: Outcome, whole_plan: bool) -> Progress | None:
        progress = Progress(still_true(stored.step), plan=stored.plan)
        with self._journal.exclusive():
            with self._journal.atomically():
                if not self._journal.move(stored, "skipped", outcome=outcome):
                    return None
                if whole_plan:
                    progress.say(self.abandon(stored.plan))
                elif stored.call and stored.call.get("unsure"):  # the question was for the whole request
                    for other in self._journal.unfinished(stored.plan):
                        if other.call == stored.call:
                            self._journal.move(other, "skipped")
            return self._walk(stored.plan, progress, Cancellation())

    def abandon(self, plan: int) -> str:
        """End the plan, and say what that leaves undone."""
        with self._journal.atomically():
            left = [
                stored for stored in self._journal.unfinished(plan) if self._journal.move(stored, "skipped")
            ]
        return (
            say("steps.did_not", step=phrasing.steps([stored.step.summary for stored in left], "or"))
            if left
            else ""
        )

    def _new_steps(self, plan: Plan) -> list[NewStep]:
        return [(step, asdict(plan.call) if plan.call else None) for step in plan.steps]

    def _drop_twins(self, plan: int) -> None:
        """Asking again for what already waits for an answer leaves one question, not two."""
        steps = [stored.step for stored in self._journal.unfinished(plan)]
        for cursor in self._journal.cursors():
            if (
                cursor.plan != plan
                and cursor.step in steps
                and len(self._journal.unfinished(cursor.plan)) == 1
            ):
                self._journal.move(cursor, "skipped")

    def _walk(
        self, plan: int, progress: Progress, cancellation: Cancellation, begun: bool = False
    ) -> Progress:
        try:
            while steps := self._journal.unfinished(plan):
                stored = steps[0]
                twin = next((done for done in progress.done_before if done.step == stored.step), None)
                if stored.state != "waiting":
                    break
                if begun and cancellation.cancelled:
                    progress.say(self.abandon(plan))
                elif stored.step.action == _DEFERRED:
                    self._expand(stored, progress)
                elif twin:
                    self._journal.move(stored, "skipped")
                    progress.say(twin.result)
                elif self.needs_asking(stored.step):
                    self._journal.move(stored, "asked")
                elif self._journal.move(stored, "started"):
                    begun = not stored.step.is_quiet
                    self._perform(stored, progress)
        except StoreError as error:
            progress.say(say("steps.had_to_stop", cause=faults.cause(error.cause)))
        return progress

    def _expand(self, stored: StoredStep, progress: Progress) -> None:
        plan = self._plan_call(Call(**stored.step.arguments))
        self._journal.expand(stored, self._new_steps(plan))
        progress.say(plan.say)
        if progress.ask and plan.ask:  # only one question can be open
            progress.say(say("steps.did_not", step=stored.step.summary))
        progress.ask = progress.ask or plan.ask

    def _perform(self, stored: StoredStep, progress: Progress) -> bool:
        step, stored = stored.step, replace(stored, state="started")
        in_doubt = False
        try:
            if step.action not in self._actions:
                raise ActionFailed(say("steps.unknown", step=step.summary))
            result = self._actions[step.action](step)
        except (ActionFailed, ActionInDoubt) as error:
            in_doubt, why = (
                isinstance(error, ActionInDoubt),
                str(error) or say("steps.failed", step=step.summary),
            )
        except StoreError as error:
            why = say("steps.failed_because", step=step.summary, cause=faults.cause(error.cause))
        except Exception:
            log.exception("the action %s failed", step.action)
            why = say("steps.went_wrong", step=step.summary)
        else:
            progress.say("" if step.is_quiet else result.say)
            with suppress(StoreError):  # it stays `started`, and is reported later as in doubt
                undo = result.undo and replace(result.undo, summary=say("steps.take_back", step=step.summary))
                self._journal.move(stored, "done", result=result.say, undo=undo)
            return True
        progress.say(why)
        with suppress(StoreError), self._journal.atomically():
            self._journal.move(stored, "in_doubt" if in_doubt else "failed", result=why)
            progress.say(self.abandon(stored.plan))
        return False


def still_true(step: Step) -> str:
    return step.unchanged or say("steps.did_not", step=step.summary)
