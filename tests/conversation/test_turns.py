"""Requests that go on after a pause, names that come last, late rulings and rings."""

import pytest

from heedful.conversation import events as e
from heedful.conversation.exchange import Announcement, Preferences, RingEnded
from tests.conversation.world import COUNTING, Said

SET = "Your alarm is set for seven tomorrow morning."


@pytest.mark.parametrize("pause_s", [1, 2, 3])
@pytest.mark.parametrize("more", ["thirty PM", "PM"])
@pytest.mark.parametrize("reply", [SET, "Set."])
def test_words_that_continue_a_request_amend_it(world, pause_s, more, reply):
    world.amended = lambda first, text: f"{first} {text}" if text == more else None
    world.answer = lambda prompt: Said(reply)
    world.call("set an alarm for seven", then=pause_s)
    world.say(more, then=10)
    last = world.requests[-1]
    assert (last.text, last.replaces_last, last.added) == (f"set an alarm for seven {more}", True, more)
    assert world.count("resumed") == 0


def test_digits_in_groups_add_up(world):
    world.amended = lambda first, text: f"{first} {text}"
    world.call("note 555", then=1.5)
    world.say("123", then=1.5)
    world.say("4567", then=1.5)
    assert world.requests[-1].text == "note 555 123 4567"


def test_words_long_after_a_request_amend_nothing(world):
    world.amended = lambda first, text: f"{first} {text}"
    world.call("set an alarm for seven", then=4.5)
    world.say("on Saturday", then=1)
    assert not world.requests[-1].replaces_last


@pytest.mark.parametrize("name", ["Jarvis.", "Jervis", "hey Jarvis"])
def test_the_name_may_come_last(world, name):
    world.hear_reply("Done.", until_s=1)
    world.say(f"set a timer for ten minutes, {name}", then=0.1)
    world.send(e.Woke())
    world.wait(2)
    assert [(request.text, request.addressed) for request in world.requests] == [
        ("set a timer for ten minutes", True)
    ]


def test_a_name_after_a_pause_does_not_cut_the_answer(world):
    world.hear_reply("Done.", until_s=1)
    world.answer = lambda prompt: Said(SET)
    world.say("set an alarm for seven", then=0.4)
    world.say("Jarvis", seconds=0.5, then=0.1)
    world.send(e.Woke())
    world.wait(5)
    assert (len(world.requests), world.turns[-1].text) == (1, SET)


def test_talk_before_the_name_is_not_part_of_a_request_after_it(world):
    world.hear_reply("Done.", until_s=1)
    world.fit = lambda text: "complete" if "time" in text else "none"
    world.say("I will just go and ask it")
    world.say("", seconds=0.9)
    world.send(e.Woke())
    world.wait(1)
    world.say("what time is it", then=1)
    assert [request.text for request in world.requests] == ["what time is it"]


@pytest.mark.parametrize("words", ["stop", "wait", "no"])
@pytest.mark.parametrize("stall_s", [2, 3])
def test_a_late_command_counts_while_the_reply_plays(world, words, stall_s):
    world.hear_reply(COUNTING * 4)
    world.delays["recogniser"] = stall_s
    world.say(words, seconds=0.5, then=1.7)
    assert (world.count("stopped"), world.duck_db) == (0, None)
    world.wait(2 * stall_s)
    assert world.count("stopped") == 1
    assert not world.turns[0].talked_over  # it was back at full volume
    world.wait(25)
    assert world.prompts == []


def test_a_late_command_does_nothing_once_the_reply_is_over(world):
    world.hear_reply(until_s=2.5)
    world.delays["recogniser"] = 3
    world.say("wait", then=4)
    assert (world.count("stopped"), world.state.window.kind) == (0, "follow_up")


@pytest.mark.parametrize(
    ("words", "ends"), [("Thanks", True), ("okay, I got it", True), ("I'm up", True), ("yeah", False)]
)
def test_an_acknowledgement_ends_a_ring(world, words, ends):
    world.send(Announcement("Pasta is done.", "timer-1", ring_s=40))
    world.wait(3)
    world.say(words, then=3)
    assert (RingEnded("timer-1", "dismissed") in world.reports, world.state.ring is None) == (ends, ends)
    assert world.prompts == []


@pytest.mark.parametrize(("before", "after"), [(5, 5), (15, 10), (40, 30)])
def test_quieter_is_never_louder(world, before, after):
    world.send(Preferences(volume=before))
    world.hear_reply()
    world.say("quieter", then=1)
    assert world.state.preferences.volume == after


def test_a_stop_command_drops_waiting_announcements_but_no_ring(world):
    for number in range(3):
        world.send(Announcement(f"Message {number}."))
    world.send(Announcement("Pasta is done.", "timer-1", ring_s=60))
    world.send(e.Silence())
    world.wait(5)
    assert [turn.text for turn in world.turns if turn.text] == ["Pasta is done."]


@pytest.mark.parametrize(("until_s", "notes"), [(0.5, 0), (6, 1)])
def test_a_stop_that_stopped_nothing_is_noted(world, until_s, notes):
    world.hear_reply(until_s=until_s)
    world.say("stop", then=2)
    assert world.count("nothing_to_stop") == notes


def test_words_invented_from_hiss_cut_no_announcement(world):
    world.send(Announcement(COUNTING))
    world.wait(1)
    world.say("What?", level_db=-65, then=1)
    assert world.count("stopped") == 0


def test_an_answer_that_a_misheard_closing_name_has_cut_goes_on_at_once(world):
    world.hear_reply("Done.", until_s=1)
    world.answer = lambda prompt: Said(SET)
    world.say("set an alarm for seven", then=0.5)
    world.fit = lambda text: "none"
    world.say("Java is a", seconds=0.6, then=0.25)
    assert world.count("stopped") == 1
    world.send(e.Woke())
    world.wait(0.5)
    assert (len(world.requests), world.count("resumed")) == (1, 1)


@pytest.mark.parametrize("pause_s", [1, 2, 3])
@pytest.mark.parametrize("reply", [SET, "Set."])
def test_a_stop_word_that_takes_the_request_back_reaches_the_responder(world, pause_s, reply):
    world.amended = lambda first, text: f"{first} {text}" if text == "never mind" else None
    world.answer = lambda prompt: Said(reply)
    world.call("set an alarm for seven", then=pause_s)
    world.say("never mind", then=10)
    last = world.requests[-1]
    assert (last.text, last.replaces_last) == ("set an alarm for seven never mind", True)
    assert world.count("resumed") == 0
