"""`[skills]`, `[alarms]`, `[quiet_hours]`, `[history]` and `[[commands]]`."""

import os
import re
from dataclasses import dataclass
from datetime import time
from pathlib import Path
from typing import Annotated, Any, Literal

from heedful.config.tables import Between, Invalid, Verbatim

_SWITCH = {"yes": True, "true": True, "on": True, "no": False, "false": False, "off": False}


@dataclass(frozen=True)
class SkillSettings:
    folders: tuple[Path, ...] = ()
    confirm: tuple[str, ...] = ()  # patterns for "action" or "action:target"
    confirm_timeout_s: Annotated[float, Between(2, 120)] = 8.0
    timeout_s: Annotated[float, Between(0.1, 120)] = 5.0
    allow_power: bool = False
    measures: Literal["us", "imperial"] = "us"


@dataclass(frozen=True)
class AlarmSettings:
    minimum_volume: Annotated[int, Between(0, 100)] = 50
    ring_s: Annotated[float, Between(1, 3600)] = 300.0
    timer_ring_s: Annotated[float, Between(1, 3600)] = 60.0
    snooze_minutes: Annotated[int, Between(1, 120)] = 9
    trust_clock: bool = False


@dataclass(frozen=True)
class QuietHours:
    start: Any = None  # "22:00", or TOML's own 22:00:00
    end: Any = None

    def __post_init__(self) -> None:
        if self.start is not None or self.end is not None:
            start, end = _time_of_day("start", self.start), _time_of_day("end", self.end)
            if start == end and str(self.end).strip().startswith("24"):  # from 00:00 to 24:00
                end = time.max
            object.__setattr__(self, "start", start)
            object.__setattr__(self, "end", end)

    def hold_at(self, now: time) -> bool:
        if self.start is None:
            return False
        if self.start <= self.end:
            return bool(self.start <= now < self.end)
        return bool(now >= self.start or now < self.end)


def _time_of_day(key: str, value: Any) -> time:
    if isinstance(value, time):
        return value
    written = re.sub(r"^24(?=([:.]00){1,2}$)", "0", str(value).strip())
    if found := re.fullmatch(r"([01]?\d|2[0-3])[:.]([0-5]\d)(?:[:.]([0-5]\d))?", written):
        return time(int(found[1]), int(found[2]), int(found[3] or 0))
    raise Invalid(key, 'needs a 24-hour time in quotes, such as "22:00"')


@dataclass(frozen=True)
class HistorySettings:
    keep_days: Annotated[float, Between(0.001, 36500)] = 30.0


@dataclass(frozen=True)
class Command:
    sentences: tuple[str, ...]
    run: tuple[Verbatim, ...]
    name: str = ""
    reply: str = ""
    confirm: Any = False  # true, or the question to ask
    timeout_s: Annotated[float, Between(0.1, 120)] = 10.0
    folder: Path = Path()

    def __post_init__(self) -> None:
        if not self.sentences or not all(sentence.strip() for sentence in self.sentences):
            raise Invalid("sentences", "needs at least one sentence, and no empty one")
        if not self.run or not self.run[0] or "{" in self.run[0] or "\0" in "".join(self.run):
            raise Invalid("run", 'needs a fixed program and then its arguments, such as ["mpc", "play"]')
        if len(self.run) == 1 and self._is_a_command_line():
            raise Invalid("run", 'no shell reads this; write each argument apart, such as ["mpc", "play"]')
        if not isinstance(self.confirm, bool | str):
            raise Invalid("confirm", "must be true, false or a question in quotes")
        if isinstance(self.confirm, str):
            object.__setattr__(self, "confirm", _SWITCH.get(self.confirm.strip().lower(), self.confirm))

    def _is_a_command_line(self) -> bool:
        first, space, _ = self.run[0].partition(" ")
        if not space or os.access(self.program, os.F_OK):
            return False
        # "./say hello.sh" may be a file that a restore has yet to put there.
        return "/" not in first or first.startswith(("/", "~")) or os.access(self.folder / first, os.F_OK)

    @property
    def program(self) -> str:
        """A bare name is left for the search path. A relative path that is not in `folder` is left too."""
        written = os.path.expanduser(self.run[0])  # noqa: PTH111 (Path would drop a leading "./")
        beside = (self.folder / written).absolute()
        return str(beside) if "/" in written and os.access(beside, os.F_OK) else written
