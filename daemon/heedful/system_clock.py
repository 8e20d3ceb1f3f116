"""The machine's own clock."""

import ctypes
import os
import time
from datetime import UTC, datetime, tzinfo
from pathlib import Path
from zoneinfo import ZoneInfo

_TIMESYNC_FLAG = Path("/run/systemd/timesync/synchronized")
_DEVICE_TREE = Path("/proc/device-tree/model")
_TIMEX_BYTES = 512  # more than `struct timex` needs anywhere; all zero, it only reads
_TIME_ERROR = 5


def local_zone() -> tzinfo:
    """The zone with its rules; `datetime.astimezone` would give only today's offset."""
    named = os.environ.get("TZ", "").removeprefix(":")
    try:
        if named and not named.startswith("/"):
            return ZoneInfo(named)
        with Path(named or "/etc/localtime").open("rb") as file:
            return ZoneInfo.from_file(file)
    except (OSError, ValueError, KeyError):
        return datetime.now().astimezone().tzinfo or UTC


class SystemClock:
    def __init__(self) -> None:
        self._zone = local_zone()
        self._boot_id = Path("/proc/sys/kernel/random/boot_id").read_text().strip()
        # A PC keeps time on a battery. Boards like the Pi, which have a device tree, do not.
        self._synchronised = not _DEVICE_TREE.exists()

    def now(self) -> datetime:
        return datetime.now(self._zone)

    def monotonic(self) -> float:
        return time.clock_gettime(time.CLOCK_BOOTTIME)

    def boot_id(self) -> str:
        return self._boot_id

    def synchronised(self) -> bool:
        self._synchronised = self._synchronised or _TIMESYNC_FLAG.exists() or _kernel_is_synchronised()
        return self._synchronised


def _kernel_is_synchronised() -> bool:
    """How chrony and ntpd tell."""
    return 0 <= int(ctypes.CDLL(None).adjtimex(ctypes.create_string_buffer(_TIMEX_BYTES))) < _TIME_ERROR
