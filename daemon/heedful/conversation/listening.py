"""Follows the microphone frame by frame: where utterances begin, how loud they are, when to recognise."""

from dataclasses import replace
from typing import Any

from heedful.conversation import voices
from heedful.conversation.actions import Recognise
from heedful.conversation.draft import Draft
from heedful.conversation.events import Frame, OverTalk, Sound, Transcript
from heedful.conversation.judging import talker
from heedful.conversation.judging.talker import is_distant as is_distant
from heedful.conversation.state import State, Utterance

SPEECH = 0.5
NEAR = 0.6
ONSET_S = 0.03  # of `near` alone, before it counts
NOTICE_LAG_S = 0.08  # speech has usually been going this long when it is noticed
NOTICE_LAG_OVER_TALK_S = 0.14
LINGER_S = 0.3
PRE_ROLL_S = 0.2
LEAD_IN_GAP_S = 0.7
LEAD_IN_MAX_S = 2.0
AMENDS_WITHIN_S = 3.5
WAKE_TAIL_S = 0.25
DUCKS_AT = 0.5  # of the evidence that a second voice needs to be given the floor

FIRST_PARTIAL_S = 0.24
PARTIAL_EVERY_S = 0.155
EARLY_LOOK_S = 0.03
SOUNDS_LIKE_REQUEST = 0.5
PAUSE_S = 0.12  # of silence, after which a result is forced
TURN_PAUSE_S = 0.06  # early enough for the reply to be made ready before the turn ends
VOICE_CHECK_S = 1.5  # a turn with no wake word is checked this often for being somebody else's
RECOGNISER_PATIENCE_S = 10.0


def name_is_last(utterance: Utterance) -> bool:
    """Speech ran up to its wake word, and none has followed."""
    woke_at = utterance.woke_at
    return (
        woke_at is not None
        and utterance.before_name is not None
        and utterance.last_voiced < woke_at + WAKE_TAIL_S
    )


def covers(utterance: Utterance) -> bool:
    """Whether its transcript is a forced result with no speech after it."""
    transcript = utterance.transcript
    return transcript is not None and transcript.final and transcript.through > utterance.last_voiced


def hear(draft: Draft, frame: Frame, elapsed: float) -> None:
    state = draft.state
    speech, state.direction = frame.speech >= SPEECH, frame.direction
    # Voice activity lingers after the user's own words, and their soft beginnings are not the room either.
    nobody = state.utterance is None and state.t - state.last_spoke > LINGER_S
    overheard = state.phase == "idle" or state.loudness.room_talks
    state.loudness = state.loudness.after(frame.level_db, elapsed, speech, speech and nobody and overheard)
    voiced = (speech or frame.near >= NEAR) and state.loudness.admits(
        frame.level_db, state.utterance is not None
    )
    state.onset_s = state.onset_s + elapsed if voiced else 0.0

    if state.utterance is None and voiced and (speech or state.onset_s >= ONSET_S):
        _open(draft, speech)
    if state.utterance and voiced:
        if state.utterance.overdue:
            state.utterance.overdue, state.utterance.revived, state.utterance.speech_s = False, frame.t, 0.0
        voices.talk_goes_on(state)
        voices.follow_direction(state, state.utterance, elapsed)
        state.utterance.last_voiced = state.last_spoke = frame.t
        state.utterance.speech_s += elapsed * speech
        state.utterance.doubted |= frame.doubted
        state.utterance.undoubted_s += elapsed * (speech and not frame.doubted)
        state.utterance.like_echo_s += elapsed * frame.like_echo
        state.utterance.above_echo_s += elapsed * (not frame.like_echo)
        state.utterance.level_db = max(state.utterance.level_db, state.loudness.now_db)
        state.utterance.close_s += elapsed * (
            min(state.loudness.now_db, frame.level_db) >= state.loudness.close_db
        )
        the_room = state.loudness.room_talks and is_distant(state, state.utterance)
        # A rival would keep it ducked throughout.
        the_room |= state.has_rival and not talker.has_joined(state, DUCKS_AT)
        if state.utterance.judged and not the_room and state.t >= state.calm_until:
            draft.duck()


def _open(draft: Draft, speech: bool) -> None:
    state = draft.state
    reply, window = state.reply, state.window
    judged = state.ring is not None or (reply is not None and state.policy.temper.listens)
    if state.preferences.muted or not (judged or (window and speech)):
        return
    began = state.t - (NOTICE_LAG_OVER_TALK_S if state.loudness.room_talks else NOTICE_LAG_S)
    utterance = Utterance(draft.new_id(), began, turn_from=began, last_voiced=state.t, began_over=judged)
    utterance.trails = began - state.last_spoke <= LEAD_IN_GAP_S
    lead_in = state.lead_in
    if lead_in and began - lead_in.ended <= LEAD_IN_GAP_S and began - lead_in.turn_from <= LEAD_IN_MAX_S:
        utterance.turn_from = lead_in.turn_from
    asked = reply.asked if reply and reply.asked else state.last_asked
    soon = asked and utterance.turn_from - asked.ended <= AMENDS_WITHIN_S
    if soon and not (window and window.kind == "called"):
        utterance.follows = asked
    state.utterance = utterance
    draft.note("speech_started", at=began, utterance=utterance.id)
    if judged:
        utterance.over_ring = state.ring is not None
        if reply:
            utterance.over, utterance.position, utterance.over_text = reply.id, reply.position, reply.text
    elif window:
        utterance.called = window.kind == "called"
        utterance.invited = window.kind in ("hold", "invitation")
        utterance.answers = window.kind in ("invitation", "question")
        utterance.question = window.question
        utterance.question_heard = window.kind == "question" and utterance.turn_from >= window.opened


def close(draft: Draft, utterance: Utterance) -> None:
    draft.note(
        "speech_ended",
        at=utterance.last_voiced,
        utterance=utterance.id,
        level_db=round(utterance.level_db, 1),
    )
    draft.state.utterance = None


def take_transcript(draft: Draft, transcript: Transcript) -> None:
    state = draft.state
    state.recognising_since = None
    utterance = state.utterance
    if utterance and utterance.id == transcript.utterance and transcript.through == utterance.sent_through:
        utterance.transcript = transcript
        talker.weigh_second_voice(state, transcript)
        voice: dict[str, Any] = {}
        if transcript.same_voice is not None:
            state.voice = replace(state.voice, compared=True)
            voice = {"same_voice": round(transcript.same_voice, 3)}
        if transcript.earlier_voice is not None:
            voice["earlier_voice"] = round(transcript.earlier_voice, 3)
        if transcript.over_talk:
            voice["over_talk"] = _rounded(transcript.over_talk)
        draft.note(
            "partial",
            utterance=utterance.id,
            text=transcript.text,
            final=transcript.final,
            sound=transcript.sound and _rounded(transcript.sound),
            **voice,
        )


def _rounded(shares: Sound | OverTalk) -> dict[str, float]:
    return {name: round(share, 3) for name, share in vars(shares).items()}


def give_floor(utterance: Utterance) -> None:
    """From here on it is recognised whole, so what was recognised only to judge it is out of date."""
    utterance.over, utterance.over_ring, utterance.overdue = None, False, False
    utterance.sent_through = 0.0
    utterance.transcript = utterance.transcript and replace(utterance.transcript, final=False)


def _voice_check_is_due(state: State, utterance: Utterance) -> bool:
    # A recogniser that streams would have to start the turn again.
    checked = state.voice.known and not (utterance.called or state.policy.streaming)
    speaking = utterance.last_voiced == state.t
    return checked and speaking and state.t - max(utterance.began, utterance.voice_checked) >= VOICE_CHECK_S


def recognise_if_due(draft: Draft, utterance: Utterance, overlong: bool) -> None:
    """One job at a time, on the newest audio, so a slow recogniser skips and never queues."""
    state = draft.state
    if state.recognising_since is not None and state.t - state.recognising_since < RECOGNISER_PATIENCE_S:
        return
    whole = not utterance.judged
    silent_s = state.t - utterance.last_voiced
    final = overlong or silent_s >= (TURN_PAUSE_S if whole else PAUSE_S)
    if final:
        transcript = utterance.transcript
        due = not (
            transcript
            and transcript.whole == whole
            and (covers(utterance) or (overlong and transcript.final))
        )
    elif whole and _voice_check_is_due(state, utterance):
        whole, due, utterance.voice_checked = False, True, state.t
    elif whole:
        due = state.policy.streaming and state.t - utterance.sent_through >= 2 * PARTIAL_EVERY_S
    else:
        age = state.t - utterance.began
        spacing = max(PARTIAL_EVERY_S, age / 6)  # each pass costs more as the audio grows
        heard = utterance.transcript and utterance.transcript.sound
        ripe_at = utterance.began + state.policy.temper.take_after_s + EARLY_LOOK_S
        if heard and heard.request >= SOUNDS_LIKE_REQUEST and utterance.sent_through < ripe_at <= state.t:
            spacing = 0.0  # its words can count from now on
        due = (
            age >= FIRST_PARTIAL_S + NOTICE_LAG_S
            and state.t - utterance.sent_through >= spacing
            and not silent_s
        )
    if due:
        start = (utterance.turn_from if whole else utterance.began) - PRE_ROLL_S
        if not (whole or utterance.judged):
            start = max(start, state.t - VOICE_CHECK_S - 2 * PRE_ROLL_S)
        state.recognising_since = utterance.sent_through = state.t
        expects_request = (utterance.called or utterance.invited) and not (
            utterance.question or utterance.answers
        )
        woke_at, follows = utterance.woke_at, utterance.follows.text if utterance.follows else ""
        if utterance.before_name is not None and name_is_last(utterance):
            start, woke_at = utterance.before_name - PRE_ROLL_S, None
        job = Recognise(
            utterance.id,
            start,
            state.t,
            final,
            whole,
            woke_at,
            expects_request,
            follows,
            language=state.policy.language,
            rivalled=state.has_rival and not whole,
            over_ring=utterance.over_ring,
        )
        draft.do(job)
