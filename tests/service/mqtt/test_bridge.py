"""What the bridge makes of messages. tests/servers has it on a real broker."""

import json

import pytest
from paho.mqtt.client import MQTTMessage

from heedful.config.integrations import MqttSettings
from heedful.config.settings import Settings
from heedful.media.jukebox import Jukebox
from heedful.service.mqtt.attachment import attach_mqtt
from heedful.service.mqtt.discovery import identify
from tests.fakes.handle import RecordingHandle
from tests.fakes.servers import closed_port
from tests.media.deck import until


@pytest.fixture(scope="module")
def speaker():
    handle = RecordingHandle()
    with closed_port() as port:
        bridge = attach_mqtt(handle, Settings(mqtt=MqttSettings(f"mqtt://127.0.0.1:{port}", name="Den")))

        def deliver(topic, payload, retain=False):
            message = MQTTMessage(topic=topic.encode())
            message.payload, message.retain = payload, retain
            handle.change(volume=70, muted=True)
            handle.commands.clear()
            bridge._on_message(None, None, message)
            return handle.status().volume, handle.status().muted, handle.commands

        yield deliver
        bridge.close()


@pytest.mark.parametrize(
    ("topic", "payload", "expected"),
    [
        ("heedful/den/volume/set", b"40.0", (40, True, [])),
        ("heedful/all/mute/set", b" off\n", (70, False, [])),
        ("heedful/all/say", "Café time".encode(), (70, True, [("say", "Café time")])),
        ("heedful/den/stop", b"", (70, True, [("stop",)])),
    ],
)
def test_a_command_is_obeyed_unless_it_is_an_old_retained_one(speaker, topic, payload, expected):
    assert speaker(topic, payload) == expected
    assert speaker(topic, payload, retain=True) == (70, True, [])


@pytest.mark.parametrize(
    ("command", "payload"),
    [
        *(("volume/set", payload) for payload in (b"101", b"-1", b"nan", b"inf", b"loud", b"")),
        ("mute/set", b"maybe"),
        ("say", b"\xff\xfe"),
        pytest.param("say", b"a" * 20_000, id="long"),
    ],
)
def test_a_bad_payload_changes_nothing_and_is_logged(speaker, command, payload, caplog):
    assert speaker(f"heedful/den/{command}", payload) == (70, True, [])
    assert f"heedful/den/{command}" in caplog.text


def test_an_unreadable_password_leaves_the_speaker_running(tmp_path, caplog):
    with closed_port() as port:
        mqtt = MqttSettings(f"mqtt://127.0.0.1:{port}", "me", tmp_path / "absent")
        assert attach_mqtt(RecordingHandle(), Settings(mqtt=mqtt)) is None
    assert "mqtt.password_file" in caplog.text


def test_names_in_any_script_get_distinct_ids():
    ids = [identify(MqttSettings(name=name)).id for name in ("Living Room", "거실", "주방", "")]
    assert ids[0] == "living_room" and len(set(ids)) == 4


def test_the_player_obeys_its_topics_and_publishes_its_state(tmp_path):
    with closed_port() as port:
        settings = Settings(mqtt=MqttSettings(f"mqtt://127.0.0.1:{port}", name="Den"))
        jukebox = Jukebox(settings, tmp_path)
        bridge = attach_mqtt(RecordingHandle(), settings, jukebox)
        for leaf, payload in [("play", b"brown noise"), ("volume", b"30"), ("volume", b"loud")]:
            message = MQTTMessage(topic=f"heedful/den/media/{leaf}".encode())
            message.payload = payload
            bridge._on_message(None, None, message)
        until(lambda: json.loads(bridge._states["media"])["volume"] == 30)
        assert bridge._states["media/title"] == "brown noise"
        jukebox.close()
        bridge.close()
