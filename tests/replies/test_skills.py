"""What the built-in skills answer, beyond the wordings that they take."""

import pytest


@pytest.mark.parametrize(
    ("said", "last_reply"),
    [
        ("what is 6 times 7|divided by 2", "That's 21."),
        ("what is 6 times 7|÷ 2|× 3|- 3|+ 1", "That's 61."),
        ("what is 0.1 plus 0.2 minus 0.3", "That's 0."),
        ("what is 1 trillion and 1 minus 1 trillion", "That's 1."),
        ("how long until tonight", "6 hours, until 8 PM today."),
        ("note that the key is lost|note that the key is lost", "You already have that note."),
        ("note that the key is lost|note that the key is lost|undo that", "Your notes are as they were."),
        ("timer for ten minutes|at seven|how long is left", "The 10 minute timer has 10 minutes left."),
    ],
)
def test_the_last_reply(talk, said, last_reply):
    *_, reply = map(talk.say, said.split("|"))
    assert reply == last_reply


def test_after_midnight_an_alarm_for_tomorrow_asks_for_its_time(talk):
    talk.wait(11 * 3600)
    assert talk.say("wake me up tomorrow") == "At what time?"
    assert talk.say("seven") == "Alarm set for 7 AM today."


def test_restoring_what_was_added_again_meanwhile_lists_it_once(talk):
    talk.say("add milk and eggs to the shopping list")
    talk.say("remove milk and eggs from the shopping list")
    talk.say("add milk to the shopping list")
    talk.say("restore eggs")
    assert talk.say("what's on the shopping list") == "Your shopping list has 2 items: eggs and milk."
    talk.say("undo that")
    talk.say("add eggs to the shopping list")
    assert talk.say("restore eggs") == "Your shopping list has that already."
    assert talk.say("what's in the bin") == "The bin is empty."
