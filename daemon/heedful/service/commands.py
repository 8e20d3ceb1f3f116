"""What the control socket's commands do."""

import time
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import Any, TypeVar

from heedful import __version__
from heedful.conversation.exchange import Channel, Decision, Request
from heedful.errors import HeedfulError
from heedful.service.client import checked_text
from heedful.service.diary import Diary
from heedful.service.live import Live

T = TypeVar("T")


class Commands:
    def __init__(
        self,
        live: Live,
        diary: Diary,
        describe: Callable[[], dict[str, object]],
        servers: Callable[[], dict[str, str]] = dict,
        config: Path | None = None,
    ) -> None:
        self.config = config
        self._servers = servers
        self._live = live
        self._diary = diary
        self._describe = describe
        self._started = time.monotonic()

    def answer(self, request: dict[str, Any], channel: Channel = "text") -> Any:
        live = self._live
        match request.get("command"):
            case "status":
                return {
                    **asdict(live.status()),
                    "version": __version__,
                    "uptime_s": round(time.monotonic() - self._started),
                    "announcements_waiting": len(live.speaker.state.announcements),
                    **self._describe(),
                    **({"servers": self._servers()} if request.get("servers") else {}),
                }
            case "ask":
                text, language = field_of(request, "text", str), field_of(request, "language", str, "")
                return {"reply": live.ask(Request(checked_text(text), channel, language=language))}
            case "decide":
                decision = Decision(field_of(request, "id", str), field_of(request, "confirm", bool), channel)
                return {"reply": live.ask(decision)}
            case "media" if live.jukebox:
                if (action := field_of(request, "action", str)) != "status":
                    live.jukebox.command(action, request.get("value"))
                return asdict(live.jukebox.status())
            case "notes":
                return self._diary.recent()
            case "levels":
                return live.speaker.levels()
            case "say":
                live.say(field_of(request, "text", str), field_of(request, "language", str, ""))
            case "stop":
                live.stop()
            case "press":
                live.press()
            case "mute":
                live.set_muted(field_of(request, "muted", bool))
            case "volume":
                if not 0 <= (volume := field_of(request, "volume", int)) <= 100:
                    raise HeedfulError("the volume is a whole number from 0 to 100")
                live.set_volume(volume)
            case "forget":
                self._diary.erase()
            case other:
                raise HeedfulError(f"there is no command {str(other)[:40]!r}")
        return asdict(live.status())


def field_of(request: dict[str, Any], name: str, kind: type[T], default: T | None = None) -> T:
    value = request.get(name, default)
    if not isinstance(value, kind) or isinstance(value, bool) != (kind is bool):
        raise HeedfulError(f"the command needs {name!r}, a {kind.__name__}")
    return value
