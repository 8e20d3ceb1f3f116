"""The user has the floor: decides when their turn is over, and what becomes of it."""

from dataclasses import replace
from typing import Literal

from heedful.conversation import listening, replying
from heedful.conversation.draft import Draft
from heedful.conversation.events import Transcript
from heedful.conversation.exchange import Fit, QuestionClosed, Request
from heedful.conversation.lexicon import Kind, Reading
from heedful.conversation.state import Asked, LeadIn, State, Utterance, Window

# The silence that ends a turn: short once the words are a whole command, long when they break off.
SILENCE_S: dict[Fit, float] = {"complete": 0.2, "open": 0.75, "none": 0.75, "unfinished": 1.3}
SETTLE_S = 0.9  # "stop ... the timer" and "yes ... no, wait" must be heard whole
WAKE_TAIL_S = 0.25
ONE_WORD_S = 0.9
NOISE_SHARE, SURELY_NOISE = 0.6, 0.9
CONSENT_WITHIN_DB = 10.0

Meaning = Literal["nothing", "stop", "hold", "request"]


def review(draft: Draft, utterance: Utterance, overlong: bool) -> None:
    state = draft.state
    silent_s = state.t - utterance.last_voiced
    transcript = utterance.transcript
    if transcript and transcript.whole and (listening.covers(utterance) or (overlong and transcript.final)):
        reading = state.policy.lexicon.read(transcript.text)
        meaning = _meaning(state, utterance, transcript, reading)
        if overlong or silent_s >= _silence_needed(utterance, transcript, meaning):
            _end(draft, utterance, transcript.text, meaning, reading, settled=not overlong)
    elif (
        max(silent_s, state.t - utterance.began - state.policy.max_utterance_s)
        > listening.RECOGNISER_PATIENCE_S
    ):
        _end(draft, utterance, "", _unspoken_meaning(utterance), state.policy.lexicon.read(""), settled=False)


def _unspoken_meaning(utterance: Utterance) -> Meaning:
    return "stop" if utterance.verdict == "stop" else "hold" if utterance.verdict == "hold" else "nothing"


def _meaning(state: State, utterance: Utterance, transcript: Transcript, reading: Reading) -> Meaning:
    if command := _command(state, utterance, transcript, reading):
        return command
    only_wake_word = utterance.woke_at is not None and utterance.last_voiced < utterance.woke_at + WAKE_TAIL_S
    if only_wake_word or reading.only("filler") or _is_noise(utterance):
        return "nothing"
    if utterance.question or utterance.answers or utterance.called:
        return "request"
    talked_through: tuple[Kind, ...] = (
        ("filler", "backchannel", "resume") if utterance.began_over else ("filler", "backchannel")
    )
    if reading.only(*talked_through) or (listening.is_distant(state, utterance) and not utterance.invited):
        return "nothing"
    return "request"


def _command(state: State, utterance: Utterance, transcript: Transcript, reading: Reading) -> Meaning | None:
    """What the turn means if it is only a stop or hold word, however that was spelt."""
    meaning = _unspoken_meaning(utterance)
    sound = transcript.sound
    one_word = reading.other_words <= 2 or (sound is not None and sound.request < 0.5)
    brief = one_word and utterance.last_voiced - utterance.began < ONE_WORD_S
    misspelt = brief and not (transcript.fit == "complete" and reading.other_words >= 2)
    if reading.leads:
        if not reading.only("filler", "backchannel", "stop", "hold"):
            return None
        meaning = "stop" if "stop" in reading.kinds else "hold"
    elif meaning == "nothing":
        sounds_so = sound and sound.stop >= state.policy.temper.stop_share
        return "stop" if misspelt and sounds_so else None
    elif not (misspelt or reading.only("filler", "backchannel")):
        return None
    an_answer = utterance.answers or (utterance.question and utterance.question.consent)
    return "request" if meaning == "hold" and an_answer and reading.leads else meaning


def _is_noise(utterance: Utterance) -> bool:
    """Words that fit a command or follow a question get the benefit of the doubt."""
    transcript = utterance.transcript
    if not (transcript and transcript.sound):
        return False
    expected = utterance.answers or transcript.fit == "complete"
    return transcript.sound.noise >= (SURELY_NOISE if expected else NOISE_SHARE)


def _silence_needed(utterance: Utterance, transcript: Transcript, meaning: Meaning) -> float:
    if meaning == "nothing":
        return SILENCE_S["open"] if utterance.verdict == "take" else 0.0
    if meaning != "request" or (utterance.question and utterance.question.consent):
        return SETTLE_S
    return SILENCE_S[transcript.fit]


def _end(
    draft: Draft, utterance: Utterance, text: str, meaning: Meaning, reading: Reading, settled: bool
) -> None:
    state = draft.state
    listening.close(draft, utterance)
    state.lead_in = None
    if meaning != "nothing":
        state.acted_through = utterance.last_voiced
    if meaning == "request" and (
        utterance.called or utterance.question or state.turns < state.policy.max_turns
    ):
        _request(draft, utterance, text, reading, settled)
        return
    draft.note("turn_dropped", utterance=utterance.id, meaning=meaning)
    if meaning == "nothing":
        _carry_on(draft, utterance)
        return
    state.window, state.silenced_ring = None, None
    state.suspended &= utterance.ended_ring  # that "stop" was for the ring, not for what the ring broke into
    if meaning == "hold" and state.turns < state.policy.max_turns:
        state.turns += 1
        state.window = Window("hold", state.t, state.t + state.policy.hold_s, utterance.question)
    elif utterance.question:
        replying.close_question(draft, QuestionClosed(utterance.question.id, "dismissed"))


def _carry_on(draft: Draft, utterance: Utterance) -> None:
    """The sound was no turn. A window stays open, and whatever the sound had cut goes on."""
    state = draft.state
    if utterance.woke_at is None and not listening.is_distant(state, utterance):
        state.lead_in = LeadIn(utterance.turn_from, utterance.last_voiced)
    if utterance.verdict == "take":
        state.turns += 1
    if ring := state.silenced_ring:
        state.announcements, state.silenced_ring = (ring, *state.announcements), None
    if state.window and utterance.speech_s >= 0.3 and not _is_noise(utterance):
        state.window = replace(state.window, disturbed=True)


def _request(draft: Draft, utterance: Utterance, text: str, reading: Reading, settled: bool) -> None:
    state = draft.state
    first_half = utterance.continues
    standing = _standing(state, utterance, settled)
    led = reading.leads is not None or utterance.verdict == "hold"
    addressed = led or utterance.called or utterance.invited or utterance.answers
    if first_half:
        text, addressed = f"{first_half.text} {text}", addressed or first_half.addressed
    state.turns = 0 if utterance.called else state.turns + 1
    if addressed:
        state.suspended = False
    question = utterance.question.id if utterance.question and not first_half else None
    draft.note("request", text=text, utterance=utterance.id, addressed=addressed)
    request = Request(text, "voice", addressed, question, standing, replaces_last=first_half is not None)
    reply = replying.begin(draft, request, "request")
    reply.asked = Asked(text, utterance.last_voiced, addressed, utterance.level_db)


def _standing(state: State, utterance: Utterance, settled: bool) -> Literal["clear", "early", "doubtful"]:
    if not utterance.question_heard:
        return "early"
    user_db = state.loudness.user_db
    like_request = user_db is None or abs(utterance.level_db - user_db) <= CONSENT_WITHIN_DB
    undisturbed = state.window is not None and not state.window.disturbed
    return "clear" if settled and like_request and undisturbed else "doubtful"


def expire_window(draft: Draft, window: Window) -> None:
    state = draft.state
    state.window = None
    if window.kind == "called":
        state.suspended |= window.question is not None
        replying.begin(draft, Request(""), "outcome")
    elif window.question:
        why: Literal["timeout", "dismissed"] = "timeout" if window.kind == "question" else "dismissed"
        replying.close_question(draft, QuestionClosed(window.question.id, why))
