"""The bridge on a real Mosquitto, as a real Home Assistant sees it."""

import logging
import subprocess
from contextlib import closing, contextmanager

import pytest
from paho.mqtt.client import Client
from paho.mqtt.enums import CallbackAPIVersion

from heedful.config.integrations import MqttSettings
from heedful.config.settings import Settings
from heedful.service.connections import check_connections
from heedful.service.mqtt.attachment import attach_mqtt
from tests.fakes.handle import RecordingHandle
from tests.fakes.servers import self_signed
from tests.rig.waiting import wait_for
from tests.servers.processes import INSTALLED, Mosquitto

pytestmark = pytest.mark.long


def state(home, entity):
    return home.api(f"states/{entity}").get("state")


def shows(home, entity, value):
    wait_for(lambda: state(home, entity) == value)


@contextmanager
def speaker(home, name, **more):
    handle = RecordingHandle()
    with closing(
        attach_mqtt(handle, Settings(mqtt=MqttSettings(home.broker.url, name=name, **more)))
    ) as bridge:
        handle.bridge = bridge
        for entity, value in (
            ("sensor.{}_state", "idle"),
            ("switch.{}_mute", "off"),
            ("number.{}_volume", "70"),
        ):
            shows(home, entity.format(name.lower()), value)
        yield handle


@contextmanager
def eavesdropping(broker):
    messages = []
    client = Client(CallbackAPIVersion.VERSION2)
    client.on_message = lambda _, __, message: messages.append(message.payload.decode())
    client.connect("127.0.0.1", broker.port)
    client.subscribe("#")
    client.loop_start()
    wait_for(lambda: messages)
    yield messages
    client.disconnect()
    client.loop_stop()


def test_every_control_works_from_home_assistant(home):
    with speaker(home, "Den") as handle:
        handle.change(phase="speaking")
        shows(home, "sensor.den_state", "speaking")
        home.api("services/switch/toggle", {"entity_id": "switch.den_mute"})
        shows(home, "switch.den_mute", "on")
        home.api("services/number/set_value", {"entity_id": "number.den_volume", "value": 35})
        shows(home, "number.den_volume", "35")
        home.api("services/button/press", {"entity_id": "button.den_stop"})
        home.api("services/notify/send_message", {"entity_id": "notify.den_announce", "message": "Dîner!"})
        wait_for(lambda: handle.commands == [("stop",), ("say", "Dîner!")])
        assert (handle.status().muted, handle.status().volume) == (True, 35)
    shows(home, "sensor.den_state", "unavailable")


def test_a_ring_and_its_end_are_events(home):
    def last_event():
        attributes = home.api("states/event.study_timer").get("attributes", {})
        return attributes.get("event_type"), attributes.get("kind")

    with speaker(home, "Study") as handle:
        shows(home, "event.study_timer", "unknown")
        wait_for(lambda: handle.note("ring_started", id="alarm-3") or last_event() == ("alarm", "alarm"))
        handle.note("ring_ended", id="timer-4", why="dismissed")
        wait_for(lambda: last_event() == ("dismissed", "timer"))


def test_one_message_drives_a_group_of_speakers(home):
    with (
        speaker(home, "Attic", groups=("all", "upstairs")) as attic,
        speaker(home, "Larder") as larder,
    ):
        for group in ("upstairs", "all"):
            home.api("services/mqtt/publish", {"topic": f"heedful/{group}/say", "payload": group})
        wait_for(lambda: len(attic.commands) == 2 and larder.commands)
        assert larder.commands == [("say", "all")]


def test_transcripts_are_published_only_while_the_owner_wants_them(home, broker):
    with speaker(home, "Office", transcripts=True) as handle:
        wait_for(
            lambda: (
                handle.note("request", text="hello") or state(home, "sensor.office_last_request") == "hello"
            )
        )
    with speaker(home, "Office") as handle, eavesdropping(broker) as messages:
        shows(home, "sensor.office_last_request", None)
        handle.note("request", text="my diary")
        handle.note("reply_finished", words=[("diary", 0, 1)])
        handle.change(phase="waiting")
        wait_for(lambda: "waiting" in messages)
        assert not any("diary" in message or "hello" in message for message in messages)


def test_a_speaker_that_dies_shows_as_unavailable(home):
    with speaker(home, "Shed") as handle:
        handle.bridge._client.reconnect_delay_set(60, 60)
        handle.bridge._client.socket().shutdown(2)
        shows(home, "sensor.shed_state", "unavailable")


def test_it_comes_back_after_the_broker_or_home_assistant_restarts(home, broker):
    with speaker(home, "Hall") as handle:
        broker.stop(kill=True)  # and with it every retained message
        shows(home, "sensor.hall_state", "unavailable")
        handle.change(volume=20)
        broker.start()
        shows(home, "number.hall_volume", "20")
        home.stop()
        handle.change(volume=30)
        home.start()
        shows(home, "number.hall_volume", "30")
        home.api("services/button/press", {"entity_id": "button.hall_stop"})
        wait_for(lambda: handle.commands == [("stop",)])


def test_tls_and_a_password_are_both_checked(tmp_path, caplog):
    caplog.set_level(logging.DEBUG)
    certificate, key, _ = self_signed(tmp_path)
    users, password = tmp_path / "users", tmp_path / "password"
    subprocess.run(
        [INSTALLED / "mosquitto/bin/mosquitto_passwd", "-b", "-c", users, "me", "hunter2"], check=True
    )
    with Mosquitto(tmp_path, f"certfile {certificate}\nkeyfile {key}\npassword_file {users}") as broker:

        def attempt(secret, ca_file, logged):
            password.write_text(secret)
            settings = Settings(
                mqtt=MqttSettings(f"mqtts://127.0.0.1:{broker.port}", "me", password, ca_file)
            )
            with closing(attach_mqtt(RecordingHandle(), settings)):
                wait_for(lambda: logged in caplog.text)
            return next(check_connections(settings))

        assert "not trusted" in attempt("hunter2", None, "cannot connect").detail
        assert "mqtt.password_file" in attempt("hunter3", certificate, "Not authorized").detail
        assert attempt("hunter2", certificate, "connected to the MQTT broker").ok
    assert "hunter" not in caplog.text
