"""Wall and monotonic time for everything outside the core, so that a replay can supply its own."""

from datetime import datetime
from typing import Protocol


class Clock(Protocol):
    def now(self) -> datetime:
        """Wall time in the owner's zone, with that zone's daylight-saving rules. It may jump."""

    def monotonic(self) -> float:
        """Seconds that never jump, comparable between processes with the same `boot_id`."""

    def boot_id(self) -> str: ...

    def synchronised(self) -> bool:
        """Whether wall time has been set from a trusted source since boot."""
