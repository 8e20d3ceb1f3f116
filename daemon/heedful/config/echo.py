"""`[echo]`: how the speaker's own voice is removed."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class EchoSettings:
    canceller: Literal["auto", "kalman", "speex", "aec3"] = "auto"
