"""The satellite against Home Assistant's own client library. tests/servers has the real Home Assistant."""

import asyncio
import base64
import socket
from contextlib import closing
from unittest import mock

import pytest
from aioesphomeapi import APIClient, InvalidEncryptionKeyAPIError, RequiresEncryptionAPIError
from aioesphomeapi import VoiceAssistantTimerEventType as Timer
from aioesphomeapi.core import MESSAGE_TYPE_TO_PROTO

from heedful.config.places import state_directory
from heedful.config.reach import SatelliteSettings
from heedful.config.settings import Settings
from heedful.replies.responder import open_responder
from heedful.service.live import Live
from heedful.service.satellite.attachment import attach_satellite
from heedful.service.satellite.identity import KEY_FILE, encryption_key
from heedful.service.satellite.interview import repeats
from heedful.service.satellite.messages import BY_ID
from heedful.service.satellite.taps import Taps
from heedful.system_clock import SystemClock
from tests.fakes.servers import free_port


class Device:
    def __init__(self, **more):
        self.port, self.changes = free_port(), []
        satellite = SatelliteSettings(f"127.0.0.1:{self.port}", "Küche", advertise=False, **more)
        self.settings = Settings(satellite=satellite)
        responder = open_responder(self.settings, state_directory(), SystemClock())
        self.live = Live(self.settings, mock.Mock(), mock.Mock(), responder)

    def attach(self):
        return attach_satellite(self.live, Taps(), self.settings, self.changes.append)

    def visit(self, errand, key=True):
        async def run():
            own = base64.b64encode(encryption_key(self.settings)).decode()
            client = APIClient("127.0.0.1", self.port, None, noise_psk=own if key is True else key)
            await client.connect(login=True)
            try:
                return await errand(client)
            finally:
                await client.disconnect()

        return asyncio.run(run())


@pytest.fixture
def device():
    device = Device()
    with closing(device.live), closing(device.attach()):
        yield device


def test_the_messages_have_the_ids_that_the_library_gives_them():
    assert {number: BY_ID[number].__name__ for number in MESSAGE_TYPE_TO_PROTO} == {
        number: kind.__name__ for number, kind in MESSAGE_TYPE_TO_PROTO.items()
    }


def test_only_the_right_key_gets_in(device):
    with pytest.raises(RequiresEncryptionAPIError):
        device.visit(APIClient.device_info, key=None)
    with pytest.raises(InvalidEncryptionKeyAPIError):
        device.visit(APIClient.device_info, key=base64.b64encode(bytes(32)).decode())
    assert device.visit(APIClient.device_info).friendly_name == "Küche"
    assert not (state_directory() / KEY_FILE).stat().st_mode & 0o007


@pytest.mark.parametrize("rubbish", [b"GET / HTTP/1.1\r\n\r\n", b"\1\0\0\1\0\0", b"\1\0\0\1\0\5\0abcd"])
def test_rubbish_is_hung_up_on(device, rubbish, caplog):
    with socket.create_connection(("127.0.0.1", device.port), 30) as client:
        client.sendall(rubbish)
        while client.recv(1000):
            pass
    assert device.visit(APIClient.device_info) and "task failed" not in caplog.text


def test_a_timer_that_was_cancelled_here_stays_cancelled(device):
    def send(kind, left_s):
        async def errand(client):
            client.send_voice_assistant_timer_event(kind, "t", "tea", 300, left_s, True)

        device.visit(errand)
        return [(timer.label, round(timer.timing.left_s(SystemClock()), -2)) for timer in schedule.all()]

    schedule = device.live.store.schedule
    assert send(Timer.VOICE_ASSISTANT_TIMER_STARTED, 300) == [("tea", 300)]
    assert send(Timer.VOICE_ASSISTANT_TIMER_UPDATED, 600) == [("tea", 600)]
    schedule.remove(schedule.all()[0].id)
    assert (
        send(Timer.VOICE_ASSISTANT_TIMER_UPDATED, 900) == send(Timer.VOICE_ASSISTANT_TIMER_FINISHED, 0) == []
    )


def test_only_a_new_wake_word_reloads_the_speaker(device):
    async def errand(client):
        for words in ([], ["hey jarvis"], ["alexa"]):
            await client.set_voice_assistant_configuration(words)

    device.visit(errand)
    assert [change.values for change in device.changes] == [{"wake.word": "alexa"}]


def test_a_weak_key_leaves_the_port_shut(tmp_path, caplog):
    (tmp_path / "key").write_bytes(base64.b64encode(bytes(32)))
    device = Device(key_file=tmp_path / "key")
    with closing(device.live):
        assert device.attach() is None
    assert "satellite.key_file" in caplog.text


def test_an_echo_of_the_question_is_told_from_an_answer():
    question = "Shall I close the garage door, or leave it open?"
    assert all(repeats(echo, question) for echo in ("close the garage", "Shall I close the carriage", "or"))
    assert not any(repeats(answer, question) for answer in ("Yes.", "no", "yes, close it please", "not now"))
