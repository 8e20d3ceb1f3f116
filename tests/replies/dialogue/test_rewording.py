"""Requests that lean on what was said before, or come among remarks."""

import pytest


@pytest.mark.parametrize(
    ("said", "expected"),
    [
        ("set a timer for ten minutes|pause it", "paused with 10 minutes"),
        ("set a timer for ten minutes|pause|resume", "Running again"),
        ("set a timer for ten minutes|call it bread|add a minute to it", "bread timer has 11 minutes"),
        ("set a timer for ten minutes|add a minute|cancel it", "cancelled your 10 minute timer"),
        ("set a timer for ten minutes|add a minute|cancel that", "is as it was"),
        ("timer for 5 minutes|timer for 8 minutes|cancel the timer|the longer one", "your 8 minute timer"),
        ("set an alarm for 7 am|only on weekdays|when is it", "7 AM every weekday"),
        ("add eggs to the packing list|add jam to it|what's on it", "eggs and jam"),
        ("add eggs to the packing list|delete it", "is as it was"),
        ("add eggs to the packing list|read it|delete it", "Delete the packing list?"),
        ("add eggs to the packing list|move eggs to the shopping list|read the shopping list", "eggs"),
        ("add eggs to the packing list|I'm done with the packing list, delete it|yes", "to the bin."),
        ("set alarms for 6 and 7 am|cancel them", "Cancel your 2 alarms?"),
        ("what time is it|and in tokyo|what about paris", "3 PM in Paris"),
        ("I can't hear you, turn it up|what's the volume", "80"),
    ],
)
def test_the_last_reply(talk, said, expected):
    *_, reply = map(talk.say, said.split("|"))
    assert expected in reply


@pytest.mark.parametrize(
    "text",
    [
        "if it rains, cancel the timer",
        "in ten minutes, cancel the timer",
        "she said, cancel the timer",
        "do I need to cancel the timer",
        "I was going to cancel the timer",
        "I do not need to cancel the timer",
        "don't touch the timer, leave it",
        "that film was long, mute",
        "forget it",
        "stop it",
        "I usually wake at six",
    ],
)
def test_a_condition_a_story_or_a_question_does_nothing(talk, text):
    talk.say("set a timer for ten minutes")
    talk.say(text)
    assert [action["action"] for action in talk.actions()] == ["timer.start"]
