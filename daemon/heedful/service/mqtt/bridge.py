"""Keeps the broker's picture of the speaker true, and obeys its commands."""

import json
import logging
import math
import threading
from typing import Any

from paho.mqtt.client import Client, MQTTMessage
from paho.mqtt.reasoncodes import ReasonCode

from heedful.broker import make_client
from heedful.config.integrations import MqttSettings
from heedful.conversation.exchange import MAX_TEXT_CHARS
from heedful.conversation.notes import Note
from heedful.errors import HeedfulError
from heedful.media.jukebox import Jukebox
from heedful.service.handle import Handle
from heedful.service.mqtt import music
from heedful.service.mqtt.discovery import COMMANDS, EVENT_TYPES, discovery_message, identify

log = logging.getLogger(__name__)

_KEEPALIVE_S = 30
_MAX_RETRY_S = 30
_CLOSE_S = 1.0
_MAX_STATE_CHARS = 255  # Home Assistant shows anything longer as unknown
_SWITCH = {"on": True, "true": True, "1": True, "off": False, "false": False, "0": False}


class Bridge:
    """The library's thread does all waiting. Nothing is queued while the broker is away."""

    def __init__(self, handle: Handle, settings: MqttSettings, jukebox: Jukebox | None = None) -> None:
        self._handle = handle
        self._jukebox = jukebox
        self._settings = settings
        self._device = identify(settings)
        self._birth_topic = f"{settings.discovery_prefix}/status"
        self._commands = {
            f"heedful/{owner}/{command}": command
            for owner in (self._device.id, *settings.groups)
            for command in (*COMMANDS, *music.COMMANDS)
        }
        self._lock = threading.RLock()  # two threads publish states, and the newest must go out last
        self._states: dict[str, str] = {}
        self._closed = False
        self._complaint = ""
        self._client = client = make_client(settings, f"heedful-{self._device.id}")
        client.will_set(self._device.topic("availability"), "offline", retain=True)
        client.reconnect_delay_set(1, _MAX_RETRY_S)
        client.on_connect = self._on_connect
        client.on_connect_fail = lambda *_: self._complain("cannot connect; `heedful connections` says why")
        client.on_disconnect = lambda *_: self._complain("the connection was lost")
        client.on_message = self._on_message
        client.suppress_exceptions = True  # else a fault in a callback would end the thread for good
        status = handle.status()
        self._show(status.phase, status.muted, status.volume)
        handle.subscribe(self._on_note)
        if jukebox:
            self._show_states(music.states(jukebox.status()))
            jukebox.listeners.append(lambda: self._show_states(music.states(jukebox.status())))
        address = settings.address()
        client.connect_async(address.host, address.port, _KEEPALIVE_S)
        client.loop_start()

    def close(self) -> None:
        with self._lock:
            self._publish("availability", "offline", retain=True)
            self._closed = True
        self._client.disconnect()
        # The library's thread may be deep in an attempt to connect, which nothing can hurry.
        stopping = threading.Thread(target=self._client.loop_stop, daemon=True)
        stopping.start()
        stopping.join(_CLOSE_S)

    def connection_state(self) -> str:
        if self._client.is_connected() and not self._complaint:
            return "connected"
        return f"{self._settings.address()}: {self._complaint or 'connecting'}"

    def _on_connect(
        self, client: Client, userdata: Any, flags: Any, reason: ReasonCode, properties: Any
    ) -> None:
        if self._closed:
            client.disconnect()
        elif reason.is_failure:
            self._complain(f"{reason}; check mqtt.username and mqtt.password_file")
        else:
            log.info("connected to the MQTT broker as %s", self._device.id)
            self._complaint = ""
            client.subscribe([(topic, 0) for topic in (self._birth_topic, *self._commands)])
            self._introduce()

    def _complain(self, complaint: str) -> None:
        if not self._complaint and not self._closed:
            log.warning("MQTT broker %s: %s; still trying", self._settings.address(), complaint)
        self._complaint = complaint

    def _introduce(self) -> None:
        topic = f"{self._settings.discovery_prefix}/device/heedful_{self._device.id}/config"
        message = discovery_message(self._device, self._settings.transcripts, self._jukebox is not None)
        self._client.publish(topic, json.dumps(message), retain=True)
        with self._lock:
            for leaf, value in self._states.items():
                self._publish(leaf, value, retain=True)
            self._publish("availability", "online", retain=True)

    def _publish(self, leaf: str, payload: str, retain: bool = False) -> None:
        if self._client.is_connected() and not self._closed:
            self._client.publish(self._device.topic(leaf), payload, retain=retain)

    def _show(self, phase: str, muted: bool, volume: int) -> None:
        self._show_states({"state": phase, "mute": "ON" if muted else "OFF", "volume": str(volume)})

    def _show_states(self, states: dict[str, str]) -> None:
        with self._lock:
            for leaf, value in states.items():
                if self._states.get(leaf) != value:
                    self._states[leaf] = value
                    self._publish(leaf, value, retain=True)

    def _on_note(self, note: Note) -> None:
        fields = note.fields
        if note.type == "status":
            self._show(fields["phase"], fields["muted"], fields["volume"])
        elif note.type == "request" and self._settings.transcripts and fields["text"]:
            self._publish("request", fields["text"][:_MAX_STATE_CHARS])
        elif note.type in ("ring_started", "ring_ended"):
            kind = str(fields["id"]).partition("-")[0]
            if (event := fields.get("why", kind)) in EVENT_TYPES:
                self._publish("timer", json.dumps({"event_type": event, "kind": kind, "id": fields["id"]}))

    def _on_message(self, client: Client, userdata: Any, message: MQTTMessage) -> None:
        # A retained command is an old one, which would unmute or announce again at every reconnection.
        if message.retain or self._closed:
            return
        if message.topic == self._birth_topic:
            if message.payload == b"online":
                self._introduce()
        elif command := self._commands.get(message.topic):
            try:
                self._obey(command, bytes(message.payload))
            except HeedfulError as error:
                log.warning("ignoring a message on %s: %s", message.topic, error)

    def _obey(self, command: str, payload: bytes) -> None:
        if len(payload) > 4 * MAX_TEXT_CHARS:
            raise HeedfulError(f"longer than the limit of {MAX_TEXT_CHARS:,} characters")
        try:
            text = payload.decode("utf-8-sig").strip()
        except UnicodeDecodeError:
            raise HeedfulError("not UTF-8 text") from None
        if command == "stop":
            self._handle.stop()
        elif command in music.COMMANDS and self._jukebox:
            self._jukebox.command(command.removeprefix("media/"), text)
        elif command == "say" and text:
            self._handle.say(text)
        elif command == "volume/set":
            self._handle.set_volume(_volume(text))
        elif command == "mute/set":
            if text.lower() not in _SWITCH:
                raise HeedfulError("send ON or OFF")
            self._handle.set_muted(_SWITCH[text.lower()])


def _volume(text: str) -> int:
    try:
        volume = float(text.removesuffix("%"))
    except ValueError:
        volume = math.nan
    if not 0 <= volume <= 100:
        raise HeedfulError("send a number from 0 to 100")
    return round(volume)
