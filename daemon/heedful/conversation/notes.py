"""The core's account of what happened: the lines of `events.jsonl`."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

Phase = Literal["idle", "listening", "thinking", "speaking", "waiting", "ringing", "muted", "fault"]


@dataclass(frozen=True)
class Note:
    """Anything that the user said, or that was said to them, is under the key `text` or `words`.

    A note of type `status` follows every change of phase, volume, mute, quiet hours or fault.
    """

    t: float
    type: str
    fields: Mapping[str, Any] = field(default_factory=dict)

    def as_json(self) -> dict[str, Any]:
        return {"t": round(self.t, 3), "type": self.type, **self.fields}
