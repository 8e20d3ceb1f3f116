""" "Never mind" after a pause, when the request has been carried out already."""

import pytest

TIMER = "Set a timer for ten minutes."


def goes_on(talk, first, more):
    """As the core does: the reply, or None if the words only stop the first one."""
    whole = talk.responder.amended(first, more)
    return whole and talk.say(whole, replaces_last=True, added=more, question=None)


@pytest.mark.parametrize(
    "words",
    ["never mind", "Oh, never mind.", "forget it", "no wait, never mind, thanks", "I changed my mind"],
)
def test_it_undoes_the_request_and_says_so(talk, words):
    talk.say("set a timer for an hour")
    talk.say(TIMER, cut_after="Timer")
    assert "10 minute timer" in goes_on(talk, TIMER, words)
    assert [timer.timing.length_s for timer in talk.responder.store.schedule.all()] == [3600]


@pytest.mark.parametrize(
    "words",
    ["stop", "oh stop", "no, stop", "that's enough", "no", "cancel", "never mind that, what time is it",
     "what time is it, oh never mind"],
)  # fmt: skip
def test_words_about_the_reply_or_another_request_undo_nothing(talk, words):
    talk.say(TIMER)
    assert talk.responder.amended(TIMER, words) is None


def test_after_a_question_it_only_stops_the_answer(talk):
    talk.say(TIMER)
    talk.say("how long is left")
    assert goes_on(talk, "how long is left", "never mind") is None


def test_said_twice_it_undoes_one_request(talk):
    talk.say("add milk to the shopping list")
    talk.say(TIMER)
    whole = talk.responder.amended(TIMER, "never mind")
    goes_on(talk, TIMER, "never mind")
    assert goes_on(talk, whole, "never mind") is None
    assert "milk" in talk.say("what is on the shopping list")


def test_it_undoes_every_request_of_the_sentence_and_drops_its_question(talk):
    talk.say("add milk to the shopping list")
    first = "set a timer for ten minutes and set an alarm for seven and delete the shopping list"
    talk.say(first, cut_after="Timer")
    goes_on(talk, first, "never mind")
    store = talk.responder.store
    assert (store.schedule.all(), store.journal.questions(), store.lists.names()) == ([], [], ["shopping"])


def test_it_takes_back_a_yes(talk):
    talk.say("add milk to the shopping list")
    talk.say("delete the shopping list")
    talk.say("yes")
    assert talk.responder.store.lists.names() == []
    goes_on(talk, "yes", "never mind")
    assert "milk" in talk.say("what is on the shopping list")
