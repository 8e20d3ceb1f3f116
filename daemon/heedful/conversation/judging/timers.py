"""The rules that need no recogniser, so that they hold when it is late or has failed."""

from heedful.conversation import listening
from heedful.conversation.judging import talker
from heedful.conversation.judging.evidence import Ruling
from heedful.conversation.state import State, Utterance

DISTANT_AFTER_S = 0.8
OVERTAKEN_AFTER_S = 0.25
LATE_S = 1.5  # of silence with no ruling, after which it talks on at full volume
MAX_UNDECIDED_S = 4.0


def is_overdue(state: State, utterance: Utterance) -> bool:
    return state.t - utterance.last_voiced > LATE_S


def has_run_on(state: State, utterance: Utterance) -> bool:
    return not utterance.overdue and state.t - max(utterance.began, utterance.revived) > MAX_UNDECIDED_S


def goes_on(state: State, utterance: Utterance) -> bool:
    """The safety net: so much close speech stops a reply, whatever its words."""
    return utterance.speech_s >= state.policy.temper.speech_limit_s and talker.has_close_words(
        state, utterance
    )


def as_distant(state: State, utterance: Utterance) -> Ruling | None:
    if (
        not state.loudness.room_quiet
        and utterance.speech_s >= OVERTAKEN_AFTER_S
        and 0 < utterance.close_s < listening.ONSET_S
    ):
        return Ruling("ignore", "distant talk; a closer sound begins, and is judged by itself")
    if (
        state.t - utterance.began >= DISTANT_AFTER_S
        and utterance.speech_s >= DISTANT_AFTER_S / 2
        and talker.mostly_distant(utterance)
        and state.loudness.now_db < state.loudness.close_db
    ):
        return Ruling("ignore", "much quieter than the user")
    return None


def as_expired(state: State, utterance: Utterance) -> Ruling | None:
    """A late ruling still counts, for as long as the reply or the ring goes on."""
    if utterance.overdue:
        played_out = not utterance.over_ring and (state.reply is None or state.reply.ended_at is not None)
        if (
            played_out
            or listening.covers(utterance)
            or state.t - utterance.began > listening.RECOGNISER_PATIENCE_S
        ):
            return Ruling("ignore", "no ruling in time")
    return (
        Ruling("ignore", "a sound that goes on without a request") if has_run_on(state, utterance) else None
    )
