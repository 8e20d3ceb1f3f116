import pytest

from heedful.config.integrations import HomeAssistantSettings
from heedful.replies.home_assistant.client import Entity, Reading
from heedful.replies.home_assistant.steps import steps_for
from heedful.replies.home_assistant.wording import bare, is_for_the_house, parts


def questions(intent, *entities, position=None, **settings):
    found = [Entity(name.split(":")[0], "It", "closed", name.partition(":")[2]) for name in entities]
    reading = Reading(True, intent, slots=(("position", str(position)),), template="party [time]")
    return [
        bool(step.question) for step in steps_for("Party.", reading, found, HomeAssistantSettings(**settings))
    ]


@pytest.mark.parametrize(
    ("intent", "entity", "by_default", "when_all_is_safe"),
    [
        ("HassTurnOff", "lock.a", True, True),
        ("HassTurnOn", "lock.a", False, False),
        ("HassToggle", "lock.a", True, True),
        ("HassTurnOn", "cover.a:garage", True, True),
        ("HassOpenCover", "cover.a:gate", True, True),
        ("HassTurnOn", "cover.a:door", True, True),
        ("HassSetPosition", "cover.a:gate", True, True),
        ("HassTurnOff", "cover.a:garage", False, False),
        ("HassStopMoving", "cover.a:garage", False, False),
        ("HassTurnOn", "cover.a", True, False),
        ("HassTurnOn", "cover.a:blind", False, False),
        ("HassTurnOff", "alarm_control_panel.a", True, True),
        ("NewIntent", "alarm_control_panel.a", True, True),
        ("NewIntent", "light.a", True, False),
        ("HassTurnOn", "valve.a", True, False),
        ("HassTurnOff", "valve.a", False, False),
        ("HassTurnOn", "scene.a", True, False),
        ("HassTurnOn", "script.a", True, False),
        ("HassTurnOn", "button.a", True, False),
        ("HassTurnOff", "group.a", True, False),
        ("HassTurnOff", "light.front_door_lock", False, False),
        ("HassLightSet", "light.a", False, False),
    ],
)
def test_consent_follows_from_intent_and_entity(intent, entity, by_default, when_all_is_safe):
    assert questions(intent, entity) == [by_default]
    assert questions(intent, entity, safe=("*",)) == [when_all_is_safe]


def test_a_position_is_asked_about_unless_it_closes():
    assert [questions("HassSetPosition", "cover.a:gate", position=p) for p in (0, 1)] == [[False], [True]]


def test_a_lock_among_lights_gets_its_own_question():
    assert questions("HassTurnOff", "light.a", "lock.b", "light.c") == [False, True]


@pytest.mark.parametrize(("safe", "asked"), [("scene.*", True), ("party [time]", False), ("PARTY", False)])
def test_a_sentence_trigger_is_safe_by_its_template_or_its_words(safe, asked):
    assert questions("", safe=(safe,)) == [asked]


def test_the_owner_can_guard_a_relay():
    assert questions("HassTurnOn", "switch.gate", confirm=("switch.gate",), safe=("*",)) == [True]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Wait, could you turn on the lamp, thanks.", "turn on the lamp"),
        ("no turn off the fan instead", "turn off the fan"),
        ("Stop. Close the blinds", "Close the blinds"),
        ("stop the vacuum", "stop the vacuum"),
        ("no lights on", "no lights on"),
        ("Please don't unlock the door", "Please don't unlock the door"),
        ("never unlock the door", "never unlock the door"),
    ],
)
def test_lead_ins_go_but_never_a_negation(text, expected):
    assert bare(text) == expected


def test_several_commands_are_told_apart():
    assert parts("turn off the lamp and the fan, then lock the door") == [
        "turn off the lamp",
        "turn off the fan",
        "lock the door",
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("okay, switch the kettle off", True),
        ("is the back door locked", True),
        ("how fast is light", False),
        ("is light a wave", False),
        ("turn this into a poem", False),
    ],
)
def test_which_words_a_model_could_only_pretend_to_answer(text, expected):
    assert is_for_the_house(text) is expected
