"""What the speaker makes of a voice while its echo's reference is in doubt."""

import pytest

from heedful.conversation.exchange import Question
from tests.conversation.world import WORD_S, Said

MENU = "Which shall I cancel, the pasta timer or the egg timer?"
HELP = "You can say things such as set a timer for five minutes and then I will do it for you at once."


def say_in_doubt(world, text):
    world.doubted = True
    world.say(text)
    world.doubted = False
    world.wait(1.5)


@pytest.mark.parametrize("after_s", [-0.9, -0.3, 0.1])
@pytest.mark.parametrize(
    ("question", "heard"),
    [
        (Question("q", answers=("egg",)), "the egg timer"),
        (Question("q"), "they exit him"),
        (Question("q", consent=True), "yes"),
    ],
)
def test_it_never_answers_a_question_and_the_user_still_can(world, question, heard, after_s):
    world.hear_reply(MENU, len(MENU.split()) * WORD_S + after_s, question)
    world._resumed = lambda prompt: Said("Which?", question)  # as the responder puts an open question again
    say_in_doubt(world, heard)
    world.wait(3)  # in which a question that was cut is asked again
    assert not world.requests
    world.say(heard, then=1.5)
    assert [(request.text, request.question) for request in world.requests] == [(heard, "q")]


def test_the_replys_words_are_no_request_though_they_come_too_late_for_an_echo(world):
    world.hear_reply(HELP, 4.5)
    say_in_doubt(world, "set a time for five minutes")
    assert not world.requests
    assert world.count("resumed") == 1


def test_other_words_are_a_request(world):
    world.hear_reply(HELP)
    say_in_doubt(world, "what time is it")
    assert [request.text for request in world.requests] == ["what time is it"]


@pytest.mark.parametrize(
    "misheard", ["stop", "wait", "louder", "wet a tiger or hive linnets or any bother thing"]
)
def test_a_sound_no_louder_than_the_echo_changes_nothing_however_it_is_heard(world, misheard):
    world.hear_reply(HELP, 0.6)
    volume, world.like_echo = world.state.preferences.volume, True
    world.say(misheard, then=1.0)
    assert (world.count("stopped"), world.requests, world.state.preferences.volume) == (0, [], volume)
    assert world.count("verdict") and world.state.utterance is None


def test_a_user_counts_once_the_ducked_echo_falls_below_them(world):
    world.hear_reply(HELP, 0.6)
    world.like_echo = True
    world.say("stop", seconds=0.15)
    world.like_echo = False
    world.say("stop", seconds=0.2, then=0.5)
    assert world.count("stopped") == 1


def test_stop_still_stops(world):
    world.hear_reply()
    say_in_doubt(world, "stop")
    assert (world.count("stopped"), world.count("resumed")) == (1, 0)
