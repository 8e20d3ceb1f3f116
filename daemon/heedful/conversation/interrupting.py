"""Judges an utterance over a reply or a ring, and applies the verdict to playback. What the words ask
for is left to the end of the turn."""

from heedful.conversation import announcing, listening, preferences, replying
from heedful.conversation.actions import Consult
from heedful.conversation.draft import Draft
from heedful.conversation.heard import sounding, split_reply
from heedful.conversation.judge import Evidence, Ruling, judge
from heedful.conversation.state import LeadIn, Reply, State, Utterance

ECHO_LAG_S = 0.4
LAST_WORDS_S = 0.8
DISTANT_AFTER_S = 0.8
CLOSE_SHARE = 0.25
CLOSE_WORD_S = 0.08
CLOSE_S = 0.3
CLOSE_OVER_TALK_S = 0.45
OVERHEARD_WORDS_S = 1.5
OVERTAKEN_AFTER_S = 0.25
LATE_S = 1.5  # of silence with no ruling, after which it talks on
MAX_UNDECIDED_S = 4.0
CALM_S = 5.0
CONTINUES_WITHIN_S = 2.0
VOLUME_STEP = 10


def review(draft: Draft, utterance: Utterance, news: bool) -> None:
    """Runs after every event. `news` says that a transcript or an opinion has just come."""
    state = draft.state
    ruling = _rule_on_words(draft, utterance) if news else None
    if ruling is None or ruling.verdict == "undecided":
        ruling = _rule_on_sound(state, utterance) or ruling
    if ruling is None:
        return
    if ruling.verdict == "take" and not _may_take(state, utterance):
        ended = listening.covers(utterance) or state.t - utterance.began > MAX_UNDECIDED_S
        ruling = Ruling("ignore" if ended else "undecided", "it now needs the wake word or a stop word")
    draft.note("verdict", utterance=utterance.id, verdict=ruling.verdict, reason=ruling.reason)
    if ruling.verdict in ("stop", "hold", "take"):
        utterance.verdict = ruling.verdict
        take_floor(draft, utterance, ruling.verdict)
        if ruling.verdict != "take":
            state.suspended &= utterance.ended_ring  # only a take can heal
        if ruling.verdict == "stop":
            utterance.turn_from = utterance.began
    elif ruling.verdict == "adjust":
        change = VOLUME_STEP if ruling.reason == "louder" else -VOLUME_STEP
        preferences.change(draft, volume=max(VOLUME_STEP, state.preferences.volume + change))
        listening.close(draft, utterance)
    elif ruling.verdict == "ignore":
        _talk_on(draft, utterance)


def take_floor(draft: Draft, utterance: Utterance, reason: str) -> None:
    state = draft.state
    if reply := state.reply:
        utterance.question = reply.question if reply.origin != "typed" else None
        if reason == "take" and _goes_on_with(reply, utterance):
            utterance.continues = reply.asked
        state.suspended |= reply.origin not in ("announcement", "reminder") and (
            reply.ended_at is None or reply.question is not None
        )
        replying.cut(draft, reason)
    if state.ring:
        utterance.ended_ring = True
        state.silenced_ring = state.ring.announcement if reason == "take" else None
        announcing.end_ring(draft, "dismissed")
    listening.give_floor(utterance)


def _goes_on_with(reply: Reply, utterance: Utterance) -> bool:
    nothing_heard = not reply.words or utterance.position < reply.words[0].end
    return (
        reply.asked is not None and nothing_heard and utterance.began - reply.asked.ended < CONTINUES_WITHIN_S
    )


def _may_take(state: State, utterance: Utterance) -> bool:
    if state.turns < state.policy.max_turns:
        return True
    transcript = utterance.transcript
    return transcript is not None and state.policy.lexicon.read(transcript.text).leads is not None


def _evidence(state: State, utterance: Utterance) -> Evidence | None:
    transcript, reply = utterance.transcript, state.reply
    if transcript is None:
        return None
    duration_s = min(transcript.through, utterance.last_voiced) - utterance.began
    ended = listening.covers(utterance)
    if reply is None or reply.id != utterance.over:
        return Evidence(transcript.text, transcript.sound, duration_s, ended)
    played = sounding(reply.words, utterance.position - ECHO_LAG_S, reply.position)
    question = reply.question
    all_timed = reply.written and not reply.unspoken and bool(reply.words)
    answer_due = bool(question) and all_timed and utterance.position >= reply.words[-1].end - LAST_WORDS_S
    answers = question.answers if question and not question.consent else ()
    return Evidence(transcript.text, transcript.sound, duration_s, ended, played, answers, answer_due)


def _judge(state: State, evidence: Evidence) -> Ruling:
    temper = state.policy.temper
    return judge(evidence, state.policy.lexicon, temper.wary() if state.loudness.room_talks else temper)


def _mostly_distant(utterance: Utterance) -> bool:
    """A television has its loud syllables too, but few of them."""
    return utterance.close_s <= CLOSE_SHARE * utterance.speech_s


def _too_quiet(state: State, utterance: Utterance, ruling: Ruling) -> bool:
    quiet_room = state.loudness.room_quiet
    if ruling.verdict in ("undecided", "ignore"):
        return False
    if ruling.debatable:
        return not _close_words(state, utterance)
    if ruling.sure and ruling.verdict == "stop":
        return not quiet_room and listening.is_distant(state, utterance)
    return listening.is_distant(state, utterance) or (not quiet_room and utterance.close_s < CLOSE_WORD_S)


def _close_words(state: State, utterance: Utterance) -> bool:
    """A cough picks up the words of whoever else is talking, so the words themselves must be close."""
    unexplained_s = max(utterance.speech_s - utterance.explained_s, CLOSE_S)
    needed_s = CLOSE_OVER_TALK_S if state.loudness.room_talks else min(CLOSE_SHARE * unexplained_s, CLOSE_S)
    return utterance.close_s - utterance.explained_s > needed_s


def _rule_on_words(draft: Draft, utterance: Utterance) -> Ruling | None:
    state = draft.state
    evidence = _evidence(state, utterance)
    if evidence is None:
        return None
    ruling = _judge(state, evidence)
    if ruling.accounted and not (evidence.sound and evidence.sound.request > 0.5):
        utterance.explained_s = utterance.close_s
    if _too_quiet(state, utterance, ruling):
        return Ruling("ignore" if evidence.ended else "undecided", "too little of it is as loud as the user")
    if not (ruling.debatable and state.policy.model_judge):
        return ruling
    opinion, utterance.opinion = utterance.opinion, None
    if opinion is None:
        if utterance.consulted is None:
            utterance.consulted = evidence.text
            words = state.reply.words if state.reply else ()
            draft.do(
                Consult(
                    utterance.id,
                    split_reply(words, (), utterance.position, utterance.position)[0],
                    evidence.text,
                )
            )
        return Ruling("undecided", "asking the model judge")
    if opinion.wants_turn is None:
        return ruling
    if opinion.wants_turn:
        return Ruling("take", "the model judge says so")
    if opinion.text != evidence.text:
        return _rule_on_words(draft, utterance)
    return Ruling("ignore" if evidence.ended else "undecided", "the model judge says so")


def _rule_on_sound(state: State, utterance: Utterance) -> Ruling | None:
    """The rules that need no recogniser, so that they hold when it is late or has failed."""
    age = state.t - utterance.began
    if (
        not state.loudness.room_quiet
        and utterance.speech_s >= OVERTAKEN_AFTER_S
        and 0 < utterance.close_s < listening.ONSET_S
    ):
        return Ruling("ignore", "distant talk; a closer sound begins, and is judged by itself")
    if (
        age >= DISTANT_AFTER_S
        and utterance.speech_s >= DISTANT_AFTER_S / 2
        and _mostly_distant(utterance)
        and state.loudness.now_db < state.loudness.close_db
    ):
        return Ruling("ignore", "much quieter than the user")
    if (
        utterance.speech_s >= state.policy.temper.speech_limit_s
        and _close_words(state, utterance)
        and _may_take(state, utterance)
    ):
        evidence = _evidence(state, utterance)
        if not (evidence and _judge(state, evidence).accounted):
            return Ruling("take", "close speech that goes on")
    if state.t - utterance.last_voiced > LATE_S:
        return Ruling("ignore", "no ruling in time")
    if age > MAX_UNDECIDED_S:
        return Ruling("ignore", "a sound that goes on without a request")
    return None


def _talk_on(draft: Draft, utterance: Utterance) -> None:
    state = draft.state
    if _mostly_distant(utterance):
        # Distant sentences show a room that talks; a murmur may have been the user.
        sound = utterance.transcript and utterance.transcript.sound
        goes_on = state.t - utterance.last_voiced < listening.PAUSE_S
        sentences = utterance.speech_s > listening.PAUSE_S and (goes_on or (sound and sound.request > 0.5))
        seconds = utterance.speech_s + (OVERHEARD_WORDS_S if sentences else 0.0)
        state.loudness = state.loudness.with_talk(utterance.level_db, seconds)
    else:
        state.lead_in = LeadIn(utterance.turn_from, utterance.last_voiced)
    if state.t - utterance.began > MAX_UNDECIDED_S:
        state.calm_until = state.t + CALM_S
    listening.close(draft, utterance)
