"""What the control socket's commands do."""

import time
from collections.abc import Callable
from dataclasses import asdict
from typing import Any, TypeVar

from heedful import __version__
from heedful.conversation.exchange import Decision, Request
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
    ) -> None:
        self._servers = servers
        self._live = live
        self._diary = diary
        self._describe = describe
        self._started = time.monotonic()

    def answer(self, request: dict[str, Any]) -> Any:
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
                return {"reply": live.ask(Request(checked_text(_field(request, "text", str)), "text"))}
            case "decide":
                return {
                    "reply": live.ask(Decision(_field(request, "id", str), _field(request, "confirm", bool)))
                }
            case "media" if live.jukebox:
                if (action := _field(request, "action", str)) != "status":
                    live.jukebox.command(action, request.get("value"))
                return asdict(live.jukebox.status())
            case "notes":
                return self._diary.recent()
            case "levels":
                return live.speaker.levels()
            case "say":
                live.say(_field(request, "text", str))
            case "stop":
                live.stop()
            case "press":
                live.press()
            case "mute":
                live.set_muted(_field(request, "muted", bool))
            case "forget":
                self._diary.erase()
            case other:
                raise HeedfulError(f"there is no command {str(other)[:40]!r}")
        return asdict(live.status())


def _field(request: dict[str, Any], name: str, kind: type[T]) -> T:
    value = request.get(name)
    if not isinstance(value, kind):
        raise HeedfulError(f"the command needs {name!r}, a {kind.__name__}")
    return value
