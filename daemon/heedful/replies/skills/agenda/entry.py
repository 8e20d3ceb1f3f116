"""One thing in a day: an event, a reminder or an alarm."""

from datetime import datetime
from typing import NamedTuple

from heedful.replies.skills.stretches import Stretch


class Entry(NamedTuple):
    start: datetime  # in wall time, with no zone
    end: datetime
    title: str
    all_day: bool = False
    where: str = ""
    kind: str = "event"

    def falls_in(self, stretch: Stretch) -> bool:
        return self.start < stretch.end and (self.end > stretch.start or self.start >= stretch.start)
