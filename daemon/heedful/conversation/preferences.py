"""Volume, pace and mute."""

from dataclasses import replace

from heedful.conversation import listening, voices
from heedful.conversation.actions import SetVolume, Tell
from heedful.conversation.draft import Draft
from heedful.conversation.exchange import Preferences
from heedful.conversation.state import State

VOLUME_STEP = 10
RATE_STEP, SLOWEST, FASTEST = 0.15, 0.55, 1.9


def change(draft: Draft, volume: int | None = None, muted: bool | None = None) -> None:
    """A change that the responder has yet to store."""
    now = draft.state.preferences
    wanted = replace(
        now,
        volume=now.volume if volume is None else min(100, max(0, volume)),
        muted=now.muted if muted is None else muted,
    )
    if wanted != now:
        adopt(draft, wanted)
        draft.do(Tell(wanted))


def step_volume(draft: Draft, up: bool) -> None:
    """A step down stops short of silence, and is never a step up."""
    now = draft.state.preferences.volume
    change(draft, volume=now + VOLUME_STEP if up else max(min(now, VOLUME_STEP), now - VOLUME_STEP))


def step_rate(draft: Draft, steps: int) -> None:
    now = draft.state.preferences
    rate = round(now.rate + steps * RATE_STEP, 2)
    if steps and SLOWEST <= rate <= FASTEST:
        adopt(draft, replace(now, rate=rate))
        draft.do(Tell(draft.state.preferences))


def adopt(draft: Draft, preferences: Preferences) -> None:
    state = draft.state
    state.preferences = preferences
    if preferences.muted:
        voices.forget(draft)
        if state.utterance:
            listening.close(draft, state.utterance)
        if state.window:
            state.window = replace(state.window, until=state.t)


def volume_in_force(state: State) -> SetVolume:
    minimum = state.ring.announcement.minimum_volume if state.ring else 0
    return SetVolume(max(state.preferences.volume, minimum), state.preferences.quiet and not minimum)
