"""The life of a confirmation: asked, answered, put off, or found again after a crash."""

from dataclasses import replace

from heedful.clock import Clock
from heedful.conversation.exchange import Channel, Decision, Question, QuestionClosed, Request
from heedful.languages import say
from heedful.languages.language import Verdict
from heedful.replies.acting.executor import Executor, Progress, still_true
from heedful.replies.contract import Cancellation
from heedful.replies.phrasing import joined
from heedful.store.journal import StoredStep
from heedful.store.records import Outcome
from heedful.store.store import Store

FRESH_S = 120.0
_MAX_ASKINGS = 6


def _question_id(stored: StoredStep) -> str:
    return f"{stored.id}.{stored.asked}"


def waiting_notice(stored: StoredStep) -> str:
    return say("confirm.waiting", step=stored.step.summary)


class Questions:
    def __init__(self, store: Store, executor: Executor, clock: Clock, timeout_s: float) -> None:
        self._store = store
        self._journal = store.journal
        self._executor = executor
        self._clock = clock
        self._timeout_s = timeout_s
        # Consent does not outlive the process: only what this one asked aloud can be answered aloud.
        self._asked_aloud = ""

    def open(self, channel: Channel | None = None) -> StoredStep | None:
        """The newest question that waits for an answer."""
        asked = [stored for stored in self._journal.cursors() if stored.state == "asked"]
        return next((stored for stored in reversed(asked) if channel in (None, stored.channel)), None)

    def postponed(self) -> list[StoredStep]:
        return [stored for stored in self._journal.cursors() if stored.state == "postponed"]

    def ask(self, channel: Channel, briefly: bool = False) -> tuple[Question | None, str]:
        """Put the open question afresh, if there is one. Answers to its earlier askings no longer count."""
        stored = self.open(channel)
        if stored is None:
            return None, ""
        if stored.asked and stored.asked % _MAX_ASKINGS == 0 and stored.outcome != "postponed":
            self._journal.move(stored, "postponed", outcome="postponed")
            return None, waiting_notice(stored)
        self._journal.move(stored, "asked", asked=stored.asked + 1, outcome=None)
        asking = _question_id(replace(stored, asked=stored.asked + 1))
        if channel == "voice":
            self._asked_aloud = asking
        text = stored.step.question
        if not text or (not (stored.call or {}).get("unsure") and (briefly or self._may_be_stale(stored))):
            text = say("confirm.shall_i", step=stored.step.summary)
        return Question(asking, consent=True, timeout_s=self._timeout_s), text

    def _may_be_stale(self, stored: StoredStep) -> bool:
        """Its skill has just done something else, so "your list has 4 items" may no longer be so."""
        skill = stored.step.action.partition(".")[0]
        later = (other for other in self._journal.latest() if other.plan != stored.plan)
        return any(other.step.action.partition(".")[0] == skill for other in later)

    def answer(
        self, stored: StoredStep, verdict: Verdict, request: Request, cancellation: Cancellation
    ) -> Progress:
        """When the question stays open, the caller asks it again after the text given here."""
        if verdict in ("no", "no_but", "stop"):
            return self._refuse(stored, "cancelled", whole_plan=verdict == "stop", lead=say("talk.okay"))
        if verdict == "later":
            self._journal.move(stored, "postponed", outcome="postponed")
            return Progress(
                joined(say("confirm.later"), still_true(stored.step), say("confirm.ask_when_ready"))
            )
        if verdict == "yes":
            if request.channel != "voice" and stored.asked:
                return self._confirm(stored, cancellation)
            to_this_asking = request.question == _question_id(stored) == self._asked_aloud
            if request.standing == "early" or not to_this_asking:
                return Progress(say("confirm.to_be_sure"))
            if request.standing == "clear":
                return self._confirm(stored, cancellation)
        if stored.unclear:
            return self._refuse(stored, "cancelled", whole_plan=False, lead=say("confirm.no_clear_yes"))
        self._journal.move(stored, "asked", unclear=1)
        return Progress(say("confirm.yes_or_no"))

    def close(self, closed: QuestionClosed) -> Progress:
        stored = self.open("voice")
        if stored is None or closed.id != _question_id(stored):
            return Progress()
        if closed.why == "timeout":
            return self._refuse(stored, "timeout", whole_plan=True, lead=say("confirm.no_answer"))
        return self._refuse(stored, "cancelled", whole_plan=True, lead="")

    def decide(self, decision: Decision, cancellation: Cancellation) -> Progress:
        stored = next((s for s in self._journal.questions() if str(s.id) == decision.id), None)
        if stored is None:
            return Progress(say("confirm.no_such_question", id=decision.id))
        self._store.notices.remove([waiting_notice(stored)])
        self._journal.set_channel(stored.plan, decision.channel)  # its later questions go to whoever answered
        if decision.confirm:
            return self._confirm(stored, cancellation)
        return self._refuse(stored, "cancelled", whole_plan=False, lead="")

    def take_up(self, channel: Channel) -> Progress:
        """Open the oldest postponed question again."""
        if self.open(channel):
            return Progress()
        postponed = self.postponed()
        if not postponed:
            return Progress(say("confirm.nothing_waiting"))
        with self._journal.atomically():
            self._store.notices.remove([waiting_notice(postponed[0])])
            self._journal.set_channel(postponed[0].plan, channel)
            self._journal.move(postponed[0], "asked", unclear=0)
        return Progress(say("confirm.several_waiting", count=len(postponed)) if len(postponed) > 1 else "")

    def tidy(self, keep_fresh: bool = False, keep_asked: bool = False) -> list[int]:
        """Deal with what a dead process, a failed write or the passing of time has left. With
        `keep_fresh`, gives the spoken plans that are recent enough to go on by themselves."""
        if not any(self._is_adrift(stored, keep_asked) for stored in self._journal.cursors()):
            return []
        resumable = []
        with self._journal.exclusive(wait=False) as held:
            for stored in self._journal.cursors() if held else ():
                fresh = stored.channel == "voice" and stored.age_s(self._clock) < FRESH_S
                if stored.state == "waiting" and fresh and keep_fresh:
                    resumable.append(stored.plan)
                elif self._is_adrift(stored, keep_asked):
                    self._give_up(stored)
        return resumable

    def _is_adrift(self, stored: StoredStep, keep_asked: bool) -> bool:
        if stored.state == "asked":
            unasked = stored.channel != "voice" and not stored.asked
            return unasked or (not keep_asked and stored.age_s(self._clock) >= FRESH_S)
        return stored.state != "postponed"

    def _give_up(self, stored: StoredStep) -> None:
        with self._journal.atomically():
            if stored.state == "started":
                doubt = say("steps.cut_off", step=stored.step.summary)
                self._journal.move(stored, "in_doubt", result=doubt)
                self._store.notices.add(joined(doubt, self._executor.abandon(stored.plan)))
            elif self._journal.move(stored, "postponed", outcome="postponed"):
                self._store.notices.add(waiting_notice(stored))

    def _confirm(self, stored: StoredStep, cancellation: Cancellation) -> Progress:
        return self._executor.confirm(stored, cancellation) or Progress(say("confirm.too_late"))

    def _refuse(self, stored: StoredStep, outcome: Outcome, whole_plan: bool, lead: str) -> Progress:
        progress = self._executor.refuse(stored, outcome, whole_plan)
        if progress is None:
            return Progress(say("confirm.too_late"))
        progress.text = joined(lead, progress.text)
        return progress
