"""Judges an utterance over a reply or a ring, and applies the verdict to playback. What the words ask
for is left to the end of the turn."""

from heedful.conversation import announcing, listening, own_voice, places, preferences, replying, voices
from heedful.conversation.actions import Consult
from heedful.conversation.draft import Draft
from heedful.conversation.heard import sounding, split_reply
from heedful.conversation.judging import model, talker, timers
from heedful.conversation.judging.evidence import Evidence, Ruling
from heedful.conversation.judging.rules import judge, spotted
from heedful.conversation.state import LeadIn, Reply, State, Utterance

ECHO_LAG_S = 0.4
LAST_WORDS_S = 0.8
OVERHEARD_WORDS_S = 1.5
CALM_S = 5.0
CONTINUES_WITHIN_S = 2.0


def review(draft: Draft, utterance: Utterance, news: bool) -> None:
    """Runs after every event. `news` says that a transcript or an opinion has just come."""
    state = draft.state
    if not utterance.overdue and timers.is_overdue(state, utterance):
        utterance.overdue = True
        draft.restore()
    ruling = _rule_on_words(draft, utterance) if news else None
    if ruling is None or ruling.verdict == "undecided":
        ruling = _rule_on_time(state, utterance) or ruling
    if ruling is None:
        return
    if bar := _bar_to(state, utterance, ruling):
        ended = listening.covers(utterance) or timers.has_run_on(state, utterance)
        ruling = Ruling("ignore" if ended else "undecided", bar)
    draft.note("verdict", utterance=utterance.id, verdict=ruling.verdict, reason=ruling.reason)
    if ruling.verdict in ("stop", "hold", "take"):
        utterance.verdict = ruling.verdict
        take_floor(draft, utterance, ruling.verdict)
        if ruling.verdict != "take" and not utterance.ended_ring:
            places.hold(state)
        if ruling.verdict == "stop":
            utterance.turn_from = utterance.began
    elif ruling.verdict == "adjust":
        preferences.step_volume(draft, up=ruling.reason == "louder")
        listening.close(draft, utterance)
    elif ruling.verdict == "ignore":
        _talk_on(draft, utterance)


def take_floor(draft: Draft, utterance: Utterance, reason: str) -> None:
    state = draft.state
    if reply := state.reply:
        utterance.question = reply.question if reply.origin != "typed" else None
        if reason == "take" and _goes_on_with(reply, utterance):
            utterance.continues = reply.asked
        utterance.cut_reply = True
        replying.cut(draft, reason, returns=True)
    if state.ring:
        utterance.ended_ring = True
        state.silenced_ring = state.ring.announcement if reason == "take" else None
        announcing.end_ring(draft, "dismissed")
    listening.give_floor(utterance)


def evidence_of(state: State, utterance: Utterance) -> Evidence | None:
    transcript, reply = utterance.transcript, state.reply
    if transcript is None:
        return None
    played, answers, answer_due = "", tuple[str, ...](), False
    if reply and reply.id == utterance.over:
        until = min(reply.position, utterance.position + transcript.through - utterance.began)
        played = sounding(reply.words, utterance.position - ECHO_LAG_S, until)
        question = reply.question
        all_timed = reply.written and not reply.unspoken and bool(reply.words)
        answer_due = bool(question) and all_timed and utterance.position >= reply.words[-1].end - LAST_WORDS_S
        answers = question.answers if question and not question.consent else ()
    return Evidence(
        transcript.text,
        transcript.sound,
        min(transcript.through, utterance.last_voiced) - utterance.began,
        listening.covers(utterance),
        played,
        answers,
        answer_due,
        ringing=utterance.over_ring,
        continues=transcript.amended is not None,
        trails=utterance.trails,
        room_talks=state.loudness.room_talks,
        is_command=transcript.fit == "complete",
        over_talk=state.voice.looks if transcript.over_talk else (),
        wording=transcript.wording,
    )


def _goes_on_with(reply: Reply, utterance: Utterance) -> bool:
    nothing_heard = not reply.words or utterance.position < reply.words[0].end
    return (
        reply.asked is not None and nothing_heard and utterance.began - reply.asked.ended < CONTINUES_WITHIN_S
    )


def _bar_to(state: State, utterance: Utterance, ruling: Ruling) -> str | None:
    if ruling.verdict not in ("undecided", "ignore") and own_voice.is_only_echo(utterance):
        return "no louder than its own echo"
    if ruling.verdict == "take" and not _may_take(state, utterance):
        return "it now needs the wake word or a stop word"
    return None


def _may_take(state: State, utterance: Utterance) -> bool:
    if state.turns < state.policy.max_turns:
        return True
    transcript = utterance.transcript
    return transcript is not None and state.policy.lexicon.read(transcript.text).leads is not None


def _rule_on_words(draft: Draft, utterance: Utterance) -> Ruling | None:
    state = draft.state
    evidence = evidence_of(state, utterance)
    if evidence is None:
        return None
    ruling = judge(evidence, state.policy.lexicon, state.policy.temper)
    if ruling.accounted and not (evidence.sound and evidence.sound.request > 0.5):
        utterance.explained_s = utterance.close_s
    if state.has_rival and (command := spotted(evidence, state.policy.lexicon, state.policy.temper)):
        return command
    if ruling.verdict not in ("undecided", "ignore") and talker.too_quiet(state, utterance, ruling):
        return Ruling(evidence.waiting, "too little of it is as loud as the user")
    if not (_is_for_anyone(state, evidence, ruling) or _is_from_user(state, utterance, evidence)):
        over = evidence.ended or evidence.duration_s >= talker.STRETCH_S
        return Ruling("ignore" if over else "undecided", "not the voice that woke it")
    return _second_opinion(draft, utterance, evidence, ruling) if ruling.debatable else ruling


def _is_from_user(state: State, utterance: Utterance, evidence: Evidence) -> bool:
    if (
        evidence.duration_s >= talker.STRETCH_S
        and not evidence.ended
        and talker.sounds_like_another(utterance)
        and not talker.has_joined(state)
    ):
        return False
    return talker.may_be_user(state, utterance, evidence.duration_s, evidence.ended)


def _is_for_anyone(state: State, evidence: Evidence, ruling: Ruling) -> bool:
    """Anybody may say a stop or hold word. Running talk has those too, so there it must stand alone."""
    if not state.has_rival:
        return ruling.verdict in ("stop", "hold")
    if evidence.is_one_voice:
        return False
    sounds_so = evidence.sound is not None and evidence.sound.stop + evidence.sound.hold > 0.5
    return ruling.sure and (evidence.ended or (sounds_so and ruling.verdict == "stop"))


def _second_opinion(draft: Draft, utterance: Utterance, evidence: Evidence, ruling: Ruling) -> Ruling | None:
    state = draft.state
    if not state.policy.model_judge:
        return ruling
    opinion, utterance.opinion = utterance.opinion, None
    if opinion is None:
        if utterance.consulted is None:
            utterance.consulted = evidence.text
            words = state.reply.words if state.reply else ()
            heard = split_reply(words, (), utterance.position, utterance.position)[0]
            draft.do(Consult(utterance.id, heard, evidence.text))
        return Ruling("undecided", "asking the model judge")
    if opinion.wants_turn is None:
        return ruling
    if opinion.wants_turn:
        return Ruling("take", "the model judge says so")
    if opinion.text != evidence.text:
        return _rule_on_words(draft, utterance)
    return Ruling(evidence.waiting, "the model judge says so")


def _rule_on_time(state: State, utterance: Utterance) -> Ruling | None:
    if distant := timers.as_distant(state, utterance):
        return distant
    if (
        timers.goes_on(state, utterance)
        and _may_take(state, utterance)
        and talker.may_be_user(state, utterance)
    ):
        evidence = evidence_of(state, utterance)
        if evidence is None or not (
            model.is_plain_remark(evidence, utterance.speech_s)
            or judge(evidence, state.policy.lexicon, state.policy.temper).accounted
        ):
            return Ruling("take", "close speech that goes on")
    return timers.as_expired(state, utterance)


def _talk_on(draft: Draft, utterance: Utterance) -> None:
    state = draft.state
    if talker.mostly_distant(utterance):
        # Distant sentences show a room that talks; a murmur may have been the user.
        sound = utterance.transcript and utterance.transcript.sound
        goes_on = state.t - utterance.last_voiced < listening.PAUSE_S
        sentences = utterance.speech_s > listening.PAUSE_S and (goes_on or (sound and sound.request > 0.5))
        seconds = utterance.speech_s + (OVERHEARD_WORDS_S if sentences else 0.0)
        state.loudness = state.loudness.with_talk(utterance.level_db, seconds)
    else:
        another = talker.sounds_like_another(utterance)
        voices.overheard(draft, utterance, another)
        state.lead_in = None if another else LeadIn(utterance.turn_from, utterance.last_voiced)
    if timers.has_run_on(state, utterance):
        state.calm_until = state.t + CALM_S
    listening.close(draft, utterance)
