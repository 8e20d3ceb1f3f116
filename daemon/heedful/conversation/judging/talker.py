"""Whether a sound is the user's: by its loudness, its voice, where it comes from and what it asks."""

import math
from dataclasses import replace

from heedful.conversation.events import Transcript
from heedful.conversation.judging.evidence import Ruling
from heedful.conversation.state import State, Utterance
from heedful.conversation.tokens import tokens, word_count

CLOSE_SHARE = 0.25
CLOSE_WORD_S = 0.08
CLOSE_S = 0.3
CLOSE_OVER_TALK_S = 0.45

TELLING_S = 0.8  # of speech, before its voice says much
STRETCH_S = 1.4  # another's talk is judged in stretches, so that the user can be heard in the next

# Natural logarithms: the odds beforehand that speech is the user's, and what evidence multiplies them by.
_ALONE, _WITH_A_RIVAL = 2.5, -2.0
_UNFINISHED = -1.7  # more of the voice is on its way, and the reply is ducked meanwhile
_SAME_WAY, _ANOTHER_WAY = 0.7, -1.5
_PLAIN_REQUEST = 2.0
_SURELY_ANOTHER, _SURELY_THE_USER = -0.5, 2.5
_UNLIKE = -1.4
_EARLIER_WEIGHT = 0.25
_PLAIN_WORDS = 4
_SURE_VOICE = 0.999
_ENOUGH_DIRECTION_S = 0.3
_NOBODY_JOINED = -2.0

# A second voice over a rival's: the logarithms of the looks' odds, summed over time.
JOINED = 1.8
_SUREST_LOOK = 3.0  # so that one word is not enough
_VOICE_WEIGHT = 0.75
_LOOK_S, _LOOKS_LAPSE_S = 0.4, 1.0


def is_distant(state: State, utterance: Utterance) -> bool:
    return utterance.level_db < state.loudness.close_db


def mostly_distant(utterance: Utterance) -> bool:
    """A television has its loud syllables too, but few of them."""
    return utterance.close_s <= CLOSE_SHARE * utterance.speech_s


def has_close_words(state: State, utterance: Utterance) -> bool:
    """A cough picks up the words of whoever else is talking, so the words themselves must be close."""
    unexplained_s = max(utterance.speech_s - utterance.explained_s, CLOSE_S)
    needed_s = CLOSE_OVER_TALK_S if state.loudness.room_talks else min(CLOSE_SHARE * unexplained_s, CLOSE_S)
    return utterance.close_s - utterance.explained_s > needed_s


def too_quiet(state: State, utterance: Utterance, ruling: Ruling) -> bool:
    quiet_room = state.loudness.room_quiet
    if ruling.debatable:
        return not has_close_words(state, utterance)
    if ruling.sure and ruling.verdict == "stop":
        return not quiet_room and is_distant(state, utterance)
    return is_distant(state, utterance) or (not quiet_room and utterance.close_s < CLOSE_WORD_S)


def weigh_second_voice(state: State, transcript: Transcript) -> None:
    """One look at a mixture says little. The sum runs across utterances, which end anywhere."""
    if transcript.over_talk is None:
        return
    like_user = _logit(transcript.same_voice or 0.5) - _logit(transcript.earlier_voice or 0.5)
    look = _bounded(_logit(transcript.over_talk.somebody)) + _VOICE_WEIGHT * _bounded(like_user)
    since = transcript.through - state.voice.joined_at
    in_a_row = since < _LOOKS_LAPSE_S
    joined = min(max(state.voice.joined * in_a_row + look * min(since, _LOOK_S), 0.0), 2 * JOINED)
    looks = (*state.voice.looks[-1:] * in_a_row, transcript.over_talk)
    state.voice = replace(state.voice, joined=joined, joined_at=transcript.through, looks=looks)


def has_joined(state: State, share: float = 1.0) -> bool:
    return state.voice.joined >= share * JOINED and state.t - state.voice.joined_at < _LOOKS_LAPSE_S


def user_odds(state: State, utterance: Utterance) -> float:
    """As a logarithm, leaving loudness aside. Infinite when anybody counts as the user."""
    if not state.voice.known or utterance.called or utterance.over_ring or utterance.ended_ring:
        return math.inf
    if utterance.judged and has_joined(state):
        return _SURELY_THE_USER
    transcript, likeness = utterance.transcript, _likeness(utterance)
    if transcript is None or likeness is None:
        return _WITH_A_RIVAL if state.has_rival and state.voice.compared else math.inf
    odds = likeness + (_WITH_A_RIVAL if state.has_rival else _ALONE)
    if utterance.same_way_s + utterance.another_way_s >= _ENOUGH_DIRECTION_S:
        odds += _SAME_WAY if utterance.same_way_s >= utterance.another_way_s else _ANOTHER_WAY
    if not state.has_rival:
        return odds + _PLAIN_REQUEST * (transcript.fit == "complete" or transcript.amended is not None)
    # Running talk is judged so often that a few of its words will fit a command by chance.
    plain = transcript.fit == "complete" and word_count(tokens(transcript.text)) >= _PLAIN_WORDS
    like_earlier = max(0.0, _logit(transcript.earlier_voice or 0.5))
    if transcript.over_talk and utterance.judged and utterance.trails:
        odds += _NOBODY_JOINED
    return odds + _PLAIN_REQUEST * plain - _EARLIER_WEIGHT * like_earlier


def may_be_user(state: State, utterance: Utterance, duration_s: float = 0.0, ended: bool = False) -> bool:
    told = duration_s >= TELLING_S if state.has_rival else ended or duration_s >= STRETCH_S
    return user_odds(state, utterance) + _UNFINISHED * (not told) >= 0


def is_another(state: State, utterance: Utterance) -> bool:
    return user_odds(state, utterance) < _SURELY_ANOTHER


def is_surely_user(state: State, utterance: Utterance) -> bool:
    return user_odds(state, utterance) >= _SURELY_THE_USER


def sounds_like_another(utterance: Utterance) -> bool:
    """By its voice alone."""
    likeness = _likeness(utterance)
    return likeness is not None and likeness < _UNLIKE


def _likeness(utterance: Utterance) -> float | None:
    transcript = utterance.transcript
    if transcript is None or transcript.same_voice is None:
        return None
    # A call over a television has the television in it, so being like the earlier talk counts against.
    earlier = 0.0 if transcript.earlier_voice is None else _logit(transcript.earlier_voice)
    return _logit(transcript.same_voice) - _EARLIER_WEIGHT * earlier


def _bounded(odds: float) -> float:
    return min(max(odds, -_SUREST_LOOK), _SUREST_LOOK)


def _logit(share: float) -> float:
    share = min(max(share, 1 - _SURE_VOICE), _SURE_VOICE)
    return math.log(share / (1 - share))
