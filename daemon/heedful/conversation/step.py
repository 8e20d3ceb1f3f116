"""The conversation as one function of state and event.

At most one of each exists at a time: a *reply* being prepared or played, an *utterance* of the user's, a
*window* in which speech needs no wake word, and a *ring*. An event changes the part that it names
(`_apply`). Then each part does whatever has become due (`_settle`), so no ending depends on which event
happened to come last. `phases.py` has the table of what follows what.
"""

from dataclasses import replace

from heedful.conversation import announcing, controls, listening, places, preferences, replying, turns, voices
from heedful.conversation import events as e
from heedful.conversation.actions import Action
from heedful.conversation.draft import Draft
from heedful.conversation.exchange import Announcement, Preferences
from heedful.conversation.judging import verdicts
from heedful.conversation.state import Reply, State

_LONGEST_FRAME_S = 0.1  # a gap in capture moves the clock, but is not that much speech


def step(state: State, event: e.Event) -> tuple[State, list[Action]]:
    draft = Draft(state)
    _apply(draft, event)
    _settle(draft, news=isinstance(event, e.Transcript | e.Opinion))
    after = draft.state
    if after.ring is not state.ring or after.preferences is not state.preferences:
        draft.do(preferences.volume_in_force(after))
    if (after.phase, after.preferences, after.fault) != (state.phase, state.preferences, state.fault):
        now = after.preferences
        draft.note(
            "status",
            phase=after.phase,
            volume=now.volume,
            muted=now.muted,
            quiet=now.quiet,
            fault=after.fault,
        )
    return after, draft.actions


def _apply(draft: Draft, event: e.Event) -> None:
    state = draft.state
    match event:
        case e.Frame():
            elapsed = min(max(0.0, event.t - state.t), _LONGEST_FRAME_S)
            state.t = max(state.t, event.t)
            if state.reply:
                replying.follow_playback(draft, state.reply, event)
            if not state.fault:
                listening.hear(draft, event, elapsed)
        case e.Transcript():
            listening.take_transcript(draft, event)
        case e.Opinion():
            if state.utterance and state.utterance.id == event.utterance:
                state.utterance.opinion, state.utterance.consulted = event, None
        case e.Sentence() | e.Asks() | e.Bears() | e.Written() | e.Synthesised() | e.SynthesisFailed():
            if state.reply and state.reply.id == event.reply:
                _apply_to_reply(draft, state.reply, event)
        case e.Woke():
            controls.wake(draft, event.speech, event.word)
        case e.Pressed():
            controls.press(draft)
        case e.Silence():
            controls.silence(draft, event.reason)
        case e.Typed():
            controls.typed(draft, event)
        case e.CardChanged():
            controls.card_changed(draft, event.fault)
        case e.Set():
            preferences.change(draft, event.volume, event.muted)
        case Preferences():
            preferences.adopt(draft, event)
        case Announcement():
            announcing.queue(draft, event)
        case e.Recite():
            state.loudness = replace(state.loudness, user_db=event.user_level_db)
            if event.voice:
                voices.assume(state, rivalled=event.voice == "rivalled")
            replying.begin(draft, event.text, "request")


def _apply_to_reply(draft: Draft, reply: Reply, event: e.Event) -> None:
    match event:
        case e.Sentence():
            replying.add_sentence(draft, reply, event.text)
        case e.Asks():
            reply.question = event.question
        case e.Bears():
            reply.bearing = event.bearing.kind
        case e.Written():
            replying.mark_written(draft, reply, event)
        case e.Synthesised():
            replying.add_audio(draft, reply, event)
        case e.SynthesisFailed():
            replying.cut(draft, "failed")


def _settle(draft: Draft, news: bool) -> None:
    state = draft.state
    if state.utterance and state.utterance.judged:
        verdicts.review(draft, state.utterance, news)
    if state.reply:
        replying.advance(draft, state.reply)
    if utterance := state.utterance:
        overlong = state.t - utterance.began >= state.policy.max_utterance_s
        if not utterance.judged and state.reply:
            listening.close(draft, utterance)
        elif not utterance.judged:
            turns.review(draft, utterance, overlong)
        if state.utterance:
            listening.recognise_if_due(draft, utterance, overlong)
    if state.window and state.t >= state.window.until and not state.utterance:
        turns.expire_window(draft, state.window)
    announcing.advance(draft)
    if not (state.utterance and state.utterance.judged):
        draft.restore()
    if not (state.reply or state.utterance or state.window or state.ring or state.fault):
        if state.suspended:
            replying.go_back(draft)
        else:
            _end_conversation(draft)


def _end_conversation(draft: Draft) -> None:
    state = draft.state
    if state.turns or state.loudness.user_db is not None:
        state.turns, state.loudness = 0, replace(state.loudness, user_db=None)
    if state.voice.known or state.places.stack or state.places.last or state.last_asked:
        voices.forget(draft)
        places.clear(state)
        state.last_asked = None
