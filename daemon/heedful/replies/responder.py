"""Puts the store, the skills and the fallbacks together behind the `Responder` contract."""

import threading
from collections.abc import Callable, Generator
from contextlib import closing, suppress
from dataclasses import replace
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
from heedful.languages import current, in_force, load, say, tokenise
from heedful.media.jukebox import Jukebox
from heedful.replies.acting.executor import Executor
from heedful.replies.acting.questions import Questions
from heedful.replies.bell import Bell
from heedful.replies.contract import Cancellation, Responder
from heedful.replies.dialogue.amending import answered, as_correction, continued
from heedful.replies.dialogue.dialogue import Dialogue
from heedful.replies.dialogue.interpreter import LAST_CALLS
from heedful.replies.dialogue.rehearsal import likely_reply
from heedful.replies.dialogue.retraction import LAST_REQUEST
from heedful.replies.fallback import Integrations
from heedful.replies.integrations import open_integrations
from heedful.replies.phrasing import joined
from heedful.replies.reading import Reading
from heedful.replies.repertoire import appraisal
from heedful.replies.repertoire.repertoire import Repertoire
from heedful.replies.skills.habits import quiet_hours
from heedful.replies.skills.routines import plan_of
from heedful.replies.skills.sound import load_preferences, save_preferences
from heedful.replies.timetable import Timetable
from heedful.store.database import StoreError
from heedful.store.recent import kept_apart
from heedful.store.store import Store
from heedful.store.upkeep import Upkeep

_P = ParamSpec("_P")
_T = TypeVar("_T")
# What "no, fifteen", "say that again" and "go on" refer to. Each phone has its own.
_JUST_SAID = (LAST_CALLS, LAST_REQUEST, "said", "cut", "latest_was_cut")
_OPEN_STRAIN = 1.25  # a fallback takes any words, so it must not explain away a command that was nearly heard


def open_responder(
    settings: Settings,
    state_directory: Path,
    clock: Clock,
    integrations: Integrations | None = None,
    jukebox: Jukebox | None = None,
) -> Responder:
    store = Store(state_directory, clock, resilient=True)
    try:
        with in_force(settings.language):
            return _Responder(settings, store, clock, integrations or open_integrations(settings), jukebox)
    except BaseException:
        store.close()
        raise


def _in_its_language(
    method: Callable[Concatenate["_Responder", _P], _T],
) -> Callable[Concatenate["_Responder", _P], _T]:
    @wraps(method)
    def wrapped(responder: "_Responder", /, *given: _P.args, **named: _P.kwargs) -> _T:
        with in_force(responder._language):
            return method(responder, *given, **named)

    return wrapped


class _Responder:
    def __init__(
        self,
        settings: Settings,
        store: Store,
        clock: Clock,
        integrations: Integrations,
        jukebox: Jukebox | None,
    ) -> None:
        self._settings = settings
        self._language = load(settings.language).code
        self._store = store
        self._clock = clock
        self._fallbacks, self._prepare = integrations.fallbacks, integrations.prepare
        self._repertoire = repertoire = Repertoire(settings, store, clock, jukebox)
        actions = {**repertoire.actions, **integrations.actions}
        self._executor = Executor(store.journal, actions, repertoire.plan_or_refuse, settings.skills.confirm)
        self._questions = Questions(store, self._executor, clock, settings.skills.confirm_timeout_s)
        self._dialogue = Dialogue(repertoire, self._executor, self._questions, self._fallbacks)
        self._bell = Bell(repertoire.context)
        self._timetable = Timetable(repertoire.context, self._run_routine)
        self._upkeep = Upkeep(store, clock, settings.history.keep_days, settings.alarms.trust_clock)
        self._working = threading.Lock()
        self._polled = False
        self._preferences = self._current_preferences()  # as the core last knew them

    @property
    def store(self) -> Store:
        return self._store

    def respond(self, prompt: Prompt, cancellation: Cancellation) -> Generator[Output, None, None]:
        phone = prompt.channel if isinstance(prompt, Request | Decision) and is_phone(prompt.channel) else ""
        with closing((self._respond_to_phone if phone else self._respond)(prompt, cancellation)) as outputs:
            while True:
                with self._working, in_force(self._language), kept_apart(phone, _JUST_SAID if phone else ()):
                    output = next(outputs, None)
                if output is None:
                    return
                yield output

    def _respond_to_phone(self, prompt: Prompt, cancellation: Cancellation) -> Generator[Output, None, None]:
        """A spoken reply may be playing meanwhile, and must keep its place. Nobody reports this one's end."""
        dialogue, text = Dialogue(self._repertoire, self._executor, self._questions, self._fallbacks), ""
        for output in dialogue.respond(prompt, cancellation):
            text += output.text if isinstance(output, Say) else ""
            yield from self._changed_preferences()
            yield output
        self._end(dialogue, Turn("assistant", text.strip()))

    def _end(self, dialogue: Dialogue, turn: Turn) -> None:
        dialogue.place.ended(turn)
        dialogue.briefing.ended(turn)
        if turn.text or turn.talked_over:
            self._store.history.add(turn, self._clock.now().timestamp())

    def _respond(self, prompt: Prompt, cancellation: Cancellation) -> Generator[Output, None, None]:
        self._upkeep.run()
        with suppress(StoreError):
            self._questions.tidy(keep_asked=self._bell.ringing or not isinstance(prompt, Request))
            if not self._polled:  # no daemon is running, so whatever is overdue has been missed
                self._bell.poll(starting=True, can_ring=False)
        for output in self._dialogue.respond(prompt, cancellation):
            yield from self._changed_preferences()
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
                self._bell.ring_ended(report)
                if report.why == "dismissed" and report.id.startswith("alarm-"):
                    self._timetable.alarm_ended()
            case Preferences():
                save_preferences(self._store.memory, report)
                self._preferences = replace(report, quiet=self._preferences.quiet)

    @_in_its_language
    def poll(self) -> list[Announcement | Preferences]:
        if self._working.acquire(blocking=False):
            try:
                return self._poll()
            finally:
                self._working.release()
        # A reply is waiting for a server or a program. Housekeeping can wait too, but a ring cannot.
        with suppress(StoreError):
            return [*self._bell.poll(starting=False)]
        return []

    def _poll(self) -> list[Announcement | Preferences]:
        starting, self._polled = not self._polled, True
        self._upkeep.run()
        if starting:
            current().reader.chances(())  # loads it, or the first request would wait for that
        if starting and self._prepare:
            self._prepare(self._repertoire.tools())
        due: list[Announcement | Preferences] = [*self._changed_preferences(anyway=starting)]
        with suppress(StoreError):
            due += [*self._bell.poll(starting), *self._timetable.poll()]
            resumable = self._questions.tidy(keep_fresh=starting, keep_asked=self._bell.ringing)
            if starting:
                texts = [self._executor.carry_on(plan).text for plan in resumable]
                question, asking = self._questions.ask("voice")
                if text := joined(*texts, asking):
                    due.append(
                        Announcement(joined(say("talk.restarted"), text), "restarted", question=question)
                    )
        return due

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
        if strain.amount > _OPEN_STRAIN and not strain.destroys and self._may_take(text):
            return Strain(_OPEN_STRAIN)
        return strain

    @_in_its_language
    def amended(self, first: str, more: str) -> str | None:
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
        self._timetable.wait()
        for fallback in self._fallbacks:
            fallback.close()
        self._store.close()

    def _run_routine(self, routine: Routine, cancellation: Cancellation) -> Announcement | None:
        with self._working:
            under_way = self._dialogue.place.under_way
            outputs = list(self._dialogue.run_unasked(plan_of(routine), cancellation))
            self._dialogue.place.under_way = under_way
        text = "".join(output.text for output in outputs if isinstance(output, Say)).strip()
        question = next((output for output in outputs if isinstance(output, Question)), None)
        return Announcement(text, "routine", question=question) if text else None

    def _may_take(self, text: str) -> bool:
        """As a correction of the last request, or for a fallback."""
        return bool(as_correction(tokenise(text))) or any(f.fit(text) != "none" for f in self._fallbacks)

    def _current_preferences(self) -> Preferences:
        quiet = quiet_hours(self._repertoire.context).hold_at(self._clock.now().time())
        return replace(load_preferences(self._store.memory), quiet=quiet)

    def _changed_preferences(self, anyway: bool = False) -> list[Preferences]:
        known, self._preferences = self._preferences, self._current_preferences()
        return [self._preferences] if anyway or known != self._preferences else []
