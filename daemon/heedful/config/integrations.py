"""`[llm]`, `[home_assistant]`, `[mqtt]` and `[wyoming]`. Each is off until it has a `url`."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any, Literal

from heedful.config.tables import Between, Invalid
from heedful.network import Address

_RESERVED_OPTIONS = ("model", "messages", "stream", "tools", "n")


def _address(url: str, example: str, schemes: tuple[str, ...]) -> Address:
    try:
        return Address.parse(url, schemes)
    except ValueError as problem:
        raise Invalid("url", f'{problem}; write it like "{example}"') from None


@dataclass(frozen=True)
class LlmSettings:
    url: str = ""
    model: str = ""
    key_file: Path | None = None
    ca_file: Path | None = None
    instructions: str = ""
    tools: bool = True
    unaddressed: Literal["model", "always", "never"] = "model"
    prompt_chars: Annotated[int, Between(1500, 200_000)] = 6000
    memory_minutes: Annotated[float, Between(0.1, 44_640)] = 60.0
    max_tokens: Annotated[int, Between(16, 4096)] = 400
    timeout_s: Annotated[float, Between(0.1, 300)] = 20.0
    warm_up: bool = False
    judge: bool = False
    judge_timeout_s: Annotated[float, Between(0.05, 5)] = 0.6
    options: Mapping[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if self.url or self.model or self.judge:
            self.address()
        if len(self.instructions) > self.prompt_chars // 3:
            raise Invalid("instructions", "may fill at most a third of llm.prompt_chars; raise that")
        for name, value in self.options.items():
            if name in _RESERVED_OPTIONS:
                raise Invalid(f"options.{name}", "heedful sets this itself; remove it")
            try:
                json.dumps(value, allow_nan=False)
            except (TypeError, ValueError):
                raise Invalid(f"options.{name}", "cannot be sent as JSON; put it in quotes") from None

    def address(self) -> Address:
        address = _address(self.url, "http://localhost:8080/v1", ("http", "https"))
        return address.at((address.path.removesuffix("/chat/completions") or "/v1") + "/chat/completions")


@dataclass(frozen=True)
class HomeAssistantSettings:
    url: str = ""
    token_file: Path | None = None
    ca_file: Path | None = None
    device_id: str = ""
    safe: tuple[str, ...] = ()
    confirm: tuple[str, ...] = ()
    timeout_s: Annotated[float, Between(0.1, 120)] = 10.0
    lists: Mapping[str, str] = field(default_factory=dict, hash=False)  # to-do entities, by list name

    def __post_init__(self) -> None:
        if self.url or self.token_file or self.lists:
            self.address()
        for name, entity in self.lists.items():
            if not name.strip() or not re.fullmatch(r"todo\.[a-z0-9_]+", entity):
                raise Invalid(f"lists.{name}", 'needs the id of a to-do list, such as "todo.shopping_list"')
        lists = {name.strip().lower().removesuffix(" list"): entity for name, entity in self.lists.items()}
        if len(set(lists.values())) < len(self.lists):
            raise Invalid("lists", "names a list or a to-do list twice; pair each with one other")
        object.__setattr__(self, "lists", lists)

    def address(self) -> Address:
        address = _address(self.url, "http://homeassistant.local:8123", ("http", "https", "ws", "wss"))
        return address.at(re.sub("/api(/websocket)?$", "", address.path) + "/api/websocket")


@dataclass(frozen=True)
class MqttSettings:
    url: str = ""
    username: str = ""
    password_file: Path | None = None
    ca_file: Path | None = None
    name: str = ""
    id: str = ""
    groups: tuple[str, ...] = ("all",)
    transcripts: bool = False
    discovery_prefix: str = "homeassistant"

    def __post_init__(self) -> None:
        if self.url or self.username:
            self.address()
        if self.password_file and not self.username:
            raise Invalid("username", "missing; a password needs one")
        for key, names in (("id", [self.id] if self.id else []), ("groups", self.groups)):
            if not all(re.fullmatch(r"[A-Za-z0-9_-]{1,64}", name) for name in names):
                raise Invalid(key, "use 1 to 64 letters, digits, hyphens and underscores")
        if not re.fullmatch(r"[\w-]{1,64}(/[\w-]{1,64}){0,8}", self.discovery_prefix):
            raise Invalid("discovery_prefix", 'must be a topic with no wildcard, such as "homeassistant"')

    def address(self) -> Address:
        return _address(self.url, "mqtt://homeassistant.local:1883", ("mqtt", "mqtts"))


@dataclass(frozen=True)
class WyomingSettings:
    url: str = ""
    model: str = ""
    ca_file: Path | None = None
    timeout_s: Annotated[float, Between(0.05, 30)] = 1.5

    def __post_init__(self) -> None:
        if self.url or self.model:
            self.address()

    def address(self) -> Address:
        return _address(self.url, "tcp://server.local:10300", ("tcp", "tls"))
