"""A clause goes to Home Assistant with the verb or the negation that rules it."""

import pytest

from heedful.config.settings import Settings
from tests.fakes.home_assistant import FlakyHome, matched
from tests.replies.talking import Talk


@pytest.fixture
def home(tmp_path):
    with FlakyHome(tmp_path) as home:
        # Like the real one, it takes a device's bare name as an order to turn it on.
        for name in ("the kitchen light", "kitchen light"):
            home.readings[name] = home.readings[f"and {name}"] = matched("HassTurnOn", "light.kitchen")
        home.readings["turn off the kitchen light"] = matched("HassTurnOff", "light.kitchen")
        home.readings["unlock the door"] = matched("HassTurnOff", "lock.front_door")
        home.states["light.kitchen"] = "on"
        yield home


@pytest.fixture
def talk(tmp_path, home):
    talk = Talk(tmp_path / "state", Settings(home_assistant=home.settings()))
    yield talk
    talk.responder.close()


def sent(home):
    return [command.get("text") or command["service"] for command in home.acts()]


@pytest.mark.parametrize(
    "text",
    [
        "Turn off the lamp. And the kitchen light",
        "turn off the lamp and the kitchen light",
        "Set a timer for ten minutes. Turn off the lamp. And the kitchen light, please.",
    ],
)
def test_a_second_device_shares_the_verb(talk, home, text):
    talk.say(text)
    assert sent(home) == ["turn off the lamp", "turn off the kitchen light"]


def test_it_shares_the_verb_after_a_pause_too(talk, home):
    talk.say("Turn off the lamp.")
    talk.say("Turn off the lamp. And the kitchen light, please.", replaces_last=True)
    assert sent(home) == ["turn off the lamp", "turn off the kitchen light"]


@pytest.mark.parametrize(
    "text",
    ["don't turn off the lamp and unlock the door", "please do not turn off the lamp and unlock the door"],
)
def test_a_negation_covers_what_follows(talk, home, text):
    talk.say(text)
    assert (talk.question, talk.responder.store.journal.questions(), sent(home)) == (None, [], [])


def test_without_the_negation_it_does_one_and_asks_about_the_other(talk, home):
    assert talk.say("turn off the lamp and unlock the door").endswith("Unlock the front door?")
    assert sent(home) == ["turn off the lamp"]
