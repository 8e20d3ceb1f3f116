"""Tries each configured server once, in the way that the daemon uses it, and changes nothing on it."""

import time
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from heedful.config.settings import Settings
from heedful.errors import HeedfulError
from heedful.extras import require_home_extra
from heedful.network import Link, describe

_TIMEOUT_S = 5.0


@dataclass(frozen=True)
class Connection:
    section: str
    address: str
    ok: bool
    detail: str


def check_connections(settings: Settings) -> Iterator[Connection]:
    checks: dict[str, Callable[[Settings], str]] = {
        "llm": _llm,
        "home_assistant": _home_assistant,
        "mqtt": _mqtt,
        "wyoming": _wyoming,
    }
    for section, check in checks.items():
        if getattr(settings, section).url:
            try:
                ok, detail = True, check(settings)
            except (HeedfulError, OSError) as error:
                ok, detail = False, describe(error) if isinstance(error, OSError) else str(error)
            printable = "".join(filter(str.isprintable, detail[:300]))
            yield Connection(section, str(getattr(settings, section).address()), ok, printable)


def _llm(settings: Settings) -> str:
    from heedful.replies.llm.client import ChatClient, ChatFailed

    began = time.monotonic()
    fields = {"messages": [{"role": "user", "content": "Hello"}], "max_tokens": 1}
    try:
        deque(ChatClient(settings.llm).stream(Link(settings.llm.timeout_s), fields), maxlen=0)
    except ChatFailed as failure:
        raise HeedfulError(str(failure)) from None
    return f"first token after {time.monotonic() - began:.1f} s"


def _home_assistant(settings: Settings) -> str:
    require_home_extra("websockets", "home_assistant")
    from heedful.replies.home_assistant.client import Session, Unavailable

    try:
        with Link(settings.home_assistant.timeout_s) as link:
            session = Session(settings, link)
            session.dry_run(["hello"])
            for entity in settings.home_assistant.lists.values():
                session.open_todo_items(entity)
    except Unavailable as error:
        raise HeedfulError(str(error)) from None
    if session.ignores_device:
        raise HeedfulError(
            f"version {session.version} takes no home_assistant.device_id, so commands must name their room; "
            "upgrade to 2026.3 or later, or remove that setting"
        )
    return f"version {session.version}"


def _mqtt(settings: Settings) -> str:
    require_home_extra("paho", "mqtt")
    from heedful.broker import make_client
    from heedful.service.mqtt.discovery import identify

    device, address = identify(settings.mqtt), settings.mqtt.address()
    with Link(_TIMEOUT_S) as link:  # its errors are clearer than the library's
        link.connect(address, settings.mqtt.ca_file)
    # Under the daemon's own name it would push the daemon off the broker.
    client = make_client(settings.mqtt, f"heedful-{device.id}-check")
    refusals: list[str] = []
    client.on_connect = lambda _, __, ___, reason, ____: refusals.append(str(reason) * reason.is_failure)
    client.connect(address.host, address.port)
    deadline = time.monotonic() + _TIMEOUT_S
    while not refusals and time.monotonic() < deadline and not client.loop(0.1):
        pass
    client.disconnect()
    if not refusals:
        raise HeedfulError("it does not answer as an MQTT broker; check mqtt.url")
    if refusals[0]:
        raise HeedfulError(f"{refusals[0]}; check mqtt.username and mqtt.password_file")
    return f"topics start with {device.topic('')}"


def _wyoming(settings: Settings) -> str:
    from heedful.hearing.remote import RemoteRecogniser, frame

    info = RemoteRecogniser(settings).exchange(frame("describe", {}), "info")
    try:
        models = [str(model["name"]) for program in info["asr"] for model in program["models"]]
    except (KeyError, TypeError):
        models = []
    if not models:
        raise HeedfulError("it offers no speech-to-text; check the port in wyoming.url")
    return f"offers {', '.join(models)}"
