"""The speaker's topics, and the message that describes them to Home Assistant."""

import hashlib
import re
import socket
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, get_args

from heedful import __version__
from heedful.config.integrations import MqttSettings
from heedful.conversation.notes import Phase
from heedful.service.mqtt import music

EVENT_TYPES = ("timer", "alarm", "reminder", "dismissed", "gave_up")
COMMANDS = ("say", "stop", "mute/set", "volume/set")


@dataclass(frozen=True)
class Device:
    id: str
    name: str

    def topic(self, leaf: str) -> str:
        return f"heedful/{self.id}/{leaf}"


def identify(settings: MqttSettings) -> Device:
    name = settings.name.strip() or socket.gethostname()
    slug = re.sub(r"[^a-z0-9]+", "_", name.lower()).strip("_")[:40]
    if settings.name.strip() and name.isascii() and slug:
        return Device(settings.id or slug, name)
    # Every new Pi has the same host name.
    machine = b""
    with suppress(OSError):
        machine = Path("/etc/machine-id").read_bytes()
    tag = hashlib.sha256(b"heedful" + machine + name.encode()).hexdigest()[:6]
    return Device(settings.id or f"{slug or 'speaker'}_{tag}", name)


def discovery_message(device: Device, transcripts: bool, plays: bool = False) -> dict[str, Any]:
    def entity(
        platform: str, name: str, icon: str, state: str = "", command: str = "", **more: Any
    ) -> dict[str, Any]:
        topics = {"state_topic": state, "command_topic": command}
        return {
            "platform": platform,
            "unique_id": f"heedful_{device.id}_{state or command}",
            "name": name,
            "icon": f"mdi:{icon}",
            **{key: device.topic(leaf) for key, leaf in topics.items() if leaf},
            **more,
        }

    removed = {"platform": "sensor"}  # the platform alone deletes an entity that was announced before
    return {
        "device": {
            "identifiers": [f"heedful_{device.id}"],
            "name": device.name,
            "model": "heedful",
            "sw_version": __version__,
        },
        "origin": {"name": "heedful", "sw_version": __version__},
        "availability_topic": device.topic("availability"),
        "components": {
            "state": entity(
                "sensor", "State", "speaker", "state", device_class="enum", options=get_args(Phase)
            ),
            "mute": entity("switch", "Mute", "microphone-off", "mute", "mute/set"),
            "volume": entity(
                "number",
                "Volume",
                "volume-high",
                "volume",
                "volume/set",
                min=0,
                max=100,
                unit_of_measurement="%",
            ),
            "stop": entity("button", "Stop", "stop", command="stop"),
            "announce": entity("notify", "Announce", "bullhorn", command="say"),
            "timer": entity("event", "Timer", "timer-outline", "timer", event_types=EVENT_TYPES),
            "request": entity("sensor", "Last request", "account-voice", "request")
            if transcripts
            else removed,
            **(music.entities(entity, device.topic("media")) if plays else {}),
        },
    }
