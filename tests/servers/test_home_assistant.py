"""From the user's words to a real Home Assistant's service calls. The token is not an admin's."""

from dataclasses import replace

import pytest

from heedful.config.integrations import HomeAssistantSettings
from heedful.config.settings import Settings
from heedful.network import Link
from heedful.replies.home_assistant.client import Session
from heedful.service.connections import check_connections
from tests.fakes.servers import PATIENCE_S
from tests.replies.talking import Talk
from tests.rig.waiting import wait_for

pytestmark = pytest.mark.long


@pytest.fixture
def settings(home):
    home.take_calls()
    owner = {"safe": ("scene.bedtime", "start the party", "lock.*"), "confirm": ("switch.gate_relay",)}
    return Settings(
        home_assistant=HomeAssistantSettings(home.url, home.token_file, timeout_s=PATIENCE_S, **owner)
    )


@pytest.fixture
def talk(tmp_path, settings):
    talk = Talk(tmp_path, settings)
    yield talk
    talk.responder.close()


@pytest.mark.parametrize(
    ("text", "reply", "call"),
    [
        ("Turn off the kitchen light.", "Turned off the light.", ("light.turn_off", "light.kitchen")),
        ("wait, could you turn on the lamp, thanks", "Turned on the light.", ("light.turn_on", "light.lamp")),
        ("Turned the lamp of.", "Turned off the light.", ("light.turn_off", "light.lamp")),
        ("set the lamp to 40%", "Brightness set.", ("light.turn_on", "light.lamp")),
        ("lock the front door", "The front door is locked.", ("lock.lock", "lock.front_door")),
        ("close the garage door", "The garage door is closed.", ("cover.close_cover", "cover.garage_door")),
        ("open the blinds", "Opening.", ("cover.open_cover", "cover.blinds")),
        ("activate bedtime", "Activated.", ("scene.turn_on", "scene.bedtime")),
        ("start the party", "Enjoy the party.", ("light.turn_on", "light.lamp")),
    ],
)
def test_a_harmless_command_runs_once_with_no_question(talk, home, text, reply, call):
    assert talk.say(text) == reply
    assert wait_for(home.take_calls) == [call]


@pytest.mark.parametrize(
    ("text", "question", "call"),
    [
        ("unlock the front door", "Unlock the front door?", ("lock.unlock", "lock.front_door")),
        ("open the garage door", "Open the garage door?", ("cover.open_cover", "cover.garage_door")),
        ("set the garage door to 50%", "to 50 percent?", ("cover.set_cover_position", "cover.garage_door")),
        ("open the drive", "Open the drive?", ("cover.open_cover", "cover.drive")),
        ("open the hatch", "Open the hatch?", ("cover.open_cover", "cover.hatch")),
        (
            "disarm the alarm",
            "the alarm”?",
            ("alarm_control_panel.alarm_disarm", "alarm_control_panel.house"),
        ),
        ("let the guests in", "let the guests in”?", ("lock.unlock", "lock.front_door")),
        ("activate movie night", "movie night scene?", ("scene.turn_on", "scene.movie_night")),
        ("run leaving", "Run the leaving script?", ("script.turn_on", "script.leaving")),
        ("press the buzzer", "Press the buzzer?", ("button.press", "button.buzzer")),
        ("turn on the gate relay", "Turn on the gate relay?", ("switch.turn_on", "switch.gate_relay")),
    ],
)
def test_a_dangerous_command_runs_only_after_a_yes(talk, home, text, question, call):
    assert talk.say(text).endswith(question)
    talk.say("no")
    assert talk.say(text).endswith(question)
    assert home.take_calls() == []
    talk.say("yes")
    talk.say("yes")
    assert wait_for(home.take_calls) == [call]


@pytest.mark.parametrize(
    "text",
    [
        "don't unlock the front door",
        "never unlock the front door",
        "do not open the garage door",
        "wait, don't turn off the lamp and unlock the front door",
        "turn off the front door",
        "unlock the frnt door",
        "unlock it",
        "unlock the safe",  # not exposed
        "turn off the patio",  # both a light and a lock
    ],
)
def test_text_that_the_dry_run_does_not_pin_down_is_never_sent(talk, home, text):
    talk.say("is the front door locked")
    talk.say(text)
    assert talk.question is None
    assert home.take_calls() == []


def test_the_lights_are_those_of_the_speakers_room(tmp_path, settings, home):
    placed = replace(settings.home_assistant, device_id=(home.folder / "device").read_text())
    Talk(tmp_path, Settings(home_assistant=placed)).say("turn on the lights")
    assert wait_for(home.take_calls) == [("light.turn_on", "light.kitchen")]


def test_danger_is_judged_the_same_in_another_language(tmp_path, settings, home):
    talk = Talk(tmp_path, replace(settings, language="de"))
    talk.say("Schalte Lamp aus")
    assert talk.say("Öffne Garage Door") == "Open the garage door?"
    assert home.take_calls() == [("light.turn_off", "light.lamp")]


def test_the_fuzzy_matcher_that_we_guard_against_is_really_there(settings, home):
    with Link(PATIENCE_S) as link:
        Session(settings, link).process("don't unlock the front door")
    assert wait_for(home.take_calls) == [("lock.unlock", "lock.front_door")]


def test_of_two_commands_only_the_dangerous_one_waits(talk, home):
    talk.say("lock the front door")
    home.take_calls()
    assert (
        talk.say("turn off the lamp and unlock the front door")
        == "Turned off the light. Unlock the front door?"
    )
    assert talk.say("no").endswith("The front door is still locked.")
    assert talk.say("is the front door locked") == "Yes."
    assert home.take_calls() == [("light.turn_off", "light.lamp")]


def test_a_sentence_that_goes_on_after_a_pause_does_not_repeat_its_first_command(talk, home):
    talk.say("Turn off the lamp.")
    talk.say("Turn off the lamp. And the kitchen light, please.", replaces_last=True)
    assert home.take_calls() == [("light.turn_off", "light.kitchen"), ("light.turn_off", "light.lamp")]


@pytest.mark.parametrize(
    ("text", "reply"),
    [
        ("lock the shed", "Home Assistant couldn't lock the shed."),
        ("lock the cellar", "The cellar is jammed."),
        ("turn on the porch light", "The porch light is unavailable."),
    ],
)
def test_a_failure_is_reported_as_one(talk, text, reply):
    assert talk.say(text) == reply
    assert all(action["state"] == "failed" for action in talk.actions())


def test_a_cut_answer_is_taken_up_without_sending_the_command_again(talk, home):
    talk.say("turn off the kitchen light", cut_after="Turned")
    assert talk.say("go on") == "Turned off the light."
    assert home.take_calls() == [("light.turn_off", "light.kitchen")]


def test_it_is_explained_while_away_and_works_again_after_a_restart(talk, settings, home):
    home.stop(kill=True)
    home.token_file.write_text("any")
    assert talk.say("turn on the lamp") == "I can't reach Home Assistant right now."
    assert "10 minutes" in talk.say("set a timer for ten minutes")
    home.start()
    assert talk.say("turn on the lamp") == "Turned on the light."
    assert next(check_connections(settings)).detail.startswith("version 20")
