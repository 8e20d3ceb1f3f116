"""When something that repeats is next due."""

from calendar import monthrange
from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from itertools import count, takewhile

from heedful.store.schedule import Appointment


def next_occurrence(appointment: Appointment, wall: datetime) -> datetime:
    """Whatever its end. A month too short for its day is passed over."""
    if appointment.first:
        wall = max(wall, datetime.fromisoformat(appointment.first) - timedelta(seconds=1))
    return next(
        moment
        for moment in _moments(appointment, wall)
        if moment > wall
        and moment.isoformat() != appointment.last
        and moment.date().isoformat() not in appointment.skipped
    )


def following(appointment: Appointment, wall: datetime) -> datetime | None:
    """None once it has come to its end."""
    moment = next_occurrence(appointment, wall)
    return None if appointment.until and moment.isoformat() > appointment.until else moment


def occurrences_on(appointment: Appointment, day: date) -> list[datetime]:
    """Those still to come."""
    due = datetime.fromisoformat(appointment.local)
    if not appointment.repeats:
        return [due] if due.date() == day else []
    start = max(due, datetime.combine(day, time())) - timedelta(seconds=1)
    that_day = takewhile(lambda moment: moment.date() <= day, _moments(appointment, start))
    return [
        moment
        for moment in that_day
        if moment > start
        and day.isoformat() not in appointment.skipped
        and moment.isoformat() <= (appointment.until or moment.isoformat())
    ]


def falls_on(appointment: Appointment, day: date) -> bool:
    """For one that repeats by the week or the month."""
    known = datetime.fromisoformat(appointment.local).date()
    if appointment.weekdays and day.weekday() not in appointment.weekdays:
        return False
    if not (appointment.month_day or appointment.nth):
        weeks = ((day - known).days - day.weekday() + known.weekday()) // 7
        return weeks % appointment.gap == 0
    months = 12 * (day.year - known.year) + day.month - known.month
    return months % appointment.gap == 0 and is_placed(day, appointment.month_day, appointment.nth)


def is_placed(day: date, month_day: int | None, nth: int | None) -> bool:
    """Whether it is that day of its month, or the `nth` of its weekday. For either, -1 is the last."""
    days_left = monthrange(day.year, day.month)[1] - day.day
    if nth:
        return days_left < 7 if nth < 0 else (day.day + 6) // 7 == nth
    return days_left == 0 if month_day == -1 else day.day == month_day


def _moments(appointment: Appointment, wall: datetime) -> Iterator[datetime]:
    """Endless, since `local` is one of them and the calendar comes round."""
    known, weekdays = datetime.fromisoformat(appointment.local), appointment.weekdays
    days = (wall.date() + timedelta(ahead) for ahead in count(-1))
    if appointment.step_minutes and appointment.window:
        first, last = appointment.window
        minutes = range(first, first + (last - first) % 1440 + 1, appointment.step_minutes)
        midnights = (
            datetime.combine(day, time()) for day in days if not weekdays or day.weekday() in weekdays
        )
        return (midnight + timedelta(minutes=minute) for midnight in midnights for minute in minutes)
    if appointment.step_minutes:
        step = timedelta(minutes=appointment.step_minutes)
        moments = (known + step * number for number in count((wall - known) // step))
        return (at for at in moments if not weekdays or at.weekday() in weekdays)
    return (datetime.combine(day, known.time()) for day in days if falls_on(appointment, day))
