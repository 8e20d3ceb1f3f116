"""Values as they appear in a reply. The voice decides how they are pronounced."""

from collections.abc import Sequence
from datetime import date, datetime, time

from heedful.replies.matching.calendar_words import MONTHS, WEEKDAYS
from heedful.store.schedule import Appointment

_REPEATS = {tuple(range(7)): "every day", (0, 1, 2, 3, 4): "every weekday", (5, 6): "every weekend"}
_PLACES = {1: "first", 2: "second", 3: "third", 4: "fourth", -1: "last"}


def listing(items: Sequence[str], last: str = "and") -> str:
    return f"{', '.join(items[:-1])} {last} {items[-1]}" if len(items) > 1 else "".join(items)


def count(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:] + "." * (text[-1:] not in ".?!")


def joined(*texts: str) -> str:
    return " ".join(text for text in texts if text)


def length(seconds: float) -> str:
    left, parts = round(seconds), []
    for size, unit in ((86_400, "day"), (3600, "hour"), (60, "minute"), (1, "second")):
        amount, left = divmod(left, size)
        if amount:
            parts.append(count(amount, unit))
    return listing(parts) or "0 seconds"


def amount(value: float, digits: int = 10) -> str:
    """To so many significant digits, but never rounding a whole part."""
    size = abs(value)
    if size and not 1e-6 <= size < 1e15:
        mantissa, exponent = f"{size:.3e}".split("e")
        text = f"{amount(float(mantissa))} times 10 to the power of {amount(int(exponent))}"
    else:
        places = max(0, digits - 1 - int(f"{size:e}".split("e")[1]))
        text = f"{size:,.{places}f}"
        text = text.rstrip("0").rstrip(".") if places else text
    return f"minus {text}" if value < 0 else text


def clock_time(at: datetime | time) -> str:
    return f"{at.hour % 12 or 12}{f':{at.minute:02}' if at.minute else ''} {'AM' if at.hour < 12 else 'PM'}"


def weekday(day: date) -> str:
    return WEEKDAYS[day.weekday()].title()


def month_and_day(day: date) -> str:
    return f"{MONTHS[day.month - 1].title()} {day.day}"


def moment(at: datetime, now: datetime) -> str:
    ahead = (at.date() - now.date()).days
    day = {-1: "yesterday", 0: "today", 1: "tomorrow"}.get(ahead)
    if not day:
        day = f"on {weekday(at)}" if 0 < ahead < 7 else f"on {weekday(at)}, {month_and_day(at)}"
    return f"{clock_time(at)} {day}" + (f", {at.year}" if abs(ahead) > 300 else "")


def appointment(timing: Appointment, now: datetime) -> str:
    at = datetime.fromisoformat(timing.local)
    if not timing.repeats:
        return moment(at, now)
    if timing.step_minutes or timing.gap > 1 or timing.local == timing.first:
        return f"{moment(at, now)}, then {repeat(timing)}"  # the rule alone would not say when
    return f"{clock_time(at)} {repeat(timing)}"


def repeat(timing: Appointment) -> str:
    days = listing([WEEKDAYS[day].title() for day in timing.weekdays])
    if timing.step_minutes:
        on = _REPEATS.get(timing.weekdays, f"every {days}").replace("every", "each") if days else ""
        return joined("every", length(timing.step_minutes * 60).removeprefix("1 "), on)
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
