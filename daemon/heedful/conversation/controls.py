"""What needs no judging: the wake word, the button, the keyboard and the sound card's fate."""

from dataclasses import replace

from heedful.conversation import announcing, interrupting, listening, replying
from heedful.conversation.actions import Chime
from heedful.conversation.draft import Draft
from heedful.conversation.events import Typed
from heedful.conversation.exchange import Question, QuestionClosed
from heedful.conversation.heard import sounding
from heedful.conversation.lexicon import tokens
from heedful.conversation.state import State, Utterance, Window

WAKE_WORD_S = 1.0
NOTICED_AFTER_S = 0.75  # from its start, when the wake engine does find it


def wake(draft: Draft, speech: tuple[float, float] | None) -> None:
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
        if state.policy.lexicon.wake_word in own_words:
            draft.note("wake_ignored", reason="its own words")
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
        listening.close(draft, earlier)
    state.utterance = utterance
    state.loudness = state.loudness.called()
    utterance.level_db = state.loudness.recent_db
    draft.note("woke", utterance=utterance.id)
    interrupting.take_floor(draft, utterance, "wake")
    if window and window.question:
        utterance.question = window.question
        utterance.question_heard = window.kind == "question" and began >= window.opened
    elif earlier and not utterance.question:
        utterance.question = earlier.question
    _listen(draft, utterance.question)


def press(draft: Draft) -> None:
    state = draft.state
    following_up = state.window and state.window.kind in ("follow_up", "invitation") and not state.utterance
    if state.phase == "idle" or following_up:
        draft.note("woke", by="button")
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
        state.announcements, state.suspended = (), False
        return
    announcing.end_ring(draft, "dismissed")
    state.suspended &= was_ringing
    if question:
        replying.close_question(draft, QuestionClosed(question.id, "dismissed"))


def typed(draft: Draft, event: Typed) -> None:
    state = draft.state
    state.suspended = _open_question(state) is not None
    if state.reply and state.reply.origin == "typed" and state.reply.written:
        replying.finish_unspoken(draft, state.reply)
    _drop_everything(draft, "typed")
    announcing.end_ring(draft, "dismissed")
    replying.begin(draft, event.prompt, "typed").ticket = event.ticket


def card_changed(draft: Draft, fault: str | None) -> None:
    state = draft.state
    if fault and not state.fault:
        question = _open_question(state)
        _drop_everything(draft, "fault")
        state.suspended = question is not None
    state.fault = fault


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
