"""The responder as the rest of the daemon sees it."""

import threading
from collections.abc import Callable, Generator
from typing import Protocol

from heedful.conversation.exchange import (
    Announcement,
    Fit,
    Output,
    Preferences,
    Prompt,
    Report,
    Request,
    Strain,
)
from heedful.replies.reading import Reading
from heedful.store.store import Store

OPEN_STRAIN = 1.25  # a fallback takes any words, so it must not explain away a command that was nearly heard


class Cancellation:
    """Set from another thread when a reply is no longer wanted."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._callbacks: list[Callable[[], None]] = []
        self.cancelled = False

    def cancel(self) -> None:
        with self._lock:
            self.cancelled = True
            callbacks, self._callbacks = self._callbacks, []
        for callback in callbacks:
            callback()

    def on_cancel(self, callback: Callable[[], None]) -> None:
        """Run `callback` at cancellation, or now if that is past. It must not block."""
        with self._lock:
            if not self.cancelled:
                self._callbacks.append(callback)
                return
        callback()


class Responder(Protocol):
    """Owns the store. One thread at a time calls it, in order; but any may call `fit`, `strain`, `amended`
    and `poll`."""

    @property
    def store(self) -> Store: ...

    def speaking(self, language: str) -> "Responder":
        """The responder for one of the house's languages, over the same store. Only one need be polled and
        closed. Any other language gives the main one's."""

    def language_of(self, prompt: Prompt) -> str:
        """In which `respond` would answer: a decision's is its question's. As safe as `fit`."""

    def respond(self, prompt: Prompt, cancellation: Cancellation) -> Generator[Output, None, None]:
        """Act on the prompt, storing the user's turn. The caller may close the generator at any yield."""

    def report(self, report: Report) -> None:
        """Store it. A reply of which nothing was played is kept for `Resume` but not stored."""

    def poll(self) -> list[Announcement | Preferences]:
        """What has come due. Called twice a second, even in the middle of a reply, and writes nothing
        unless something has. The first call gives the stored preferences."""

    def fit(self, text: str) -> Fit:
        """Quick, free of side effects and safe on any thread."""

    def strain(self, text: str) -> Strain:
        """As quick and as safe as `fit`."""

    def amended(self, first: str, more: str) -> str | None:
        """The two as one request, if `more` only adds to the values of `first` or takes back what that did.
        As safe as `fit`."""

    def preview(self, request: Request) -> list[Reading]:
        """What would be made of each request in the sentence. Nothing is changed or sent."""

    def rehearse(self, text: str) -> str:
        """What it would say to these spoken words; empty if unknown. Nothing is changed or sent."""

    def close(self) -> None: ...
