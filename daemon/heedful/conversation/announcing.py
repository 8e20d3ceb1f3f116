"""Announcements and rings: they wait for the user to finish, and briefly for a reply."""

from dataclasses import replace
from typing import Literal

from heedful.conversation import places, replying, switching
from heedful.conversation.actions import Ring, Tell
from heedful.conversation.draft import Draft
from heedful.conversation.exchange import Announcement, RingEnded
from heedful.conversation.state import Ringing, State

MAX_WAITING = 20
WAIT_FOR_REPLY_S = 6.0
WAIT_FOR_FIRST_WORD_S = 2.0
SAY_AGAIN_S = 15.0


def queue(draft: Draft, announcement: Announcement) -> None:
    state = draft.state
    if not announcement.id and len(state.announcements) >= MAX_WAITING:
        draft.note("announcement_refused")
        return
    if _next(state) is None:
        state.announcement_waits_since = state.t
    state.announcements += (announcement,)


def advance(draft: Draft) -> None:
    state = draft.state
    if ring := state.ring:
        if state.t >= ring.until:
            end_ring(draft, "gave_up")
        elif state.t >= ring.says_again_at and not (state.reply or state.utterance):
            state.ring = replace(ring, says_again_at=state.t + SAY_AGAIN_S)
            switching.speak(state, ring.announcement.language)
            replying.begin(draft, ring.announcement.text, "reminder")
    elif (index := _next(state)) is not None and _has_floor(state):
        _announce(draft, _take(state, index))
    elif (index := _next(state, rings_only=True)) is not None and _waits_in_silence(state):
        # The tone starts and its words follow the reply, since a cut would lose the request.
        _start_ring(draft, _take(state, index), says_at=state.t)


def end_ring(draft: Draft, why: Literal["dismissed", "gave_up"]) -> None:
    state = draft.state
    if ring := state.ring:
        state.ring = None
        if state.utterance:
            state.utterance.over_ring = False
        draft.do(Ring(on=False))
        draft.do(Tell(RingEnded(ring.announcement.id, why)))
        draft.note("ring_ended", id=ring.announcement.id, why=why)


def _next(state: State, rings_only: bool = False) -> int | None:
    """Quiet hours hold everything but rings."""
    held = rings_only or state.preferences.quiet
    return next((n for n, waiting in enumerate(state.announcements) if waiting.ring_s or not held), None)


def _take(state: State, index: int) -> Announcement:
    announcement = state.announcements[index]
    state.announcements = state.announcements[:index] + state.announcements[index + 1 :]
    return announcement


def _waits_in_silence(state: State) -> bool:
    reply = state.reply
    if reply is None or reply.text or state.fault or state.utterance:
        return False
    return state.t - reply.progress_at >= WAIT_FOR_FIRST_WORD_S


def _has_floor(state: State) -> bool:
    if state.fault or state.utterance or (state.window and state.window.kind == "called"):
        return False
    reply = state.reply
    if reply is None:
        return True
    overdue = state.t - state.announcement_waits_since >= WAIT_FOR_REPLY_S
    nearly_over = reply.written and not reply.unspoken and reply.duration - reply.position < 3
    return overdue and reply.origin != "announcement" and reply.started and not nearly_over


def _announce(draft: Draft, announcement: Announcement) -> None:
    state = draft.state
    if state.window and state.window.question:
        places.owe_question(state)
    replying.cut(draft, "announcement", returns=True)
    switching.speak(state, announcement.language)
    state.announcement_waits_since = state.t
    if announcement.ring_s:
        _start_ring(draft, announcement, says_at=state.t + SAY_AGAIN_S)
    replying.begin(draft, announcement.text, "announcement").question = announcement.question


def _start_ring(draft: Draft, announcement: Announcement, says_at: float) -> None:
    draft.state.ring = Ringing(announcement, draft.state.t + announcement.ring_s, says_at)
    draft.do(Ring(on=True))
    draft.note("ring_started", id=announcement.id)
