import pytest

from heedful.config.integrations import MqttSettings
from heedful.config.settings import Settings
from tests.fakes.servers import closed_port
from tests.replies.talking import Talk


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("Announce that dinner is ready", "Dinner is ready."),
        ("broadcast we leave in five minutes", "We leave in five minutes."),
        ("tell everyone that the taxi is here", "The taxi is here."),
        ("let the whole house know I'm home", "I'm home."),
        ("announce lunch is on the table on all speakers", "Lunch is on the table."),
        ("announce that I set a timer and cancel the alarm", "I set a timer and cancel the alarm."),
        ("Announce, come down now, please", "Come down now, please."),
        ("announce to the whole house that we are late", "We are late."),
        ("tell the family that the bus is late", "The bus is late."),
        ("announce that dinner is ready and the timer is done", "Dinner is ready and the timer is done."),
        ("please announce that no one should use the oven", "No one should use the oven."),
    ],
)
def test_a_speaker_that_is_alone_says_the_message_itself(talk, words, message):
    assert talk.say(words) == f"I'm not linked to other speakers, so I'll say it here. {message}"


def test_it_asks_for_a_missing_message(talk):
    assert talk.say("make an announcement") == "What shall I announce?"
    assert talk.say("the film is starting").endswith("The film is starting.")


def test_it_owns_up_when_the_broker_is_away(tmp_path):
    with closed_port() as port:
        talk = Talk(tmp_path, Settings(mqtt=MqttSettings(f"mqtt://127.0.0.1:{port}")))
        assert "can't reach the other speakers" in talk.say("announce that dinner is ready")
        assert "group of speakers called attic" in talk.say("announce in the attic that dinner is ready")
        talk.responder.close()
