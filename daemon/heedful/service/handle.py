"""The running speaker as its attachments (panel, systemd, MQTT, control socket) see it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from heedful.conversation.notes import Note, Phase


@dataclass(frozen=True)
class Status:
    phase: Phase
    volume: int
    muted: bool
    quiet: bool
    fault: str | None  # why it cannot hear, in words


class Handle(Protocol):
    """Every method is safe on any thread and returns at once."""

    def say(self, text: str) -> None:
        """Queue an announcement, or raise `HeedfulError` if it is too long or too many wait."""

    def stop(self) -> None: ...

    def press(self) -> None:
        """A short press of the button."""

    def set_muted(self, muted: bool) -> None: ...

    def set_volume(self, volume: int) -> None: ...

    def status(self) -> Status: ...

    def stalled_s(self) -> float:
        """Monotonic seconds since the capture loop or the core, whichever is longer, made progress."""

    def subscribe(self, listener: Callable[[Note], None]) -> None:
        """The listener runs on the core's thread, so it must only hand the note on."""


class Attachment(Protocol):
    def close(self) -> None: ...
