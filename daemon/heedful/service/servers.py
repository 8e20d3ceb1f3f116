"""Whether the configured servers can be reached just now, for `heedful status`."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Protocol, runtime_checkable

from heedful.config.integrations import HomeAssistantSettings, LlmSettings, WyomingSettings
from heedful.config.settings import Settings
from heedful.errors import ConfigError
from heedful.network import Link, describe
from heedful.service.handle import Attachment

_PATIENCE_S = 1.5


@runtime_checkable
class _Broker(Protocol):
    def connection_state(self) -> str: ...


def server_states(settings: Settings, attachments: Sequence[Attachment]) -> dict[str, str]:
    """Only the broker's connection is kept open. Each other server is connected to, and sent nothing."""
    names = [name for name in ("llm", "home_assistant", "wyoming") if getattr(settings, name).url]
    with ThreadPoolExecutor() as pool:
        states = dict(zip(names, pool.map(_knock, (getattr(settings, name) for name in names)), strict=True))
    if settings.mqtt.url:
        brokers = (each.connection_state() for each in attachments if isinstance(each, _Broker))
        states["mqtt"] = next(brokers, "off; `heedful connections` says why")
    return states


def _knock(server: LlmSettings | HomeAssistantSettings | WyomingSettings) -> str:
    try:
        with Link(_PATIENCE_S) as link:
            link.connect(server.address(), server.ca_file)
    except (OSError, ConfigError) as error:
        return f"cannot reach {server.address()}: {describe(error) if isinstance(error, OSError) else error}"
    return "reachable"
