"""The small skills whose replies depend on chance, the clock or a dictionary."""

import re
from datetime import time

import pytest

from heedful.config.settings import Settings
from heedful.config.skills import AlarmSettings, QuietHours
from heedful.conversation.exchange import Preferences
from heedful.replies.skills import wordnet
from tests.replies.talking import Talk


def test_a_coin_and_dice_come_up_every_way_and_no_other(talk):
    assert {talk.type("flip a coin") for _ in range(40)} == {"Heads.", "Tails."}
    assert {talk.type("pick a number between 2 and 4") for _ in range(60)} == {"2.", "3.", "4."}
    first, second, total = map(int, re.findall(r"\d+", talk.type("roll a pair of four sided dice")))
    assert first + second == total and {first, second} <= {1, 2, 3, 4}
    assert talk.type("roll a million dice") == "I can roll up to 20 dice, of up to 1000 sides."


def test_no_joke_comes_twice_before_the_rest_have(talk):
    assert len({talk.type("tell me a joke") for _ in range(10)}) == 10


def test_a_stopwatch_leaves_out_its_pauses_and_outlasts_a_reboot(talk):
    talk.say("start the stopwatch")
    talk.wait(90)
    assert talk.say("stop the stopwatch") == "The stopwatch is stopped at 1 minute and 30 seconds."
    talk.wait(600)
    talk.say("resume the stopwatch")
    talk.clock.reboot(30)
    talk.restart()
    assert talk.say("how long has the stopwatch been running") == "The stopwatch has run for 2 minutes."


def test_time_added_to_a_timer_is_not_taken_off_its_run(talk):
    talk.say("pasta timer for ten minutes")
    talk.wait(120)
    talk.say("add five minutes")
    assert talk.say("how long has the timer been running") == "The pasta timer has run for 2 minutes."


@pytest.mark.skipif(not wordnet.is_installed(), reason="needs the package wordnet-base")
@pytest.mark.parametrize(
    ("said", "meaning"), [("what does geese mean", "birds"), ("define ice cream", "dessert")]
)
def test_a_definition(talk, said, meaning):
    assert meaning in talk.type(said)


def test_with_no_dictionary_it_says_what_to_install(talk, tmp_path, monkeypatch):
    monkeypatch.setenv("WNSEARCHDIR", str(tmp_path))
    assert "wordnet-base" in talk.type("define serendipity")


def test_quiet_hours_and_the_snooze_by_voice_stand_until_the_setting_is_edited(tmp_path):
    talk = Talk(tmp_path)
    talk.say("set quiet hours from 1 pm to 3 pm")
    assert Preferences(quiet=True) in talk.outputs
    talk.say("set the snooze to 3 minutes")
    talk.say("wake me in one minute")
    talk.dismiss(talk.wait(61)[0])
    assert talk.say("snooze") == "Snoozing for 3 minutes."
    talk.settings = Settings(
        quiet_hours=QuietHours(time(22), time(6)), alarms=AlarmSettings(snooze_minutes=5)
    )
    talk.restart()
    assert talk.say("when are quiet hours") == "Quiet hours are from 10 PM to 6 AM."
    assert talk.say("how long is a snooze") == "A snooze lasts 5 minutes."


@pytest.mark.parametrize("heard", ["And milk to my shopping list.", "at milk to my shopping list"])
def test_a_misheard_add_still_adds(talk, heard):
    assert talk.say(heard) == "I added milk to your shopping list."
