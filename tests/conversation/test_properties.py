"""What must hold for any order of events, with workers that are quick, slow or dead."""

import copy
import itertools

from hypothesis import given, settings
from hypothesis import strategies as st

from heedful.conversation import actions as a
from heedful.conversation import events as e
from heedful.conversation.exchange import Announcement, Preferences, Question, Request, Turn
from heedful.conversation.heard import Word
from heedful.conversation.phases import FROM_ANY_PHASE, TRANSITIONS
from heedful.conversation.places import MAX_DEPTH
from heedful.conversation.step import step
from tests.conversation.world import WORD_S, Said, World

ids = st.integers(0, 12)
texts = st.sampled_from(
    [
        "",
        "yes",
        "uh-huh",
        "stop",
        "wait",
        "no",
        "louder",
        "go on",
        "what about Friday",
        "so " * 9,
        "go back",
        "skip that",
        "start again",
        "slow down",
        "wait what time is it",
        "thanks",
    ]
)
sounds = st.sampled_from(
    [None, e.Sound(noise=1), e.Sound(stop=1), e.Sound(request=1), e.Sound(backchannel=1)]
)
events = st.one_of(
    st.sampled_from(
        [
            e.Woke(),
            e.Woke(),
            e.Woke((1.0, 1.7)),
            e.Woke((6.0, 7.2)),
            e.Pressed(),
            e.Silence(),
            e.CardChanged("gone"),
            e.CardChanged(None),
        ]
    ),
    st.builds(e.Set, st.none() | st.integers(-5, 105), st.none() | st.booleans()),
    st.builds(Preferences, quiet=st.booleans()),
    st.builds(Announcement, st.just("Dinner."), st.just("timer-1"), st.sampled_from([0, 4])),
    st.builds(e.Typed, st.integers(1, 1), st.just(Request("hello", "text"))),
    # Results that are stale, repeated or out of turn.
    st.builds(e.Transcript, ids, st.floats(0, 30), texts, st.booleans(), st.booleans(), sounds),
    st.builds(e.Opinion, ids, texts, st.none() | st.booleans()),
    st.builds(e.Written, ids, st.booleans()),
    st.builds(e.SynthesisFailed, ids),
)
speech = st.tuples(
    st.just("say"), texts, st.sampled_from([-26, -26, -40]), sounds, st.sampled_from([None, 0.02, 0.9])
)
moves = st.one_of(
    st.tuples(st.just("send"), events),
    speech,
    speech,
    st.tuples(st.just("call")),
    st.tuples(st.just("wait"), st.sampled_from([0.05, 0.2, 0.5, 1.2])),
    st.tuples(
        st.just("delay"),
        st.sampled_from(["recogniser", "synthesis", "judge"]),
        st.sampled_from([0.02, 1.5, None]),
    ),
)
stories = st.tuples(
    st.lists(moves, min_size=4, max_size=25),
    st.lists(st.sampled_from(["long", "short", "ask", "menu", "decline", "aside"]), max_size=8),
    st.booleans(),
)


class Watched(World):
    """Checks at every step. Each word of a reply is unique, so it can be traced to its place in the sound."""

    def __init__(self, kinds, model_judge):
        self.cut, self.word_ends, self.ducked_at = set(), {}, None
        self._kinds, self._numbers = iter(kinds), itertools.count()
        super().__init__(model_judge=model_judge)
        self.answer = self._next_answer

    def _next_answer(self, prompt):
        kind = next(self._kinds, "nothing")
        words = [
            f"w{next(self._numbers)}." for _ in range({"long": 14, "decline": 0, "nothing": 0}.get(kind, 4))
        ]
        self._time(words)
        question = {"ask": Question("q", consent=True), "menu": Question("m", answers=("Friday",))}.get(kind)
        return Said(" ".join(words), question, kind == "decline", "aside" if kind == "aside" else None)

    def send(self, event):
        known, phase = len(self.reports), self.state.phase
        super().send(event)
        assert self.state.phase in {phase, *TRANSITIONS[phase], *FROM_ANY_PHASE}
        assert len(self.state.places.stack) <= MAX_DEPTH
        if not isinstance(event, e.Typed):  # a typed reply that has been printed counts as read
            for turn in self.reports[known:]:
                if isinstance(turn, Turn) and not self.state.fault:
                    self._check_was_played(turn)
        assert (self.duck_db is not None) == self.state.ducked
        assert not self.state.ducked or (self.state.utterance and (self.state.reply or self.state.ring))
        self.ducked_at = (self.ducked_at or self.t) if self.state.ducked else None
        assert self.ducked_at is None or self.t - self.ducked_at < 4.2

    def _resumed(self, prompt):
        said = super()._resumed(prompt)
        if said:  # the same words, at new times
            self._time(said.text.split())
        return said

    def _time(self, words):
        for place, word in enumerate(words, 1):
            timed = (self.state.reply.id if self.state.reply else 0, place * WORD_S - 0.02)
            self.word_ends.setdefault(word, []).append(timed)

    def _check_was_played(self, turn):
        for word in f"{turn.text} {turn.talked_over}".split():
            if word in self.word_ends:
                assert any(self.played.get(reply, 0) >= end - 1e-9 for reply, end in self.word_ends[word])

    def _carry_out(self, action):
        if isinstance(action, a.Play | a.Synthesise):
            assert action.reply not in self.cut
        if isinstance(action, a.Cut):
            self.cut.add(action.reply)
        super()._carry_out(action)

    def play(self, move):
        match move:
            case "send", event:
                self.send(event)
            case "say", text, level_db, sound, voice:
                self.say(text, level_db=level_db, sound=sound, then=0.2, voice=voice)
            case ("call",):
                self.call("read it out", then=1)
            case "wait", seconds:
                self.wait(seconds)
            case "delay", lane, seconds:
                self.delays[lane] = seconds


@settings(max_examples=150)
@given(stories)
def test_nothing_cut_is_played_nothing_unplayed_is_stored_and_it_never_sticks(story):
    steps, kinds, model_judge = story
    world = Watched(kinds, model_judge)
    for move in steps:
        world.play(move)
    world.send(e.CardChanged(None))
    world.send(Preferences())
    for _ in range(2000):
        if world.state.phase == "idle" and not world.state.announcements:
            break
        world.wait(0.5)
    assert (world.state.phase, world.state.announcements, world.duck_db) == ("idle", (), None)
    assert not (world.state.voice.known or world.state.places.stack)
    typed = sum(move[0] == "send" and isinstance(move[1], e.Typed) for move in steps)
    assert sum(isinstance(action, a.Answer) for action in world.actions) == typed


@settings(max_examples=40)
@given(stories, events)
def test_a_step_leaves_the_old_state_alone_and_repeats_exactly(story, event):
    world = Watched(*story[1:])
    for move in story[0]:
        world.play(move)
    state = world.state
    before = copy.deepcopy(state, {id(state.policy): state.policy})
    for each in (event, e.Frame(world.t + 0.016, 1, 1, -20)):
        assert step(state, each) == step(state, each)
        assert state == before


@given(st.lists(st.floats(0.01, 1), max_size=12), st.floats(-1, 13), st.floats(-1, 13))
def test_the_three_parts_are_the_whole_reply_in_order(lengths, heard_until, played_until):
    ends = list(itertools.accumulate(lengths))
    words = tuple(
        Word(f"w{n}", end - length, end) for n, (end, length) in enumerate(zip(ends, lengths, strict=True))
    )
    turn = a.Cut(1, "take", words, ("Later.",), heard_until, False, True, True).turn(played_until)
    assert f"{turn.text} {turn.talked_over} {turn.unheard}".split() == [
        *(word.text for word in words),
        "Later.",
    ]
    assert len(turn.text.split()) == sum(end <= min(heard_until, played_until) for end in ends)
    assert len(f"{turn.text} {turn.talked_over}".split()) == sum(end <= played_until for end in ends)
