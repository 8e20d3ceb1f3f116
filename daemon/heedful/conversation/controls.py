"""What needs no judging: the wake word, the button, the keyboard and the sound card's fate."""

from dataclasses import replace

from heedful.conversation import announcing, listening, places, replying, switching, voices
from heedful.conversation.actions import Chime
from heedful.conversation.draft import Draft
from heedful.conversation.events import Typed
from heedful.conversation.exchange import Question, QuestionClosed
from heedful.conversation.heard import sounding
from heedful.conversation.judging import verdicts
from heedful.conversation.lexicon import tokens
from heedful.conversation.state import State, Utterance, Window

WAKE_WORD_S = 1.0
NOTICED_AFTER_S = 0.75  # from its start, when the wake engine does find it
NAME_LAST_WITHIN_S = 0.6  # of the end of a request
REQUEST_BEFORE_NAME_S = 0.3


def wake(draft: Draft, speech: tuple[float, float] | None, word: str = "") -> None:
    state = draft.state
    if state.preferences.muted or state.fault or (speech and speech[0] < state.acted_through):
        return
    began, woke_at, last_voiced = state.t - WAKE_WORD_S, state.t, state.t
    if speech:
        began, woke_at, last_voiced = (
            speech[0] - listening.NOTICE_LAG_S,
            speech[0] + NOTICED_AFTER_S,
            speech[1],
        )
    ago_s = state.t - began
    reply, earlier, window = state.reply, state.utterance, state.window
    if reply and reply.position:
        own_words = tokens(sounding(reply.words, reply.position - ago_s, reply.position))
        if set(tokens(word)[-1:] or state.policy.lexicon.wake_words).intersection(own_words):
            draft.note("wake_ignored", reason="its own words")
            return
    answering = reply is not None or state.places.next is not None
    if answering and earlier and earlier.follows and _is_only_the_name(state, earlier, earlier.follows.ended):
        draft.note("wake_ignored", reason="it closed the request")
        listening.close(draft, earlier)
        state.acted_through = state.t
        return
    utterance = Utterance(
        draft.new_id(), began, turn_from=began, last_voiced=last_voiced, woke_at=woke_at, called=True
    )
    if reply:
        talked_over_from = earlier.position if earlier and earlier.over == reply.id else reply.position
        utterance.over, utterance.position = (
            reply.id,
            min(talked_over_from, reply.position - ago_s + WAKE_WORD_S / 2),
        )
    if earlier:
        if not speech and earlier.woke_at is None and earlier.turn_from < began - REQUEST_BEFORE_NAME_S:
            utterance.before_name = earlier.turn_from
        listening.close(draft, earlier)
    state.utterance = utterance
    voices.called(draft)
    state.loudness = state.loudness.called()
    utterance.level_db = state.loudness.recent_db
    draft.note("woke", utterance=utterance.id, word=word)
    verdicts.take_floor(draft, utterance, "wake")
    if window and window.question:
        utterance.question = window.question
        utterance.question_heard = window.kind == "question" and began >= window.opened
    elif earlier and not utterance.question:
        utterance.question = earlier.question
    if (language := switching.opened_by(state, word)) != state.policy.language:
        if utterance.question:  # it cannot be answered in another language
            places.owe_question(state)
        utterance.question, utterance.question_heard = None, False
        switching.speak(state, language)
    _listen(draft, utterance.question)


def _is_only_the_name(state: State, utterance: Utterance, request_ended: float) -> bool:
    """As in "what time is it, Jarvis", where the pause at the comma has ended the turn."""
    soon = utterance.began - request_ended <= NAME_LAST_WITHIN_S
    return soon and state.t - utterance.began <= WAKE_WORD_S + REQUEST_BEFORE_NAME_S


def press(draft: Draft) -> None:
    state = draft.state
    following_up = state.window and state.window.kind in ("follow_up", "invitation") and not state.utterance
    if state.phase == "idle" or following_up:
        draft.note("woke", by="button")
        switching.speak(state, "")
        voices.called(draft)
        state.loudness = replace(state.loudness, user_db=None, talk_s=0.0)  # whoever speaks next is the user
        _listen(draft, None)
    else:
        silence(draft, "button")


def silence(draft: Draft, reason: str) -> None:
    """Stop whatever is going on. A question that was open when the daemon closes stays in the store."""
    state = draft.state
    question, was_ringing = _open_question(state), state.ring is not None
    _drop_everything(draft, reason)
    if reason == "shutdown":
        state.announcements = ()
        places.clear(state)
        return
    if reason == "command":  # those with an id come from the store: a ring that is due must still sound
        state.announcements = tuple(waiting for waiting in state.announcements if waiting.id)
    announcing.end_ring(draft, "dismissed")
    if not was_ringing:
        places.hold(state)
    if question:
        replying.close_question(draft, QuestionClosed(question.id, "dismissed"))


def typed(draft: Draft, event: Typed) -> None:
    state = draft.state
    question = _open_question(state)
    if state.reply and state.reply.origin == "typed" and state.reply.written:
        replying.finish_unspoken(draft, state.reply)
    _drop_everything(draft, "typed")
    _keep_only(draft, question)
    announcing.end_ring(draft, "dismissed")
    switching.speak(state, event.prompt.language)
    replying.begin(draft, event.prompt, "typed").ticket = event.ticket


def card_changed(draft: Draft, fault: str | None) -> None:
    state = draft.state
    if fault and not state.fault:
        question = _open_question(state)
        _drop_everything(draft, "fault")
        _keep_only(draft, question)
    state.fault = fault


def _keep_only(draft: Draft, question: Question | None) -> None:
    voices.forget(draft)
    places.clear(draft.state)
    if question:
        places.owe_question(draft.state)


def _listen(draft: Draft, question: Question | None) -> None:
    state = draft.state
    state.window = Window("called", state.t, state.t + state.policy.listen_s, question)
    state.silenced_ring, state.lead_in, state.turns = None, None, 0
    state.acted_through = state.t
    if state.policy.chime:
        draft.do(Chime())


def _open_question(state: State) -> Question | None:
    spoken = state.reply if state.reply and state.reply.origin != "typed" else None
    return next(
        (part.question for part in (spoken, state.window, state.utterance) if part and part.question), None
    )


def _drop_everything(draft: Draft, reason: str) -> None:
    state = draft.state
    replying.cut(draft, reason)
    if state.utterance:
        listening.close(draft, state.utterance)
    state.window, state.silenced_ring, state.acted_through = None, None, state.t
