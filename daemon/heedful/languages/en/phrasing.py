"""Values as they appear in a reply. The voice decides how they are pronounced."""

import re
from collections.abc import Sequence
from datetime import date, datetime, time

from heedful.languages.en.days import MONTHS, WEEKDAYS
from heedful.languages.figures import decimal, scientific
from heedful.store.schedule import Appointment

_REPEATS = {tuple(range(7)): "every day", (0, 1, 2, 3, 4): "every weekday", (5, 6): "every weekend"}
_PLACES = {1: "first", 2: "second", 3: "third", 4: "fourth", -1: "last"}


def listing(items: Sequence[str], last: str = "and") -> str:
    return f"{', '.join(items[:-1])} {last} {items[-1]}" if len(items) > 1 else "".join(items)


def choices(options: Sequence[str]) -> str:
    return listing(options, "or")


def steps(summaries: Sequence[str], last: str = "and") -> str:
    return listing(summaries, last)


def count(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:] + "." * (text[-1:] not in ".?!")


def length(seconds: float) -> str:
    left, parts = round(seconds), []
    for size, unit in ((86_400, "day"), (3600, "hour"), (60, "minute"), (1, "second")):
        amount, left = divmod(left, size)
        if amount:
            parts.append(count(amount, unit))
    return listing(parts) or "0 seconds"


def length_before_noun(seconds: float) -> str:
    """As in "a 90 second timer"."""
    whole = round(seconds)
    return re.sub(r"s\b|,| and", "", f"{whole} second" if whole < 120 and whole != 60 else length(whole))


def amount(value: float, digits: int = 10) -> str:
    """To so many significant digits, but never rounding a whole part."""
    if parts := scientific(abs(value)):
        text = f"{amount(parts[0])} times 10 to the power of {amount(parts[1])}"
    else:
        text = decimal(abs(value), digits)
    return f"minus {text}" if value < 0 else text


def clock_time(at: datetime | time) -> str:
    return f"{at.hour % 12 or 12}{f':{at.minute:02}' if at.minute else ''} {'AM' if at.hour < 12 else 'PM'}"


def weekday(day: date) -> str:
    return WEEKDAYS[day.weekday()].title()


def month(day: date) -> str:
    return MONTHS[day.month - 1].title()


def month_and_day(day: date) -> str:
    return f"{month(day)} {day.day}"


def relative_day(day: date, today: date) -> str:
    ahead = (day - today).days
    if near := {-1: "yesterday", 0: "today", 1: "tomorrow"}.get(ahead):
        return near
    if 0 < ahead < 7:
        return f"on {weekday(day)}"
    return f"on {weekday(day)}, {month_and_day(day)}" + (f", {day.year}" if abs(ahead) > 300 else "")


def moment(at: datetime, now: datetime) -> str:
    return f"{clock_time(at)} {relative_day(at.date(), now.date())}"


def appointment(timing: Appointment, now: datetime) -> str:
    at = datetime.fromisoformat(timing.local)
    if not timing.repeats:
        return moment(at, now)
    if timing.step_minutes or timing.gap > 1 or timing.local == timing.first:
        text = f"{moment(at, now)}, then {repeat(timing)}"  # the rule alone would not say when
    else:
        text = f"{clock_time(at)} {repeat(timing)}"
    skipped = [day for day in map(date.fromisoformat, timing.skipped) if day >= now.date()]
    return (
        f"{text}, except {listing([relative_day(day, now.date()) for day in skipped])}" if skipped else text
    )


def repeat(timing: Appointment) -> str:
    parts = [_rule(timing)]
    if timing.window:
        first, last = (clock_time(time(*divmod(minute, 60))) for minute in timing.window)
        parts.append(f"from {first} to {last}")
    if timing.until:
        end = datetime.fromisoformat(timing.until)
        hour = f"{clock_time(end)} on " if timing.step_minutes and end.time() < time(23, 59) else ""
        parts.append(f"until {hour}{weekday(end)}, {month_and_day(end)}")
    return " ".join(parts)


def _rule(timing: Appointment) -> str:
    days = listing([WEEKDAYS[day].title() for day in timing.weekdays])
    if timing.step_minutes:
        on = _REPEATS.get(timing.weekdays, f"every {days}").replace("every", "each") if days else ""
        return f"every {length(timing.step_minutes * 60).removeprefix('1 ')} {on}".rstrip()
    if not (timing.month_day or timing.nth):
        return (
            f"every {timing.gap} weeks on {days}"
            if timing.gap > 1
            else _REPEATS.get(timing.weekdays, f"every {days}")
        )
    if timing.gap % 12 == 0:
        return f"every {count(timing.gap // 12, 'year').removeprefix('1 ')}"
    day = "the last day" if timing.month_day == -1 else f"day {timing.month_day}"
    day = f"the {_PLACES[timing.nth]} {days}" if timing.nth else day
    return f"on {day} of every {count(timing.gap, 'month').removeprefix('1 ')}"
