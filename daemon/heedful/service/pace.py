"""How seldom the capture thread and the core need to wake. Waking costs several times what a block does."""

import math
from collections.abc import Callable

from heedful.audio.card import Pace
from heedful.conversation.events import Event, Frame
from heedful.conversation.state import State

PROMPT = Pace(1)
# A duck needs two blocks, so this delays it by at most one. A turn ends after seven, so that is never late.
EASY = Pace(3)
# With nothing to duck, the start of speech can be noticed late: it is on the tape.
WAITING = Pace(6)
DOZING = Pace(12, output_may_sleep=True)

_HINT_OF_VOICE = 0.2  # well under anything that the core acts on
_ALERT_S = 0.2
_DOZE_AFTER_S = 1.5
_TOLD_EVERY = 6  # blocks of a hush; the core would take a longer step of its clock for a gap in capture


class Pacer:
    """`follow` belongs to the core's thread, and the rest to capture's."""

    def __init__(self, set_pace: Callable[[Pace], None]) -> None:
        self._set_pace = set_pace
        self._pace: Pace | None = None
        self._hint_at = -math.inf
        self._batch: list[Event] = []
        self._hushed: list[Frame] = []  # they come after the batch's events

    def follow(self, state: State) -> None:
        if (pace := _pace_for(state, state.t - self._hint_at)) is not self._pace:
            self._pace = pace
            self._set_pace(pace)

    def add(self, event: Event, hushed: bool = False) -> None:
        if isinstance(event, Frame):
            if max(event.speech, event.near) >= _HINT_OF_VOICE:
                self._hint_at = event.t
            elif hushed:
                self._hushed.append(event)
                return
        self._end_hush()
        self._batch.append(event)

    def take(self) -> list[Event]:
        """At the end of a batch: what the core should hear of it now."""
        if self._batch or self._pace is PROMPT or len(self._hushed) >= _TOLD_EVERY:
            self._end_hush()
        batch, self._batch = self._batch, []
        return batch

    def _end_hush(self) -> None:
        """The core needs only the passing of time, up to the last hushed frame."""
        self._batch += reversed(self._hushed[::-_TOLD_EVERY])
        self._hushed.clear()


def _pace_for(state: State, since_hint_s: float) -> Pace:
    if utterance := state.utterance:
        return EASY if utterance.last_voiced == state.t and not utterance.judged else PROMPT
    if state.reply or state.ring:
        return EASY if since_hint_s > _ALERT_S and state.phase != "thinking" else PROMPT
    if state.window and not state.announcements and since_hint_s > _ALERT_S:
        return WAITING
    # A voice may be about to call. But in a room that keeps talking, one more voice is no sign of that.
    expectant = since_hint_s < _DOZE_AFTER_S and not state.loudness.room_known
    if state.window or state.announcements or expectant:
        return EASY
    return DOZING
