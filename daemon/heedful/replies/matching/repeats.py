"""When something that repeats is next due."""

from calendar import monthrange
from collections.abc import Iterator
from datetime import date, datetime, timedelta
from itertools import count

from heedful.store.schedule import Appointment


def next_occurrence(appointment: Appointment, wall: datetime) -> datetime:
    """A month too short for its day is passed over."""
    if appointment.first:
        wall = max(wall, datetime.fromisoformat(appointment.first) - timedelta(seconds=1))
    return next(
        moment
        for moment in _moments(appointment, wall)
        if moment > wall and moment.isoformat() != appointment.last
    )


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
    known = datetime.fromisoformat(appointment.local)
    if appointment.step_minutes:
        step = timedelta(minutes=appointment.step_minutes)
        moments = (known + step * number for number in count((wall - known) // step))
        return (at for at in moments if not appointment.weekdays or at.weekday() in appointment.weekdays)
    days = (wall.date() + timedelta(ahead) for ahead in count())
    return (datetime.combine(day, known.time()) for day in days if falls_on(appointment, day))
