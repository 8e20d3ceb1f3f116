"""The user has the floor: decides when their turn is over, and what becomes of it."""

from dataclasses import dataclass, replace
from typing import Literal

from heedful.conversation import listening, own_voice, places, preferences, replying, steering, voices
from heedful.conversation.actions import Prepare
from heedful.conversation.draft import Draft
from heedful.conversation.events import Transcript
from heedful.conversation.exchange import Fit, QuestionClosed, Request
from heedful.conversation.judging import talker
from heedful.conversation.lexicon import Kind, Reading
from heedful.conversation.phrasebook import Marker
from heedful.conversation.state import Asked, LeadIn, State, Utterance, Window
from heedful.conversation.tokens import joined

# The silence that ends a turn: short once the words are a whole command, long when they break off.
SILENCE_S: dict[Fit, float] = {"complete": 0.2, "open": 0.75, "none": 0.75, "unfinished": 1.3}
SETTLE_S = 0.9  # "stop ... the timer" and "yes ... no, wait" must be heard whole
NOTHING_S = 0.15  # so that the comma after the wake word does not part it from the request
STEERING_S = 0.35  # "go back ... to the start"
WAKE_TAIL_S = listening.WAKE_TAIL_S
ONE_WORD_S = 0.9
NOISE_SHARE, SURELY_NOISE = 0.6, 0.9
CONSENT_WITHIN_DB = 10.0

Meaning = Literal["nothing", "stop", "hold", "request"]


@dataclass(frozen=True)
class _Turn:
    """What the words so far would be, if no more came."""

    text: str
    meaning: Meaning
    reading: Reading
    fit: Fit = "none"
    named: bool = False  # it ended with the wake word
    steer: steering.Steer | None = None
    amended: str | None = None


def review(draft: Draft, utterance: Utterance, overlong: bool) -> None:
    state = draft.state
    silent_s = state.t - utterance.last_voiced
    transcript = utterance.transcript
    if transcript and transcript.whole and (listening.covers(utterance) or (overlong and transcript.final)):
        turn = _read(state, utterance, transcript)
        if overlong or silent_s >= _silence_needed(utterance, turn):
            _end(draft, utterance, turn, settled=not overlong)
        elif turn.meaning == "request" and not turn.steer and utterance.prepared != turn.text:
            utterance.prepared = turn.text
            draft.do(Prepare(turn.text, state.preferences.rate, state.policy.language))
    elif (transcript and not transcript.whole and _is_lecturing(state, utterance, transcript)) or (
        max(silent_s, state.t - utterance.began - state.policy.max_utterance_s)
        > listening.RECOGNISER_PATIENCE_S
    ):
        _end(draft, utterance, _wordless(state, utterance), False)


def _wordless(state: State, utterance: Utterance) -> _Turn:
    return _Turn("", _unspoken_meaning(utterance), state.policy.lexicon.read(""))


def _is_lecturing(state: State, utterance: Utterance, transcript: Transcript) -> bool:
    """Somebody else has got the floor, and a television would never give it back."""
    long_enough = transcript.through - utterance.began >= listening.VOICE_CHECK_S
    joined = transcript.over_talk is not None and transcript.over_talk.is_second_voice
    return long_enough and not joined and talker.is_another(state, utterance)


def _read(state: State, utterance: Utterance, transcript: Transcript) -> _Turn:
    lexicon = state.policy.lexicon
    before_name = lexicon.before_name(transcript.text, heard=listening.name_is_last(utterance))
    transcript = replace(transcript, text=before_name or transcript.text)
    reading = lexicon.read(transcript.text)
    meaning = _meaning(state, utterance, transcript, reading)
    answering = _may_answer(state, utterance, transcript)
    steer = None if answering else steering.read(transcript, places.in_language(state), lexicon.phrasebook)
    if steer and meaning in ("stop", "hold") and not reading.leads:
        meaning = "request"  # "start over" had only sounded like a stop word
    if meaning == "request" and before_name is None and talker.is_another(state, utterance):
        meaning = _unspoken_meaning(utterance)
    if meaning == "request" and own_voice.may_be_own(utterance, transcript.text):
        meaning = _unspoken_meaning(utterance)
    amended = transcript.amended if utterance.follows and not utterance.question_heard and not steer else None
    return _Turn(transcript.text, meaning, reading, transcript.fit, before_name is not None, steer, amended)


def _may_answer(state: State, utterance: Utterance, transcript: Transcript) -> bool:
    """Then "next" or "go ahead" is not steering."""
    question = utterance.question
    if question is None:
        return False
    understood = question.consent or transcript.fit != "none"
    return state.policy.lexicon.script.holds_any(transcript.text, question.answers) or (
        utterance.question_heard and understood
    )


def _unspoken_meaning(utterance: Utterance) -> Meaning:
    return "stop" if utterance.verdict == "stop" else "hold" if utterance.verdict == "hold" else "nothing"


def _meaning(state: State, utterance: Utterance, transcript: Transcript, reading: Reading) -> Meaning:
    if command := _command(state, utterance, transcript, reading):
        return command
    if utterance.ended_ring and state.policy.lexicon.phrasebook.dismisses(transcript.text):
        return "stop"
    only_wake_word = utterance.woke_at is not None and utterance.last_voiced < utterance.woke_at + WAKE_TAIL_S
    if listening.name_is_last(utterance):
        # Unless it is a request, what came before the name was a murmur or was said to somebody else.
        likely = transcript.fit != "none" and reading.other_words >= 2 and not state.voice.called_over_talk
        only_wake_word = not (likely or (transcript.fit == "complete" and reading.others))
    if only_wake_word or reading.only("filler") or _is_noise(utterance):
        return "nothing"
    if utterance.question or utterance.answers or utterance.called:
        return "request"
    talked_through: tuple[Kind, ...] = (
        ("filler", "backchannel", "resume") if utterance.began_over else ("filler", "backchannel")
    )
    # Once a reply has been cut, "go on" is the way back to it.
    asks_for_rest = "resume" in reading.kinds and utterance.verdict != "undecided"
    remark = state.policy.lexicon.is_remark(transcript.text) and transcript.fit != "complete"
    harmless = (reading.only(*talked_through) and not asks_for_rest) or remark
    if harmless or (talker.is_distant(state, utterance) and not utterance.invited):
        return "nothing"
    return "request"


def _command(state: State, utterance: Utterance, transcript: Transcript, reading: Reading) -> Meaning | None:
    """What the turn means if it is only a stop or hold word, however that was spelt."""
    meaning = _unspoken_meaning(utterance)
    sound = transcript.sound
    one_word = reading.other_words <= 2 or (sound is not None and sound.request < 0.5)
    brief = one_word and utterance.last_voiced - utterance.began < ONE_WORD_S
    misspelt = brief and not (transcript.fit == "complete" and reading.other_words >= 2)
    if reading.leads and meaning == "nothing" and state.policy.lexicon.is_remark(transcript.text):
        return None
    if reading.leads:
        if not reading.only("filler", "backchannel", "stop", "hold"):
            return None
        meaning = "stop" if "stop" in reading.kinds else "hold"
    elif meaning == "nothing":
        sounds_so = sound and sound.stop >= state.policy.temper.stop_share
        return "stop" if misspelt and sounds_so else None
    elif "resume" in reading.kinds or not (misspelt or reading.only("filler", "backchannel")):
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


def _silence_needed(utterance: Utterance, turn: _Turn) -> float:
    if turn.meaning == "nothing":
        return SILENCE_S["open"] if utterance.verdict == "take" else NOTHING_S
    if turn.meaning != "request" or (utterance.question and utterance.question.consent):
        return SETTLE_S
    return STEERING_S if turn.steer else SILENCE_S[turn.fit]


def _end(draft: Draft, utterance: Utterance, turn: _Turn, settled: bool) -> None:
    state, meaning = draft.state, turn.meaning
    listening.close(draft, utterance)
    state.lead_in = None
    if turn.amended and turn.reading.leads == "stop" and not (utterance.question or utterance.ended_ring):
        meaning = "request"  # "never mind" takes back the request, and not only its reply
    if meaning != "nothing":
        state.acted_through = utterance.last_voiced
    if meaning == "request" and (
        utterance.called or utterance.question or state.turns < state.policy.max_turns
    ):
        _request(draft, utterance, turn, settled)
    else:
        _drop(draft, utterance, turn)
    if utterance.called and (meaning == "request" or utterance.woke_at is not None):
        start = utterance.before_name if listening.name_is_last(utterance) else None
        voices.learn(draft, (start or utterance.turn_from) - listening.PRE_ROLL_S, utterance.last_voiced)


def _drop(draft: Draft, utterance: Utterance, turn: _Turn) -> None:
    state, meaning = draft.state, turn.meaning
    another = meaning == "nothing" and talker.is_another(state, utterance)
    draft.note("turn_dropped", utterance=utterance.id, meaning="another voice" if another else meaning)
    if meaning == "nothing":
        if another and not talker.is_distant(state, utterance):
            voices.overheard(draft, utterance, talker.sounds_like_another(utterance))
        _carry_on(draft, utterance)
        return
    state.window, state.silenced_ring = None, None
    stopped_something = (
        utterance.cut_reply or utterance.ended_ring or utterance.question or state.places.stack
    )
    if meaning != "request" and not stopped_something:  # so it may be meant for the music
        draft.note("nothing_to_stop", meaning=meaning, text=turn.text, called=utterance.called)
    if not utterance.ended_ring:  # that "stop" was for the ring, not for what the ring broke into
        places.hold(state)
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


def _request(draft: Draft, utterance: Utterance, turn: _Turn, settled: bool) -> None:
    state = draft.state
    led = turn.reading.leads is not None or utterance.verdict == "hold"
    addressed = led or turn.named or utterance.called or utterance.invited or utterance.answers
    if turn.steer:  # it does not count towards the cap on turns, as a long list takes many a "next"
        draft.note("request", text=turn.text, utterance=utterance.id, addressed=True, steers=True)
        preferences.step_rate(draft, turn.steer.pace)
        state.silenced_ring = None
        replying.resume(draft, turn.steer, Request(turn.text))
        return
    text, marker = turn.text, _marker(state, utterance, turn)
    first_half = utterance.follows if turn.amended else utterance.continues
    if first_half:
        text = turn.amended or joined(first_half.text, text)
        addressed, marker = addressed or first_half.addressed, first_half.marker
        places.drop_answer_to(state, first_half)
    question = utterance.question.id if utterance.question and not first_half else None
    if utterance.question and (
        not turn.reading.leads or state.policy.lexicon.script.holds_any(text, utterance.question.answers)
    ):
        places.drop_question(state)
    request = Request(
        text,
        "voice",
        addressed,
        question,
        _standing(state, utterance, settled),
        replaces_last=first_half is not None,
        added=turn.text if first_half and not utterance.continues else "",
        plain_only=not (addressed or talker.is_surely_user(state, utterance)),
    )
    state.turns = 0 if utterance.called else state.turns + 1
    draft.note("request", text=text, utterance=utterance.id, addressed=addressed)
    reply = replying.begin(draft, request, "request")
    reply.asked = Asked(
        text, utterance.last_voiced, addressed, utterance.level_db, marker, question is not None
    )


def _marker(state: State, utterance: Utterance, turn: _Turn) -> Marker | None:
    if marker := state.policy.lexicon.phrasebook.marker(turn.text):
        return marker
    return (
        "new_subject"
        if "stop" in (turn.reading.leads, utterance.verdict) and not utterance.ended_ring
        else None
    )


def _standing(state: State, utterance: Utterance, settled: bool) -> Literal["clear", "early", "doubtful"]:
    if not utterance.question_heard:
        return "early"
    user_db = state.loudness.user_db
    like_request = user_db is None or abs(utterance.level_db - user_db) <= CONSENT_WITHIN_DB
    like_request &= not talker.sounds_like_another(utterance) or utterance.called
    undisturbed = state.window is not None and not state.window.disturbed
    return "clear" if settled and like_request and undisturbed else "doubtful"


def expire_window(draft: Draft, window: Window) -> None:
    state = draft.state
    state.window = None
    if window.kind == "called":
        if window.question:
            places.owe_question(state)
        replying.begin(draft, Request(""), "outcome")
    elif window.question:
        why: Literal["timeout", "dismissed"] = "timeout" if window.kind == "question" else "dismissed"
        replying.close_question(draft, QuestionClosed(window.question.id, why))
