"""Puts the store, the skills and the fallbacks together behind the `Responder` contract."""

from collections.abc import Callable, Generator, Mapping
from contextlib import AbstractContextManager, closing, suppress
from functools import wraps
from pathlib import Path
from typing import Concatenate, ParamSpec, TypeVar

from heedful.clock import Clock
from heedful.config.routines import Routine
from heedful.config.settings import Settings
from heedful.conversation.exchange import (
    Announcement,
    Bookmark,
    Decision,
    Fit,
    Output,
    Preferences,
    Prompt,
    Question,
    Report,
    Request,
    RingEnded,
    Say,
    Strain,
    Turn,
    is_phone,
)
from heedful.languages import current, say, tokenise
from heedful.media.jukebox import Jukebox
from heedful.replies.acting.executor import Executor
from heedful.replies.acting.questions import Questions
from heedful.replies.contract import OPEN_STRAIN, Cancellation, Responder
from heedful.replies.conversing import conversing
from heedful.replies.dialogue.amending import answered, as_correction, continued
from heedful.replies.dialogue.dialogue import Dialogue
from heedful.replies.dialogue.interpreter import LAST_CALLS
from heedful.replies.dialogue.rehearsal import likely_reply
from heedful.replies.dialogue.retraction import LAST_REQUEST, withdrawn
from heedful.replies.fallback import Integrations
from heedful.replies.household import Household
from heedful.replies.integrations import open_integrations
from heedful.replies.phrasing import joined
from heedful.replies.reading import Reading
from heedful.replies.repertoire import appraisal
from heedful.replies.repertoire.repertoire import Repertoire
from heedful.replies.skills.routines import plan_of
from heedful.store.database import StoreError
from heedful.store.recent import kept_apart
from heedful.store.store import Store

_P = ParamSpec("_P")
_T = TypeVar("_T")
# What "no, fifteen", "say that again" and "go on" refer to. Each phone has its own.
_JUST_SAID = (LAST_CALLS, LAST_REQUEST, "said", "cut", "latest_was_cut")


def open_responder(
    settings: Settings,
    state_directory: Path,
    clock: Clock,
    integrations: Integrations | None = None,
    jukebox: Jukebox | None = None,
) -> Responder:
    store = Store(state_directory, clock, resilient=True)
    responders: dict[str, _Responder] = {}

    def run_routine(routine: Routine, cancellation: Cancellation) -> Announcement | None:
        return responders[settings.spoken_or_main(routine.language)].run_routine(routine, cancellation)

    try:
        house = Household(settings, store, clock, run_routine)
        for own in settings.each_language():
            with conversing(settings, own.language):
                helpers = integrations or open_integrations(own)
                responders[own.language] = _Responder(own, house, responders, helpers, jukebox)
        return responders[settings.language]
    except BaseException:
        store.close()
        raise


def _in_its_language(
    method: Callable[Concatenate["_Responder", _P], _T],
) -> Callable[Concatenate["_Responder", _P], _T]:
    @wraps(method)
    def wrapped(responder: "_Responder", /, *given: _P.args, **named: _P.kwargs) -> _T:
        with responder._in_force():
            return method(responder, *given, **named)

    return wrapped


class _Responder:
    """One language's. `peers` has that of every language in the house."""

    def __init__(
        self,
        settings: Settings,
        house: Household,
        peers: Mapping[str, "_Responder"],
        integrations: Integrations,
        jukebox: Jukebox | None,
    ) -> None:
        self._language = settings.language
        self._house, self._peers = house, peers
        self._store, self._clock = store, clock = house.store, house.clock
        self._working = house.working
        self._fallbacks, self._prepare = integrations.fallbacks, integrations.prepare
        self._repertoire = repertoire = Repertoire(settings, store, clock, jukebox)
        actions = {**repertoire.actions, **integrations.actions}
        self._executor = Executor(store.journal, actions, repertoire.plan_or_refuse, settings.skills.confirm)
        self._questions = Questions(store, self._executor, clock, settings.skills.confirm_timeout_s)
        self._dialogue = Dialogue(repertoire, self._executor, self._questions, self._fallbacks)

    @property
    def store(self) -> Store:
        return self._store

    def speaking(self, language: str) -> "_Responder":
        return self._peers[self._house.settings.spoken_or_main(language)]

    def language_of(self, prompt: Prompt) -> str:
        if isinstance(prompt, Decision):
            with suppress(StoreError):
                for stored in self._store.journal.questions():
                    if str(stored.id) == prompt.id:
                        return self.speaking(stored.language)._language
        named = prompt.language if isinstance(prompt, Request) else ""
        return self.speaking(named or self._language)._language

    def _in_force(self) -> AbstractContextManager[str]:
        return conversing(self._house.settings, self._language)

    def respond(self, prompt: Prompt, cancellation: Cancellation) -> Generator[Output, None, None]:
        return self.speaking(self.language_of(prompt))._respond_in_turn(prompt, cancellation)

    def _respond_in_turn(self, prompt: Prompt, cancellation: Cancellation) -> Generator[Output, None, None]:
        phone = prompt.channel if isinstance(prompt, Request | Decision) and is_phone(prompt.channel) else ""
        with closing((self._respond_to_phone if phone else self._respond)(prompt, cancellation)) as outputs:
            while True:
                with self._working, self._in_force(), kept_apart(phone, _JUST_SAID if phone else ()):
                    output = next(outputs, None)
                if output is None:
                    return
                yield output

    def _respond_to_phone(self, prompt: Prompt, cancellation: Cancellation) -> Generator[Output, None, None]:
        """A spoken reply may be playing meanwhile, and must keep its place. Nobody reports this one's end."""
        dialogue, text = Dialogue(self._repertoire, self._executor, self._questions, self._fallbacks), ""
        for output in dialogue.respond(prompt, cancellation):
            text += output.text if isinstance(output, Say) else ""
            yield from self._house.changed_preferences()
            yield output
        self._end(dialogue, Turn("assistant", text.strip()))

    def _end(self, dialogue: Dialogue, turn: Turn) -> None:
        dialogue.place.ended(turn)
        dialogue.briefing.ended(turn)
        if turn.text or turn.talked_over:
            self._store.history.add(turn, self._clock.now().timestamp())

    def _respond(self, prompt: Prompt, cancellation: Cancellation) -> Generator[Output, None, None]:
        self._house.upkeep.run()
        with suppress(StoreError):
            self._questions.tidy(keep_asked=self._house.bell.ringing or not isinstance(prompt, Request))
            if not self._house.polled:  # no daemon is running, so whatever is overdue has been missed
                self._house.bell.poll(starting=True, can_ring=False)
        for output in self._dialogue.respond(prompt, cancellation):
            yield from self._house.changed_preferences()
            yield output

    @_in_its_language
    def report(self, report: Report) -> None:
        with self._working:
            self._report(report)

    def _report(self, report: Report) -> None:
        match report:
            case Turn():
                self._end(self._dialogue, report)
            case Bookmark():
                self._dialogue.place.bookmark = report
            case RingEnded():
                self._house.ring_ended(report)
            case Preferences():
                self._house.keep_preferences(report)

    @_in_its_language
    def poll(self) -> list[Announcement | Preferences]:
        if self._working.acquire(blocking=False):
            try:
                return self._poll()
            finally:
                self._working.release()
        # A reply is waiting for a server or a program. Housekeeping can wait too, but a ring cannot.
        with suppress(StoreError):
            return [*self._house.bell.poll(starting=False)]
        return []

    def _poll(self) -> list[Announcement | Preferences]:
        house = self._house
        starting, house.polled = not house.polled, True
        house.upkeep.run()
        for peer in self._peers.values() if starting else ():
            peer._get_ready()
        due: list[Announcement | Preferences] = [*house.changed_preferences(anyway=starting)]
        with suppress(StoreError):
            due += [*house.bell.poll(starting), *house.timetable.poll()]
            if starting:
                house.drop_foreign_plans()
            for peer in self._peers.values():
                due += peer._tend_questions(starting)
        return due

    @_in_its_language
    def _get_ready(self) -> None:
        current().reader.chances(())  # loads it, or the first request would wait for that
        if self._prepare and self._language == self._house.settings.language:  # a server keeps one prompt
            self._prepare(self._repertoire.tools())

    @_in_its_language
    def _tend_questions(self, starting: bool) -> list[Announcement]:
        resumable = self._questions.tidy(keep_fresh=starting, keep_asked=self._house.bell.ringing)
        if not starting:
            return []
        texts = [self._executor.carry_on(plan).text for plan in resumable]
        question, asking = self._questions.ask("voice")
        if not (text := joined(*texts, asking)):
            return []
        text = joined(say("talk.restarted"), text)
        return [Announcement(text, "restarted", question=question, language=self._language)]

    @_in_its_language
    def fit(self, text: str) -> Fit:
        tokens, ask = tokenise(text), self._dialogue.expected
        if tokens and ask and ask.call and not current().clauses.breaks_off([token.word for token in tokens]):
            kind = self._repertoire.slot_type(ask.call, ask.slot)
            if answered(ask, kind, tokens):
                return "complete" if ask.choices else "open"
        if appraisal.is_whole_for(self._dialogue.paging, self._repertoire.router, tokens):
            return "complete"
        fit = appraisal.fit(self._repertoire.router, text)
        if fit == "none" and self._may_take(text):
            return "open"
        return fit

    @_in_its_language
    def strain(self, text: str) -> Strain:
        strain = appraisal.strain(self._repertoire.router, text)
        if strain.amount > OPEN_STRAIN and not strain.destroys and self._may_take(text):
            return Strain(OPEN_STRAIN)
        return strain

    @_in_its_language
    def amended(self, first: str, more: str) -> str | None:
        with suppress(StoreError):
            if whole := withdrawn(self._repertoire.context, first, more):
                return whole
        return continued(self._repertoire.router, first, more)

    @_in_its_language
    def preview(self, request: Request) -> list[Reading]:
        with self._working:
            return self._dialogue.preview(request)

    @_in_its_language
    def rehearse(self, text: str) -> str:
        with self._working, suppress(StoreError):
            return likely_reply(self._dialogue.preview(Request(text)), self._repertoire, self._executor)
        return ""

    def close(self) -> None:
        self._house.timetable.wait()
        for peer in self._peers.values():
            for fallback in peer._fallbacks:
                fallback.close()
        self._store.close()

    @_in_its_language
    def run_routine(self, routine: Routine, cancellation: Cancellation) -> Announcement | None:
        with self._working:
            under_way = self._dialogue.place.under_way
            outputs = list(self._dialogue.run_unasked(plan_of(routine), cancellation))
            self._dialogue.place.under_way = under_way
        text = "".join(output.text for output in outputs if isinstance(output, Say)).strip()
        question = next((output for output in outputs if isinstance(output, Question)), None)
        return Announcement(text, "routine", question=question, language=self._language) if text else None

    def _may_take(self, text: str) -> bool:
        """As a correction of the last request, or for a fallback."""
        return bool(as_correction(tokenise(text))) or any(f.fit(text) != "none" for f in self._fallbacks)
