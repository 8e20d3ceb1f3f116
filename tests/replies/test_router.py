"""How well wordings are understood, and how little else is."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from heedful.replies.matching.tokens import words_of
from heedful.replies.repertoire import appraisal
from heedful.replies.repertoire.router import Router
from heedful.replies.skills import BUILT_IN
from tests.replies.talking import Talk
from tests.replies.wording_trial import WORDINGS, Trial, read_wordings, triggering, unrelated_speech

ROUTER = Router(BUILT_IN)
VOCABULARY = sorted({word for wording in read_wordings("first.txt") for word in words_of(wording.text)})


@pytest.mark.parametrize("name", sorted(path.name for path in WORDINGS.iterdir()))
def test_wordings_get_the_right_action_and_values(name, tmp_path):
    trial, wordings = Trial(tmp_path), read_wordings(name)
    outcomes = {wording.text: trial.run(wording) for wording in wordings}
    wrong = {text: outcome.reply for text, outcome in outcomes.items() if not outcome.right}
    print(f"{name}: {len(outcomes) - len(wrong)} of {len(outcomes)} right")
    assert [text for text, outcome in outcomes.items() if outcome.wrongly_dangerous] == []
    assert len(wrong) <= 0.02 * len(wordings), wrong


def test_unrelated_speech_triggers_a_skill_at_most_once_in_a_hundred(corpus, tmp_path):
    texts = [row["text"] for row in unrelated_speech(corpus) if row["text"]]
    triggered = triggering(Talk(tmp_path), texts)
    print(f"{len(triggered)} of {len(texts)} triggered a skill")
    assert len(texts) > 100
    assert len(triggered) <= 0.01 * len(texts), triggered


@pytest.mark.parametrize(
    ("fit", "texts"),
    [
        (
            "complete",
            "What time is it?|set a timer for ten minutes|volume up|what is my alarm set for?"
            "|cancel the timer and read my notes|what day is it|what alarms do i have|mute",
        ),
        (
            "unfinished",
            "set a timer for|Set a timer for...|Set a timer.|set a timer for ten|add milk and|what is the"
            "|remind me to|what is five plus|wake me up at|remind me to call mum|remind me at five"
            "|cancel|read|what is twelve times|what is on my|how long is left on|how many",
        ),
        (
            "open",
            "note that the bins go out today|remind me at five to call mum|add milk|what time|what is twelve",
        ),
        ("none", "|she sells sea shells|turn on the kitchen light"),
    ],
)
def test_fit(fit, texts):
    assert [text for text in texts.split("|") if appraisal.fit(ROUTER, text) != fit] == []


def test_a_request_is_matched_once_for_its_fit_its_strain_and_its_reply(talk, monkeypatch):
    matched, matches = [], Router._matches
    monkeypatch.setattr(Router, "_matches", lambda *given: matched.append(1) or matches(*given))
    for use in (talk.responder.fit, talk.responder.strain, talk.say):
        use("Set a timer for ten minutes.")
    assert len(matched) == 1


@pytest.mark.parametrize(
    "phrase", ["two plus ", "what time is it and ", "milk, ", "a hundred and ", "no ", "monday at five "]
)
def test_the_work_on_a_long_repetition_is_bounded(talk, phrase, monkeypatch):
    tried, candidates = [], Router.candidates
    monkeypatch.setattr(Router, "candidates", lambda *given: tried.append(1) or candidates(*given))
    for repeats in (8, 20, 200):
        assert talk.say(f"what is {phrase * repeats}one")
    assert len(tried) < 300


def test_any_words_at_all_get_a_reply_and_no_skill_fails(tmp_path):
    talk = Talk(tmp_path)
    numbers = ["0", "99", "1e999", "31st", "25:61", "9" * 400, "½", "٣", "-", "^", ";;"]
    phrases = [wording.text for wording in read_wordings("first.txt")]
    muddle = st.lists(st.sampled_from(VOCABULARY + numbers), max_size=4).map(" ".join)

    @given(st.sampled_from(phrases), muddle, st.integers(0, 8), st.text(max_size=30))
    def check(phrase, extra, place, noise):
        words = phrase.split()
        for text in (" ".join([*words[:place], extra, *words[place + 1 :]]), f"no {extra}", noise):
            talk.responder.fit(text)
            reply = talk.say(text)
            assert "isn't working" not in reply
            assert "went wrong" not in reply

    check()
