"""The speaker running on threads against a real clock. This is the `Handle` that attachments get."""

import concurrent.futures
import contextlib
import itertools
import logging
import queue
import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import replace

from heedful.audio.card import CardError, SoundCard
from heedful.config.settings import Settings
from heedful.conversation.actions import Answer, Write
from heedful.conversation.announcing import MAX_WAITING
from heedful.conversation.events import CardChanged, Event, Pressed, Sentence, Set, Silence, Typed, Written
from heedful.conversation.exchange import Announcement, Decision, Request, is_phone
from heedful.conversation.notes import Note
from heedful.conversation.tokens import joined
from heedful.errors import HeedfulError
from heedful.languages.speech import written_in
from heedful.media.jukebox import Jukebox
from heedful.replies.contract import Cancellation, Responder
from heedful.service import jobs
from heedful.service.client import checked_text
from heedful.service.engines import Engines
from heedful.service.handle import Status
from heedful.service.speaker import POLL_S, Speaker
from heedful.service.threads import Threads
from heedful.store.store import Store
from heedful.thread_names import named

log = logging.getLogger(__name__)

INBOX_SIZE = 1024  # 16 s of frames or more; when it is full, frames are dropped and commands refused
REPLY_PATIENCE_S = 120.0
_REOPEN_S = (0.2, 0.5, 1.0, 2.0)
_CLOSE_S = 5.0
_NO_REPLY = 0  # the core's ids start at 1


class Live:
    def __init__(
        self,
        settings: Settings,
        engines: Engines,
        card: SoundCard,
        responder: Responder,
        jukebox: Jukebox | None = None,
    ) -> None:
        self.jukebox = jukebox
        self.claims_press: Callable[[], bool] = lambda: False  # asked first when the button is pressed
        self._settings = settings
        self._card = card
        self._responder = responder
        self._inbox: queue.Queue[Sequence[Event] | None] = queue.Queue(INBOX_SIZE)  # None ends the core
        self._workers = Threads(lambda event: self._inbox.put([event]))
        self.speaker = Speaker(settings, engines, card, responder, self._workers, jukebox)
        self.speaker.on_answer = self._answer
        self._tickets = itertools.count(1)
        self._waiting: dict[int, concurrent.futures.Future[str]] = {}
        self._unspoken: set[Cancellation] = set()  # of phones' requests
        self._saying = threading.Lock()
        self._unqueued: list[Announcement] = []  # accepted, and still on their way to the core
        self._closing = threading.Event()
        self._core_at = self._capture_at = time.monotonic()
        self._core = threading.Thread(target=self._run_core, name="core", daemon=True)
        self._capture = threading.Thread(target=self._run_capture, name="capture", daemon=True)
        # A stored mute must be in force before the first block is captured.
        for event in responder.poll():
            self.speaker.handle(event)

    @property
    def store(self) -> Store:
        return self._responder.store

    def start(self) -> None:
        self._core_at = self._capture_at = time.monotonic()
        for thread in (self._core, self._capture):
            with named(thread.name):
                thread.start()

    def close(self) -> None:
        """Cuts the reply and stores it before the card goes."""
        if self._core.is_alive():
            self._inbox.put([Silence("shutdown")], timeout=_CLOSE_S)
            self._inbox.put(None, timeout=_CLOSE_S)
            self._core.join(_CLOSE_S)
        self._closing.set()
        for cancellation in self._unspoken.copy():
            cancellation.cancel()
        if self._workers.close(_CLOSE_S):
            self._responder.close()
        if self._capture.is_alive():
            self._capture.join(_CLOSE_S)

    def say(self, text: str, language: str = "") -> None:
        self.announce(Announcement(checked_text(text), language=self._checked(language)))

    def _checked(self, language: str) -> str:
        return language and self._settings.checked_language(language)

    def announce(self, announcement: Announcement) -> None:
        with self._saying:
            if len(self._unqueued) + len(self.speaker.state.announcements) >= MAX_WAITING:
                raise HeedfulError(f"{MAX_WAITING} announcements are waiting already; try again later")
            self._command(announcement)
            self._unqueued.append(announcement)

    def is_waiting(self, announcement: Announcement) -> bool:
        with self._saying:
            return any(
                other is announcement for other in (*self._unqueued, *self.speaker.state.announcements)
            )

    def ask(self, prompt: Request | Decision) -> str:
        """Waits for the whole text of the reply. A phone's is not spoken, and cuts nothing."""
        prompt = replace(prompt, language=self._checked(prompt.language))
        if len(self._settings.spoken) > 1:
            prompt = replace(prompt, language=self._responder.language_of(prompt))
        ticket = next(self._tickets)
        answer = self._waiting[ticket] = concurrent.futures.Future()
        cancellation = Cancellation()
        try:
            if is_phone(prompt.channel):
                self._unspoken.add(cancellation)
                self._workers.submit("reply", self._write_unspoken(prompt, ticket, cancellation))
            else:
                self._command(Typed(ticket, prompt))
            return answer.result(REPLY_PATIENCE_S)
        except TimeoutError as error:
            raise HeedfulError(
                f"no reply came within {REPLY_PATIENCE_S:.0f} s; see the daemon's log"
            ) from error
        finally:
            cancellation.cancel()
            self._unspoken.discard(cancellation)
            del self._waiting[ticket]

    def language_typed(self, text: str) -> str:
        """Which of the house's languages it is in; "" if it has no letters. A request may name a thing in
        another script, so among several the skills decide."""
        found = written_in(text, self._settings.spoken)
        if len(found) > 1:
            found.sort(key=lambda language: self._responder.speaking(language).strain(text).amount)
        return found[0] if found else ""

    def put(self, request: Request) -> None:
        """As `ask` from the command line, but nobody waits for the reply."""
        self._command(Typed(next(self._tickets), request))

    def stop(self) -> None:
        self._command(Silence())

    def press(self) -> None:
        if not self.claims_press():
            self._command(Pressed())

    def set_muted(self, muted: bool) -> None:
        self._command(Set(muted=muted))

    def set_volume(self, volume: int) -> None:
        self._command(Set(volume=volume))

    def status(self) -> Status:
        state = self.speaker.state
        return Status(
            state.phase,
            state.preferences.volume,
            state.preferences.muted,
            state.preferences.quiet,
            state.fault,
        )

    def stalled_s(self) -> float:
        waited = time.monotonic() - min(self._core_at, self._capture_at)
        return max(waited, self._workers.busy_s("reply") - REPLY_PATIENCE_S)

    def subscribe(self, listener: Callable[[Note], None]) -> None:
        def shielded(note: Note) -> None:
            try:
                listener(note)
            except Exception:
                log.exception("an attachment failed")

        self.speaker.listeners.append(shielded)

    def crashed(self) -> bool:
        return not (self._core.is_alive() and self._capture.is_alive())

    def _command(self, event: Event) -> None:
        try:
            self._inbox.put_nowait([event])
        except queue.Full as error:
            raise HeedfulError("the daemon is too busy; try again") from error

    def _write_unspoken(
        self, prompt: Request | Decision, ticket: int, cancellation: Cancellation
    ) -> jobs.Job:
        sentences = []
        language = prompt.language or self._settings.language
        writing = jobs.write(self._responder, Write(_NO_REPLY, prompt), language, cancellation)
        for event in () if cancellation.cancelled else writing:
            if isinstance(event, Sentence):
                sentences.append(event.text)
            elif not isinstance(event, Written):
                yield event
        self._answer(Answer(ticket, joined(*sentences)))

    def _answer(self, answer: Answer) -> None:
        if waiting := self._waiting.get(answer.ticket):
            waiting.set_result(answer.text)

    def _run_core(self) -> None:
        polled_at = 0.0
        while True:
            try:
                events = self._inbox.get(timeout=POLL_S)
            except queue.Empty:
                events = ()
            if events is None:
                return
            for event in events:
                self.speaker.handle(event)
                if isinstance(event, Announcement):
                    with self._saying:
                        self._unqueued = [other for other in self._unqueued if other is not event]
            self._core_at = now = time.monotonic()
            if now - polled_at >= POLL_S:
                polled_at = now
                self.speaker.poller.tick()
                self._workers.replace_hung()

    def _run_capture(self) -> None:
        fault, failures = None, 0
        while not self._closing.is_set():
            try:
                self._card.open(self.speaker.mixer)
                events = [CardChanged(None), *self.speaker.capture()]
                fault, failures = None, 0
                while not self._closing.is_set():
                    self._post_captured(events)
                    events = self.speaker.capture()
            except CardError as error:
                if str(error) != fault:
                    fault = str(error)
                    log.error("cannot hear: %s", fault)
                    self._inbox.put([CardChanged(fault)])
            finally:
                self._card.close()
            self._capture_at = time.monotonic()
            self._closing.wait(_REOPEN_S[min(failures, len(_REOPEN_S) - 1)])
            failures += 1

    def _post_captured(self, events: Sequence[Event]) -> None:
        self._capture_at = time.monotonic()
        if events and isinstance(events[0], CardChanged):
            self._inbox.put(events)
        elif events:
            with contextlib.suppress(queue.Full):
                self._inbox.put_nowait(events)
