"""`[audio]`: which sound card, and how."""

from dataclasses import dataclass
from typing import Annotated, Literal

from heedful.config.tables import Between


@dataclass(frozen=True)
class AudioSettings:
    input: str = ""
    output: str = ""
    buffer_ms: Annotated[int, Between(10, 2000)] = 30
    reference: Literal["auto", "loopback", "software", "none"] = "auto"
