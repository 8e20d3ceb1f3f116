"""A reply's life: written, synthesised, played, and ended through one of two doors, `cut` or `finish`."""

from dataclasses import replace

from heedful.conversation import pacing, places, steering, switching
from heedful.conversation.actions import Answer, Cut, Play, Synthesise, Tell, Write
from heedful.conversation.draft import Draft
from heedful.conversation.events import Frame, Synthesised, Written
from heedful.conversation.exchange import Prompt, QuestionClosed, Request, Resume, Turn
from heedful.conversation.heard import ends_sentence, later, split_reply, written
from heedful.conversation.state import Origin, Reply, Synthesis, Window
from heedful.conversation.tokens import joined

LOOK_AHEAD_S = 8.0
SIDE_TALK_S = 2.0
STALL_S = 45.0
PACE_KEPT = 0.7
MAX_REPLY_CHARS = 20_000
AFTER_ASIDE_S = 0.7  # of quiet, before the reply that it cut goes on


def begin(draft: Draft, source: Prompt | str, origin: Origin) -> Reply:
    state = draft.state
    assert state.reply is None
    state.window = None
    state.reply = Reply(draft.new_id(), origin, progress_at=state.t, language=state.policy.language)
    draft.do(Write(state.reply.id, source, state.reply.language))
    return state.reply


def resume(draft: Draft, steer: steering.Steer, request: Request | None = None) -> None:
    """Speak a reply again from some point, unasked or as the request says."""
    prompt = Resume(places.bookmark(steer.place, steer.at), steer.lead_in)
    places.take_up(draft.state, steer.place)
    reply = begin(draft, replace(request, steers=prompt) if request else prompt, "resume")
    reply.resumes, reply.lead_in = steering.resumed(steer), steer.lead_in


def go_back(draft: Draft) -> None:
    """To the reply or the question that is waiting, now that nothing else needs the floor."""
    state = draft.state
    if place := state.places.next:
        switching.speak(state, place.language)
        lead_in = steering.lead_in(place, state.policy.lexicon.phrasebook) if place.set_aside else ""
        resume(draft, steering.Steer(place, places.bookmark(place).at, lead_in))
    else:
        switching.speak(state, state.places.owed_in)
        places.take_up(state, None)
        begin(draft, Resume(), "resume")


def add_sentence(draft: Draft, reply: Reply, text: str) -> None:
    if len(reply.text) < MAX_REPLY_CHARS and not reply.written:
        reply.text = joined(reply.text, text)
        reply.unspoken += (text,)
        reply.progress_at = draft.state.t


def mark_written(draft: Draft, reply: Reply, event: Written) -> None:
    state = draft.state
    reply.written = True
    _answer_ticket(draft, reply)
    if reply.asked and event.declined:
        # Side talk: whatever it cut goes on, and the room has to be louder to do it again.
        draft.note("declined")
        state.turns += 1
        state.loudness = state.loudness.with_talk(reply.asked.level_db, SIDE_TALK_S)
        if ring := state.silenced_ring:
            state.announcements = (ring, *state.announcements)
    elif reply.asked:
        if reply.asked.addressed:  # or an LLM that answers the television would let it set the standard
            state.loudness = replace(state.loudness, user_db=reply.asked.level_db)
        places.answered(state, reply)
    state.silenced_ring = None


def add_audio(draft: Draft, reply: Reply, event: Synthesised) -> None:
    state, job = draft.state, reply.synthesising
    if not job:
        return
    reply.words += later(event.words, reply.duration)
    reply.duration += event.duration
    reply.withheld += (event.audio,)
    reply.progress_at = state.t
    reply.mid_sentence = bool(event.rest) or not ends_sentence(job.text)
    if event.rest:
        reply.unspoken = (event.rest, *reply.unspoken[1:])
        reply.synthesising = replace(job, opened=True)
    else:
        reply.unspoken, reply.synthesising = reply.unspoken[1:], None
        pace = (state.t - job.began) / pacing.length(job.text)
        state.synthesis_pace = max(pace, PACE_KEPT * state.synthesis_pace)  # a cached piece says nothing


def follow_playback(draft: Draft, reply: Reply, frame: Frame) -> None:
    if frame.reply != reply.id or frame.position <= reply.position:
        return
    if not reply.position:
        draft.note("reply_started", at=frame.t - frame.position, reply=reply.id)
        if reply.origin == "resume":
            draft.note("resumed", at=frame.t - frame.position, reply=reply.id)
    reply.position = frame.position
    reply.progress_at = frame.t


def advance(draft: Draft, reply: Reply) -> None:
    """Whatever the reply can do next. Runs after every event."""
    state = draft.state
    contested = state.utterance is not None and state.utterance.over == reply.id
    if state.fault:
        if reply.written:
            finish_unspoken(draft, reply)
        return
    if (
        reply.withheld
        and (reply.started or not (contested and state.ducked))
        and pacing.may_play(state, reply)
    ):
        reply.started, reply.must_go_on = True, reply.mid_sentence
        for audio in reply.withheld:
            draft.do(Play(reply.id, audio))
        reply.withheld = ()
    if reply.unspoken and not reply.synthesising and reply.duration - reply.position < LOOK_AHEAD_S:
        reply.synthesising = Synthesis(state.t, reply.unspoken[0])
        urgent = reply.duration - reply.position < state.synthesis_pace * pacing.length(reply.unspoken[0])
        urgent = urgent or not reply.duration
        draft.do(Synthesise(reply.id, reply.unspoken[0], state.preferences.rate, urgent, reply.language))

    last_word = min(reply.words[-1].end, reply.duration) if reply.words else 0.0
    if reply.written and not reply.unspoken and reply.position >= last_word:
        if reply.ended_at is None:
            reply.ended_at = state.t - (reply.position - last_word)
            if reply.words:
                draft.note("reply_finished", at=reply.ended_at, reply=reply.id, words=_timed(reply))
        # Its last words count as heard only once the speech over them proves harmless.
        if not (contested and reply.words):
            _finish(draft, reply)
    elif state.t - reply.progress_at > STALL_S:
        cut(draft, "stalled")


def cut(draft: Draft, reason: str, remember: bool = True, returns: bool = False) -> None:
    """`returns`: it is to go on by itself afterwards."""
    state = draft.state
    reply, utterance = state.reply, state.utterance
    if reply is None:
        return
    contested = utterance is not None and utterance.over == reply.id and not utterance.overdue
    heard_until = utterance.position if utterance and contested else reply.position
    if reply.asked and reply.text and not reply.written:
        places.answered(state, reply)
    if remember and reply.origin != "reminder":
        heard = split_reply(reply.words, (), heard_until, reply.position)[0]
        unended = reply.ended_at is None or reply.question is not None
        _leave(draft, reply, heard, returns and unended and reply.origin != "announcement")
    draft.do(
        Cut(
            reply.id,
            reason,
            reply.words,
            reply.unspoken,
            heard_until,
            announcement=reply.origin == "announcement",
            audible=reply.ended_at is None,
            remember=remember and reply.origin != "reminder",
            language=reply.language,
        )
    )
    _release(draft, reply)


def finish_unspoken(draft: Draft, reply: Reply) -> None:
    """End a reply without playing the rest. One that was typed for has been read, so it is stored whole."""
    was_read = reply.origin == "typed" and reply.written
    cut(draft, "typed" if was_read else "fault", remember=not was_read)
    if was_read and reply.text:
        draft.do(Tell(Turn("assistant", reply.text), reply.language))


def close_question(draft: Draft, closed: QuestionClosed) -> None:
    places.hold(draft.state)
    draft.note("question_closed", why=closed.why)
    begin(draft, closed, "outcome")


def _leave(draft: Draft, reply: Reply, heard: str, returns: bool) -> None:
    place = places.of_reply(reply, heard)
    if reply.origin != "announcement":
        draft.do(Tell(places.bookmark(place), reply.language))
    (places.push if returns else places.ended)(draft.state, place)


def _finish(draft: Draft, reply: Reply) -> None:
    state = draft.state
    # A reply that was cut while it was being written has only now got to where the writing stopped.
    more = reply.resumes is not None and places.of_reply(reply, reply.text).writing and not reply.question
    if reply.words and reply.origin != "reminder":
        _leave(draft, reply, reply.text, returns=more)
        turn = Turn("assistant", written(reply.words), announcement=reply.origin == "announcement")
        draft.do(Tell(turn, reply.language))
    _release(draft, reply)
    if state.ring and reply.question and reply.origin != "typed":
        places.owe_question(state)
    if not reply.words or reply.origin == "typed" or state.ring or more:
        return
    opened = reply.ended_at or state.t
    policy = state.policy
    if reply.question and state.turns < 2 * policy.max_turns:
        state.window = Window("question", opened, state.t + reply.question.timeout_s, reply.question)
    elif reply.question:
        close_question(draft, QuestionClosed(reply.question.id, "timeout"))
    elif (
        reply.origin in ("request", "resume")
        and state.turns < policy.max_turns
        and not state.preferences.muted
    ):
        if reply.text.endswith(("?", "？")):
            state.window = Window("invitation", opened, state.t + policy.follow_up_s)
        else:
            length_s = min(AFTER_ASIDE_S, policy.follow_up_s) if state.places.next else policy.follow_up_s
            state.window = Window("follow_up", opened, state.t + length_s)


def _release(draft: Draft, reply: Reply) -> None:
    state = draft.state
    _answer_ticket(draft, reply)
    state.reply = None
    if state.utterance and state.utterance.over == reply.id:
        state.utterance.over = None


def _answer_ticket(draft: Draft, reply: Reply) -> None:
    if reply.ticket is not None:
        draft.do(Answer(reply.ticket, reply.text))
        reply.ticket = None


def _timed(reply: Reply) -> list[tuple[str, float, float]]:
    return [word.as_json() for word in reply.words]
