"""Answers Home Assistant's ESPHome client. Requests that are spoken to the speaker never pass this way."""

import asyncio
import logging
import socket
from collections.abc import Coroutine
from contextlib import closing, suppress
from typing import Any

from heedful import __version__
from heedful.config.settings import Settings
from heedful.conversation.announcing import MAX_WAITING
from heedful.conversation.notes import Note
from heedful.errors import HeedfulError
from heedful.service import everyday
from heedful.service.doorway import Doorway
from heedful.service.live import Live
from heedful.service.satellite.advert import advertise
from heedful.service.satellite.announcer import Announcer
from heedful.service.satellite.identity import encryption_key, identify
from heedful.service.satellite.interview import Interview
from heedful.service.satellite.messages import pb
from heedful.service.satellite.player import Player
from heedful.service.satellite.taps import Taps
from heedful.service.satellite.timers import follow_timer
from heedful.service.satellite.wire import Wire
from heedful.store.errors import StoreError
from heedful.system_clock import SystemClock

log = logging.getLogger(__name__)

MAX_CONNECTIONS = 16
MAX_CONNECTIONS_A_HOST = 4
SILENCE_S = 150.0  # Home Assistant pings every 20 s
_API_VERSION = (1, 10)  # later ones must answer more questions
_ESPHOME_VERSION = "2026.5.0"
_VOICE_ASSISTANT, _API_AUDIO, _TIMERS, _ANNOUNCE, _START_CONVERSATION = 1, 4, 8, 16, 32


class Satellite:
    def __init__(self, live: Live, taps: Taps, settings: Settings, reconfigure: everyday.Reconfigure) -> None:
        self._live = live
        self._settings = settings
        self._reconfigure = reconfigure
        self._identity, self._key = identify(settings), encryption_key(settings)
        self._player, self._announcer = Player(live), Announcer(live, taps, settings)
        self._interview = Interview(live, taps, self._announcer, settings)
        self._shown: dict[Wire, Any] = {}  # each subscriber, with the state that it last got
        self._wires: set[Wire] = set()
        self._announcing: set[asyncio.Task[Any]] = set()
        address = settings.satellite.address()
        self._doorway = doorway = Doorway("satellite", address, MAX_CONNECTIONS, MAX_CONNECTIONS_A_HOST)
        live.subscribe(self._on_note)
        if live.jukebox:
            live.jukebox.listeners.append(lambda: doorway.soon(self._show))
        doorway.open(self._serve)
        if settings.satellite.advertise:
            doorway.soon(lambda: doorway.spawn(advertise(self._identity, address)))
        log.info("the satellite listens at %s; `heedful pair --home-assistant` shows its key", address)

    def close(self) -> None:
        self._doorway.close(self._take_leave())

    async def _take_leave(self) -> None:
        """So that it is not taken for a failure."""
        for wire in self._wires:
            wire.send(pb.DisconnectRequest())

    def _on_note(self, note: Note) -> None:
        if note.type == "status" and self._shown:
            self._doorway.soon(self._show)

    def _show(self) -> None:
        state = self._player.state()
        for wire, shown in self._shown.items():
            if shown != state:
                self._shown[wire] = state
                wire.send(state)

    async def _serve(self, client: socket.socket) -> None:
        reader, writer = await asyncio.open_connection(sock=client)
        wire = Wire(reader, writer)
        with closing(writer), suppress(OSError, EOFError):
            try:
                await wire.greet(self._identity, self._key)
                while not isinstance(
                    message := await asyncio.wait_for(wire.receive(), SILENCE_S), pb.DisconnectRequest
                ):
                    # Not sooner: a handshake can be replayed by someone who has no key.
                    self._doorway.vouch_for(client.fileno())
                    self._wires.add(wire)
                    try:
                        await self._answer(message, wire)
                    except (HeedfulError, StoreError) as error:
                        log.warning("ignoring a command of Home Assistant's: %s", error)
                wire.send(pb.DisconnectResponse())
            finally:
                self._wires.discard(wire)
                self._shown.pop(wire, None)

    async def _answer(self, message: Any, wire: Wire) -> None:
        match message:
            case pb.HelloRequest():
                major, minor = _API_VERSION
                wire.send(
                    pb.HelloResponse(
                        api_version_major=major, api_version_minor=minor, name=self._identity.name
                    )
                )
            case pb.PingRequest():
                wire.send(pb.PingResponse())
            case pb.DeviceInfoRequest():
                wire.send(self._device())
            case pb.ListEntitiesRequest():
                wire.send(self._player.entity())
                wire.send(pb.ListEntitiesDoneResponse())
            case pb.SubscribeStatesRequest():
                self._shown[wire] = None
                self._show()
            case pb.VoiceAssistantConfigurationRequest():
                wire.send(self._wake_words())
            case pb.VoiceAssistantSetConfiguration():
                self._set_wake_word(list(message.active_wake_words))
            case pb.VoiceAssistantAnnounceRequest():
                asks = message.start_conversation
                if not self._start(self._interview.announce(message.text, message.media_id, asks, wire.send)):
                    wire.send(pb.VoiceAssistantAnnounceFinished(success=False))
            case pb.VoiceAssistantResponse() | pb.VoiceAssistantEventResponse():
                self._interview.on_run_message(message)
            case pb.VoiceAssistantTimerEventResponse():
                await asyncio.to_thread(follow_timer, self._live.store, SystemClock(), message)
            case pb.MediaPlayerCommandRequest(has_media_url=True, announcement=True):
                self._start(self._announcer.say("", message.media_url))
            case pb.MediaPlayerCommandRequest():
                self._player.obey(message)

    def _start(self, announcing: Coroutine[Any, Any, Any]) -> bool:
        if len(self._announcing) >= MAX_WAITING:
            announcing.close()
            log.warning("%d of Home Assistant's announcements are waiting already; dropping one", MAX_WAITING)
            return False
        self._announcing.add(task := self._doorway.spawn(announcing))
        task.add_done_callback(self._announcing.discard)
        return True

    def _device(self) -> Any:
        identity = self._identity
        return pb.DeviceInfoResponse(
            name=identity.name,
            friendly_name=identity.friendly_name,
            mac_address=bytes.fromhex(identity.mac).hex(":").upper(),
            esphome_version=_ESPHOME_VERSION,
            project_name="heedful.speaker",
            project_version=__version__,
            voice_assistant_feature_flags=_VOICE_ASSISTANT
            | _API_AUDIO
            | _TIMERS
            | _ANNOUNCE
            | _START_CONVERSATION,
        )

    def _wake_words(self) -> Any:
        offered = [
            pb.VoiceAssistantWakeWord(id=word, wake_word=word.title(), trained_languages=["en"])
            for word in everyday.wake_words(self._settings)
        ]
        return pb.VoiceAssistantConfigurationResponse(
            available_wake_words=offered,
            active_wake_words=[self._settings.wake.word],
            max_active_wake_words=1,
        )

    def _set_wake_word(self, words: list[str]) -> None:
        """With none chosen it keeps its own: muting is the way to have it not listen."""
        if words and self._settings.wake.word not in words:
            self._reconfigure(everyday.Change({"wake.word": words[0]}))
