from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Finding:
    """Unless it is "ok", the text ends with the fix."""

    verdict: Literal["ok", "warning", "fault"]
    topic: str
    text: str
    setting: str = ""  # a recommended line of TOML, with a dotted key
