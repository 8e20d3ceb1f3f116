"""Home Assistant's WebSocket API. Each errand has its own connection, so there is none to go stale."""

import json
import logging
import re
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from websockets.client import ClientProtocol
from websockets.exceptions import WebSocketException
from websockets.frames import Frame, Opcode
from websockets.protocol import State
from websockets.uri import parse_uri

from heedful.config.secrets import read_secret
from heedful.config.settings import Settings
from heedful.errors import ConfigError
from heedful.languages import say
from heedful.languages.speech import speech_facts
from heedful.network import Link, Untrusted, describe
from heedful.unicode import read_json

_CONNECT_S = 2.0
_MAX_MESSAGE_BYTES = 4_000_000
_BUILT_IN_AGENT = "conversation.home_assistant"
_DEVICE_ID_SINCE = (2026, 3)  # before, the dry run takes a device but `conversation/process` refuses it
# It gives an exception's text as its speech, even one from wording the answer after it has acted.
_CRASH = re.compile(r"^\w+Error\b|\{[%{]")
# The library's debug log shows every frame, the token's too. This logger is outside the logging tree.
_UNLOGGED = logging.Logger("unlogged", logging.CRITICAL)


class Unavailable(Exception):
    """The message is for the log."""

    def __init__(self, detail: str, spoken: str = "") -> None:
        super().__init__(detail)
        self.spoken = spoken or say("home.unreachable")


class Refused(Unavailable):
    """It answered a command with an error."""

    def __init__(self, code: object) -> None:
        super().__init__(f"it answered with the error {str(code)[:60]!r}", say("home.error"))


@dataclass(frozen=True)
class Entity:
    id: str
    name: str
    state: str
    device_class: str = ""

    @property
    def domain(self) -> str:
        return self.id.partition(".")[0]


@dataclass(frozen=True)
class Reading:
    """What a sentence would do. A sentence trigger has no intent."""

    matched: bool
    intent: str = ""
    targets: tuple[str, ...] = ()
    slots: tuple[tuple[str, str], ...] = ()
    template: str = ""
    built_in: bool = False


@dataclass(frozen=True)
class Response:
    speech: str
    error: str  # its code, if it is one
    failed: tuple[str, ...]  # the names of targets that failed while others worked


def dig(value: Any, *keys: str) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _table(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def parse_reading(result: Any) -> Reading:
    details = _table(dig(result, "details"))
    return Reading(
        dig(result, "match") is True,
        str(dig(result, "intent", "name") or ""),
        tuple(sorted(_table(dig(result, "targets")))),
        tuple(sorted((name, str(dig(slot, "value"))) for name, slot in details.items())),
        str(dig(result, "sentence_template") or ""),
        dig(result, "source") == "builtin",
    )


class Session:
    """Every method raises `Unavailable`, and sends its command at most once."""

    def __init__(self, settings: Settings, link: Link) -> None:
        self._settings = settings.home_assistant
        self._link = link
        self._context = {"language": speech_facts(settings.language).tag or settings.language}
        self._last_id = 0
        self._messages: deque[bytes] = deque()
        self._fragments = b""
        self.version = self._open()
        release = re.match(r"(\d{4})\.(\d\d?)", self.version)
        too_old = release is not None and (int(release[1]), int(release[2])) < _DEVICE_ID_SINCE
        # It is left out of the dry run as well, which must show what the real run would do.
        self.ignores_device = bool(self._settings.device_id) and too_old
        if self._settings.device_id and not too_old:
            self._context["device_id"] = self._settings.device_id

    def dry_run(self, sentences: Sequence[str]) -> list[Reading]:
        answer = self._command("conversation/agent/homeassistant/debug", sentences=sentences, **self._context)
        results = dig(answer, "results")
        if not isinstance(results, list) or len(results) != len(sentences):
            raise Refused("unreadable dry run")
        return [parse_reading(result) for result in results]

    def entities(self, ids: Sequence[str]) -> list[Entity]:
        """A subscription's first event has just these, where `get_states` would send the whole house."""
        if not ids:
            return []
        self._command("subscribe_entities", entity_ids=ids)
        states = dig(self._await("event"), "event", "a")
        return [
            Entity(
                entity,
                str(dig(states, entity, "a", "friendly_name") or entity.partition(".")[2].replace("_", " ")),
                str(dig(states, entity, "s") or "unavailable"),
                str(dig(states, entity, "a", "device_class") or ""),
            )
            for entity in ids
        ]

    def process(self, text: str) -> Response:
        """Only for text whose dry run matched: anything else meets a fuzzy matcher that ignores "don't"."""
        answer = self._command("conversation/process", text=text, agent_id=_BUILT_IN_AGENT, **self._context)
        response = dig(answer, "response")
        failed = dig(response, "data", "failed")
        is_error = dig(response, "response_type") not in ("action_done", "query_answer")
        speech = str(dig(response, "speech", "plain", "speech") or "").strip()
        if is_error and _CRASH.search(speech):
            raise Refused(speech.partition(":")[0])
        return Response(
            speech,
            str(dig(response, "data", "code") or "unknown") if is_error else "",
            tuple(str(dig(target, "name")) for target in failed) if isinstance(failed, list) else (),
        )

    def call_service(self, service: str, ids: Sequence[str], data: Mapping[str, Any]) -> None:
        """Unlike `process`, this waits for the device and reports its error."""
        domain, _, name = service.partition(".")
        self._command(
            "call_service", domain=domain, service=name, target={"entity_id": ids}, service_data=data
        )

    def open_todo_items(self, entity: str) -> dict[str, str]:
        """The texts of a to-do list's items that are not done, by their ids."""
        # One that is unavailable may seem empty, which would read as everything ticked off.
        if self.entities([entity])[0].state in ("unavailable", "unknown"):
            raise Unavailable(f"{entity} is missing or unavailable; check home_assistant.lists")
        items = dig(self._command("todo/item/list", entity_id=entity), "items")
        if not isinstance(items, list):
            raise Refused("unreadable to-do list")
        texts = {
            str(dig(item, "uid")): " ".join(str(dig(item, "summary") or "").split())
            for item in items
            if dig(item, "status") != "completed"
        }
        return {uid: text for uid, text in texts.items() if text}

    def todo_changes(self, entities: Sequence[str], for_s: float) -> Iterator[str]:
        """Each of these lists at once, and again whenever it changes. Ends by raising."""
        subscribed = {}
        for entity in entities:
            with suppress(Refused):  # the others need not wait for one that is missing
                self._command("todo/item/subscribe", entity_id=entity)
                subscribed[self._last_id] = entity
        if not subscribed:
            raise Refused("no such to-do list")
        yield from subscribed.values()
        self._link.allow(for_s)
        while True:
            if changed := subscribed.get(self._receive().get("id", 0)):
                yield changed

    def _open(self) -> str:
        address = self._settings.address()
        needs_token = say("home.needs_token")
        try:
            token = read_secret("home_assistant.token_file", self._settings.token_file)
        except ConfigError as error:
            raise Unavailable(str(error), needs_token) from None
        if not token:
            raise Unavailable("no token; set home_assistant.token_file", needs_token)
        try:
            self._link.connect(address, self._settings.ca_file, _CONNECT_S)
        except (Untrusted, ConfigError) as error:
            raise Unavailable(str(error), say("home.untrusted")) from None
        except OSError as error:
            raise Unavailable(describe(error)) from None
        uri = parse_uri(f"{'wss' if address.secure else 'ws'}://{address}{address.path}")
        self._protocol = ClientProtocol(uri, max_size=_MAX_MESSAGE_BYTES, logger=_UNLOGGED)
        self._protocol.send_request(self._protocol.connect())
        if self._receive().get("type") != "auth_required":
            raise Unavailable("it is not Home Assistant; check home_assistant.url")
        self._send({"type": "auth", "access_token": token})
        if (answer := self._receive()).get("type") != "auth_ok":
            raise Unavailable("it refused the token; check home_assistant.token_file", needs_token)
        return str(answer.get("ha_version"))

    def _command(self, kind: str, **fields: Any) -> Any:
        if kind in ("conversation/process", "call_service"):
            self._link.allow(self._settings.timeout_s)  # a slow start must not put the result in doubt
        self._last_id += 1
        self._send({"id": self._last_id, "type": kind, **fields})
        answer = self._await("result")
        if answer.get("success") is not True:
            raise Refused(dig(answer, "error", "code"))
        return answer.get("result")

    def _await(self, kind: str) -> dict[str, Any]:
        while True:
            message = self._receive()
            if message.get("id") == self._last_id and message.get("type") == kind:
                return message

    def _send(self, message: Mapping[str, Any]) -> None:
        try:
            self._protocol.send_text(json.dumps(message).encode())
            self._flush()
        except (OSError, WebSocketException) as error:
            raise Unavailable(describe(error)) from None

    def _flush(self) -> None:
        if data := b"".join(self._protocol.data_to_send()):
            self._link.send(data)

    def _receive(self) -> dict[str, Any]:
        try:
            while not self._messages:
                self._flush()
                self._read_frames()
            return _table(read_json(self._messages.popleft()))
        except TimeoutError:
            raise Unavailable("no answer in time", say("home.slow")) from None
        except (OSError, ValueError, RecursionError) as error:
            raise Unavailable(describe(error)) from None

    def _read_frames(self) -> None:
        if self._protocol.handshake_exc:
            raise ConnectionError("it has no WebSocket API there; check home_assistant.url")
        if self._protocol.state in (State.CLOSING, State.CLOSED) or not (data := self._link.receive()):
            raise ConnectionError("it hung up")
        self._protocol.receive_data(data)
        for event in self._protocol.events_received():
            if isinstance(event, Frame) and event.opcode in (Opcode.TEXT, Opcode.CONT):
                self._fragments += event.data
                if event.fin:
                    self._messages.append(self._fragments)
                    self._fragments = b""
