"""A house with two languages: which one each piece of work is done in."""

from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from heedful.config.hearing import WakeSettings
from heedful.config.settings import Settings
from heedful.config.word_lists import load_lexicon
from heedful.conversation import actions as a
from heedful.conversation import events as e
from heedful.conversation.exchange import Announcement, Preferences, Question, Request, Resume, RingEnded
from tests.conversation.test_properties import Watched, moves
from tests.conversation.world import COUNTING, POLICY, Said, World

HOUSE = Settings(wake=WakeSettings(languages={"computer": "ko"}))
WORDS = {"en": "hey jarvis", "ko": "computer"}
POLICIES = {
    code: replace(POLICY, lexicon=load_lexicon(HOUSE.in_language(code)), language=code, wake_words=(word,))
    for code, word in WORDS.items()
}
KOREAN = "하나 둘 셋 넷 다섯 여섯 일곱 여덟 아홉 열. 열하나 열둘 열셋 열넷 열다섯 열여섯."
RING = Announcement("타이머가 끝났어요.", "timer-1", 60, language="ko")
CONSENT = Question("1.1", consent=True)


class Bilingual:
    calls_in = "en"

    def speak_both(self):
        self.state = replace(self.state, policy=POLICIES["en"], policies=POLICIES)
        return self

    def send(self, event):
        called = isinstance(event, e.Woke) and not event.word
        super().send(replace(event, word=WORDS[self.calls_in]) if called else event)

    def written(self):
        return [(action.language, action.source) for action in self.actions if isinstance(action, a.Write)]

    def languages(self):
        work = a.Recognise | a.Write | a.Prepare | a.Synthesise
        return {action.language for action in self.actions if isinstance(action, work)}


class House(Bilingual, World):
    pass


@pytest.fixture
def house():
    return House().speak_both()


def test_a_conversation_stays_in_the_language_of_its_wake_word(house):
    house.calls_in = "ko"
    house.hear_reply(KOREAN)
    house.say("네네", then=1)
    assert house.count("stopped") == 0
    house.say("잠깐만요", then=1.5)
    assert house.count("stopped") == 1
    house.say("계속해", then=7)
    house.say("지금 몇 시야", then=8)
    assert [request.text for request in house.requests] == ["계속해", "지금 몇 시야"]
    assert house.languages() == {"ko"}


@pytest.mark.parametrize("language", ["", "en", "ko"])
def test_typed_words_are_in_the_main_language_unless_they_name_another(house, language):
    house.calls_in = "ko"
    house.hear_reply(KOREAN)
    house.send(e.Typed(1, Request("hello", "text", language=language)))
    assert house.written()[-1][0] == (language or "en")


def test_the_button_opens_the_main_language(house):
    house.calls_in = "ko"
    house.call("지금 몇 시야", then=2)
    house.actions.clear()
    house.send(e.Pressed())
    house.say("what time is it", then=2)
    assert (house.languages(), house.requests[-1].text) == ({"en"}, "what time is it")


def test_the_other_wake_word_switches_and_an_aside_returns_to_the_first(house):
    house.hear_reply()
    house.calls_in, house.answer = "ko", lambda prompt: Said("세 시예요.", bearing="aside")
    house.call("지금 몇 시야", then=4)
    (asked_in, request), (resumed_in, resume) = house.written()[-2:]
    assert (asked_in, request.text, request.replaces_last) == ("ko", "지금 몇 시야", False)
    assert (resumed_in, resume.bookmark.text) == ("en", COUNTING)
    assert resume.lead_in in POLICY.lexicon.phrasebook.lead_ins
    assert [action.language for action in house.actions if isinstance(action, a.Cut)] == ["en"]


def test_one_language_does_not_steer_a_reply_in_the_other(house):
    house.hear_reply()
    house.calls_in = "ko"
    house.call("계속해", then=1)
    assert (house.written()[-1][0], house.requests[-1].steers) == ("ko", None)


def test_a_question_is_not_answered_from_the_other_language_but_asked_again_in_its_own(house):
    house.hear_reply("Delete the list?", until_s=1.5, question=CONSENT)
    assert house.state.phase == "waiting"
    house.calls_in = "ko"
    house.call("네", then=8)
    assert (house.requests[0].text, house.requests[0].question) == ("네", None)
    assert house.written()[-1] == ("en", Resume())


def test_a_ring_is_said_and_dismissed_in_its_language_and_the_reply_goes_on_in_its_own(house):
    house.hear_reply(f"{COUNTING} {COUNTING} {COUNTING}")
    house.send(RING)
    house.wait(23)
    assert house.written()[-2:] == [("ko", RING.text)] * 2
    house.say("그만", then=2)
    assert RingEnded("timer-1", "dismissed") in house.reports
    language, resume = house.written()[-1]
    assert (language, resume.bookmark.text[:7]) == ("en", "one two")


def test_a_question_that_a_ring_broke_into_returns_in_its_own_language(house):
    house.hear_reply("Delete the list?", until_s=1.5, question=CONSENT)
    house.send(RING)
    house.wait(2)
    house.say("그만", then=2)
    assert house.written()[-1] == ("en", Resume())


def test_either_wake_word_ends_a_ring(house):
    house.send(RING)
    house.wait(2)
    house.call("stop", then=8)
    assert (house.state.phase, house.count("ring_ended"), house.count("ring_started")) == ("idle", 1, 1)


class Checked(Bilingual, Watched):
    """Remembers the language in which each reply, utterance and question first appeared."""

    def __init__(self, kinds):
        self.first_in = {}
        super().__init__(kinds, model_judge=False)

    def _next_answer(self, prompt):
        said = super()._next_answer(prompt)
        question = said.question and replace(said.question, id=self.state.policy.language)
        return replace(said, question=question)

    def _carry_out(self, action):
        if isinstance(action, a.Write | a.Synthesise | a.Cut | a.Recognise):
            owner = action.utterance if isinstance(action, a.Recognise) else action.reply
            assert self.first_in.setdefault(owner, action.language) == action.language
        if isinstance(action, a.Write):
            source = action.source
            if isinstance(source, Request):
                assert source.question in (None, action.language)
            resume = source.steers if isinstance(source, Request) else source
            if isinstance(resume, Resume) and resume.bookmark:
                assert self.first_in[resume.bookmark.id] == action.language
        super()._carry_out(action)


switches = st.sampled_from(
    [
        ("call in", "ko"),
        ("call in", "en"),
        ("send", replace(RING, ring_s=4)),
        ("send", Announcement("밥 먹자.", language="ko", question=Question("ko"))),
        ("say", "그만", -26, None, None),
        ("say", "계속해", -26, None, None),
    ]
)


@settings(max_examples=40)
@given(
    st.lists(moves | switches, min_size=4, max_size=20),
    st.lists(st.sampled_from(["long", "short", "ask", "menu", "decline", "aside"]), min_size=3, max_size=8),
)
def test_nothing_changes_its_language_midway_and_it_never_sticks(steps, kinds):
    house = Checked(kinds).speak_both()
    for move in steps:
        if move[0] == "call in":
            house.calls_in, move = move[1], ("call",)
        house.play(move)
    house.send(e.CardChanged(None))
    house.send(Preferences())
    for _ in range(2000):
        if house.state.phase == "idle" and not house.state.announcements:
            break
        house.wait(0.5)
    assert (house.state.phase, house.state.announcements) == ("idle", ())
