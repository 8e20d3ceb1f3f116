"""A program that turns iCalendar text into the events between two dates, with their repeats worked out.

It runs as a child, so that a calendar's size or a runaway rule cannot cost the daemon memory or sound.
For the sake of a quick start it imports nothing of heedful's. It reads and writes JSON.
"""

import json
import os
import re
import resource
import sys
from datetime import date, timedelta
from typing import Any

import icalendar
import recurring_ical_events

_MAX_BYTES = 1_000_000_000
_MAX_CPU_S = 30
_MAX_CHARS = 300
_EVENT = re.compile(r"^BEGIN:VEVENT$.*?^END:VEVENT$\n?", re.MULTILINE | re.DOTALL | re.IGNORECASE)


def _is_wanted(event: str, first: date) -> bool:
    """Most of an old calendar is long over, and to parse that would take most of the time."""
    if re.search(r"(?mi)^(RRULE|RDATE|RECURRENCE-ID|DURATION)", event):
        return True
    dates = re.findall(r"(?mi)^DT(?:START|END)[;:].*?(\d{8})(?:T\d+Z?)?$", event)
    return not dates or max(dates) >= f"{first - timedelta(2):%Y%m%d}"


def _between(text: str, first: date, last: date) -> list[list[str]]:
    events = []
    for calendar in icalendar.Calendar.from_ical(text, multiple=True):
        for event in recurring_ical_events.of(calendar).between(first, last):
            if str(event.get("STATUS", "")).upper() != "CANCELLED":
                words = (str(event.get(name, ""))[:_MAX_CHARS] for name in ("SUMMARY", "LOCATION"))
                events.append([event["DTSTART"].dt.isoformat(), event["DTEND"].dt.isoformat(), *words])
    return events


def expand(texts: list[str], first: date, last: date) -> dict[str, Any]:
    """`bad` counts the events that could not be read. They cost no other."""
    events, bad = [], 0
    for text in texts:
        series: dict[str, str] = {}
        for number, event in enumerate(_EVENT.findall(text)):
            if re.search(r"(?mi)^RRULE.*FREQ=(SECONDLY|MINUTELY)", event):
                bad += 1
            elif _is_wanted(event, first):
                uid = re.search(r"(?mi)^UID[;:].*", event)
                name = uid[0] if uid else str(number)
                series[name] = series.get(name, "") + event
        zones = re.findall(r"(?mis)^X-WR-TIMEZONE[^\n]*\n|^BEGIN:VTIMEZONE$.*?^END:VTIMEZONE\n", text)
        head = "BEGIN:VCALENDAR\n" + "".join(dict.fromkeys(zones))
        batches = [list(series.values())]
        while batches:  # halved until the bad one stands alone
            batch = batches.pop()
            try:
                events += _between(f"{head}{''.join(batch)}END:VCALENDAR\n", first, last)
            except Exception:  # the libraries raise many kinds
                bad += len(batch) == 1
                batches += [batch[: len(batch) // 2], batch[len(batch) // 2 :]] if len(batch) > 1 else []
    return {"events": sorted(events), "bad": bad}


if __name__ == "__main__":
    os.nice(10)
    resource.setrlimit(resource.RLIMIT_DATA, (_MAX_BYTES, _MAX_BYTES))
    resource.setrlimit(resource.RLIMIT_CPU, (_MAX_CPU_S, _MAX_CPU_S))
    job = json.load(sys.stdin)
    json.dump(
        expand(job["texts"], date.fromisoformat(job["first"]), date.fromisoformat(job["last"])), sys.stdout
    )
