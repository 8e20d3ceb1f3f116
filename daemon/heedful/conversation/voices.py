"""Whose conversation this is. The voiceprint itself stays with the recogniser, and goes when it is over."""

from dataclasses import replace

from heedful.conversation.actions import ForgetVoice, LearnRival, LearnVoice
from heedful.conversation.draft import Draft
from heedful.conversation.state import State, Utterance, Voice

RIVAL_REMEMBERED_S = 8.0
RIVAL_AFTER_CALL_S = 2.5  # if the talk does not go on, it was the user's own
_SENTENCE_S = 0.8
_PRINT_S = 2.0
_SAME_WAY_DEGREES = 40.0


def called(draft: Draft) -> None:
    """By the wake word or the button, before the loudness is told of it: whoever speaks now is the user."""
    state = draft.state
    # A room that has talked for a while, nearly as loud as the wake word, cannot be told by loudness.
    rivalled = state.has_rival or (state.loudness.room_known and state.loudness.room_is_close)
    forget(draft)
    state.voice = Voice(direction=state.direction, called_over_talk=rivalled)


def learn(draft: Draft, start: float, through: float) -> None:
    draft.do(LearnVoice(start, through, first=not draft.state.voice.known))
    assume(draft.state, draft.state.voice.called_over_talk)


def assume(state: State, rivalled: bool) -> None:
    """The recogniser has the user's voice."""
    state.voice = replace(state.voice, known=True, rival_until=state.t + RIVAL_AFTER_CALL_S * rivalled)


def forget(draft: Draft) -> None:
    if draft.state.voice.known:
        draft.do(ForgetVoice())
    draft.state.voice = Voice()


def overheard(draft: Draft, utterance: Utterance, another: bool) -> None:
    """Speech as loud as the user has been passed over. One word does not show that its speaker will go on."""
    state = draft.state
    if utterance.speech_s < _SENTENCE_S or not (another or state.has_rival) or not state.voice.compared:
        return
    state.voice = replace(state.voice, rival_until=state.t + RIVAL_REMEMBERED_S)
    if another:
        draft.do(LearnRival(max(utterance.began, utterance.last_voiced - _PRINT_S), utterance.last_voiced))


def talk_goes_on(state: State) -> None:
    """A rival is not forgotten in the middle of talk, whoever has the floor."""
    if state.has_rival and state.voice.rival_until < state.t + RIVAL_AFTER_CALL_S:
        state.voice = replace(state.voice, rival_until=state.t + RIVAL_AFTER_CALL_S + 1)


def follow_direction(state: State, utterance: Utterance, elapsed: float) -> None:
    if state.direction is not None and state.voice.direction is not None:
        if abs((state.direction - state.voice.direction + 180) % 360 - 180) <= _SAME_WAY_DEGREES:
            utterance.same_way_s += elapsed
        else:
            utterance.another_way_s += elapsed
