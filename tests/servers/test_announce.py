"""Announcements between speakers, through a real Mosquitto."""

from contextlib import ExitStack, closing

import pytest

from heedful.config.integrations import MqttSettings
from heedful.config.settings import Settings
from heedful.service.mqtt.attachment import attach_mqtt
from tests.fakes.handle import RecordingHandle
from tests.replies.talking import Talk
from tests.rig.waiting import wait_for

pytestmark = pytest.mark.long


def test_it_reaches_each_speaker_of_the_group_once(broker, tmp_path):
    groups = {"Bedroom": ("all", "upstairs"), "Lounge": ("all",)}
    handles = {name: RecordingHandle() for name in groups}
    with ExitStack() as stack:
        for name, handle in handles.items():
            settings = Settings(mqtt=MqttSettings(broker.url, name=name, groups=groups[name]))
            bridge = stack.enter_context(closing(attach_mqtt(handle, settings)))
            wait_for(lambda bridge=bridge: bridge.connection_state() == "connected")
        talk = Talk(tmp_path, Settings(mqtt=MqttSettings(broker.url, groups=("upstairs", "all"))))
        stack.callback(talk.responder.close)
        assert talk.say("announce to the upstairs speakers that it is bedtime") == "Announcing it."
        talk.say("Announce that dinner is ready")
        wait_for(lambda: handles["Lounge"].commands and len(handles["Bedroom"].commands) == 2)
    assert handles["Bedroom"].commands == [("say", "It is bedtime."), ("say", "Dinner is ready.")]
    assert handles["Lounge"].commands == [("say", "Dinner is ready.")]
