import argparse
import calendar

from heedful.cli.stored import read_store
from heedful.cli.terminal import add_json_option, show_listing
from heedful.replies import phrasing
from heedful.store.schedule import Appointment, Scheduled
from heedful.system_clock import SystemClock

add_arguments = add_json_option


def run(arguments: argparse.Namespace) -> int:
    clock, alarms, lines = SystemClock(), [], []
    with read_store() as store:
        for entry in store.schedule.all():
            if entry.kind != "timer":
                due, repeats = entry.due(clock), _repeats(entry)
                timing = entry.timing
                rule = phrasing.repeat(timing) if isinstance(timing, Appointment) and timing.repeats else ""
                alarms.append(
                    {
                        "id": entry.id,
                        "kind": entry.kind,
                        "label": entry.label,
                        "due": due.isoformat(),
                        "repeats": repeats,
                        "rule": rule,
                    }
                )
                every = f"({rule})" if rule else ""
                lines.append(
                    "  ".join(filter(None, (f"{due:%a %Y-%m-%d %H:%M}", entry.kind, entry.label, every)))
                )
    return show_listing(arguments, alarms, lines, "No alarms or reminders.")


def _repeats(entry: Scheduled) -> list[str]:
    if not isinstance(entry.timing, Appointment):
        return []
    return ["month"] if entry.timing.month_day else [calendar.day_name[day] for day in entry.timing.weekdays]
