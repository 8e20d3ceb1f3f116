"""What the user is told when they next speak. A notice goes once it has been heard, or cut short twice."""

from collections import Counter
from contextlib import suppress

from heedful.clock import Clock
from heedful.conversation.exchange import Turn
from heedful.languages import say, words_of
from heedful.replies import faults
from heedful.store.database import StoreError
from heedful.store.store import Store

_MAX_TRIES = 2
_JUST_HEARD_S = 120.0


class Briefing:
    def __init__(self, store: Store, clock: Clock) -> None:
        self._store = store
        self._clock = clock
        self._offered: list[str] = []
        self._tries: Counter[str] = Counter()
        self._announced: dict[str, float] = {}
        self._told_fault: str | None = None

    def due(self) -> list[str]:
        notices = []
        with suppress(StoreError):
            notices = self._store.notices.all()
        for text, at in self._announced.items():
            if self._clock.monotonic() - at < _JUST_HEARD_S:  # someone was there to hear it
                self._tries[text] = _MAX_TRIES
        self._announced.clear()
        self._offered = [text for text in notices if self._tries[text] < _MAX_TRIES]
        self._drop_spent()
        fault, told = self._store.database.fault, self._told_fault
        self._told_fault = fault
        return [
            *map(faults.notice, self._offered),
            *([say("talk.cannot_save", cause=faults.cause(fault))] if fault and fault != told else []),
        ]

    def told(self, fault: str) -> None:
        self._told_fault = fault

    def ended(self, turn: Turn) -> None:
        heard = " ".join(words_of(turn.text))
        if turn.announcement:
            with suppress(StoreError):
                for text in self._store.notices.all():
                    if " ".join(words_of(faults.notice(text))) in heard:
                        self._announced[text] = self._clock.monotonic()
            return
        for text in self._offered:
            self._tries[text] += (
                _MAX_TRIES if " ".join(words_of(faults.notice(text))) in heard else bool(heard)
            )
        self._offered = []
        self._drop_spent()

    def _drop_spent(self) -> None:
        with suppress(StoreError):
            for text in [text for text, tries in self._tries.items() if tries >= _MAX_TRIES]:
                self._store.notices.remove([text])
                del self._tries[text]
