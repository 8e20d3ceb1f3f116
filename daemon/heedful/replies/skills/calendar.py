"""The time and the date."""

import zoneinfo
from dataclasses import replace
from datetime import date, datetime

from heedful.languages import current, say
from heedful.languages.values import DAY_S, Duration
from heedful.languages.when import When
from heedful.replies import phrasing
from heedful.replies.skill import Answer, Context, Skill
from heedful.replies.skills.schedule_words import clock_warning

_FURTHEST_S = 366 * DAY_S

skill = Skill.from_language("calendar")


@skill.intent(manner="question")
def time(context: Context, place: tuple[str, str] | None = None) -> Answer:
    if not place:
        return _warned(context, say("calendar.time", time=phrasing.clock_time(context.now)))
    name, zone = place
    there = context.now.astimezone(zoneinfo.ZoneInfo(zone))
    values = {"time": phrasing.clock_time(there), "weekday": phrasing.weekday(there), "place": name}
    if there.date() == context.now.date():
        return _warned(context, say("calendar.time_in", **values))
    return _warned(context, say("calendar.time_and_weekday_in", **values))


@skill.intent(manner="question")
def day(context: Context, when: When | None = None) -> Answer:
    today = context.now.date()
    if when and (when.hour is not None or not when.names_day):
        return None
    days = (replace(when, past=True) if context.says("past") else when).days(today) if when else [today]
    if not days:
        return say("schedule.no_such_date")
    key = {0: "today", 1: "tomorrow", -1: "yesterday"}.get((days[0] - today).days, "other_day")
    return _warned(context, say(f"calendar.{key}", date=_in_full(days[0])))


@skill.intent(manner="question")
def time_ahead(context: Context, duration: Duration) -> Answer:
    if duration.seconds > _FURTHEST_S:
        return None
    then = datetime.fromtimestamp(context.now.timestamp() + duration.seconds, context.now.tzinfo)
    return say("calendar.time_ahead", time=phrasing.moment(then, context.now))


@skill.intent(manner="question")
def is_it(context: Context, when: When) -> Answer:
    if when.hour is not None:
        return time(context)
    today = context.now.date()
    said = replace(when, days_ahead=None)  # "Wednesday today"
    if not said.names_day:
        return None
    if today in said.days(today):
        return say("calendar.yes", date=_in_full(today))
    return say("calendar.no", date=_in_full(today))


@skill.intent(manner="question")
def time_and_day(context: Context) -> Answer:
    return _warned(
        context,
        say("calendar.time_and_date", time=phrasing.clock_time(context.now), date=_in_full(context.now)),
    )


@skill.intent(manner="question")
def month(context: Context) -> Answer:
    return _warned(
        context, say("calendar.month", month=current().phrasing.month(context.now), year=context.now.year)
    )


@skill.intent(manner="question")
def until(context: Context, when: When | None = None) -> Answer:
    if when is None:
        return say("calendar.unknown_day")
    if when.days_ahead == 0:
        when = when.with_usual_hour()  # "until tonight" is not 0 days
    if appointment := when.appointment(context.now, "soonest"):
        left = phrasing.length(max(60, round(appointment.left_s(context.clock) / 60) * 60))
        return say("calendar.until", length=left, time=phrasing.appointment(appointment, context.now))
    days = when.days(context.now.date()) if when.names_day else []
    if not days or days[0] < context.now.date():
        return None
    count = (days[0] - context.now.date()).days
    weeks, rest = divmod(count, 7) if context.says("weeks") else (0, count)
    parts = [say("calendar.weeks", count=weeks)] if weeks else []
    parts += [say("calendar.days", count=rest)] if rest or not weeks else []
    return say("calendar.until", length=phrasing.listing(parts), time=_in_full(days[0]))


@skill.intent(manner="question")
def time_here(context: Context, when: When, place: tuple[str, str] | None = None) -> Answer:
    timing = when.appointment(context.now, "waking") if (when.zone or place) and not when.repeats else None
    if timing is None:
        return None
    moment = datetime.fromisoformat(timing.local).replace(tzinfo=context.now.tzinfo)
    if not place:
        return say("calendar.time_here", time=phrasing.clock_time(moment))
    there = phrasing.clock_time(moment.astimezone(zoneinfo.ZoneInfo(place[1])))
    return say("calendar.time_there", time=there, place=place[0])


def _in_full(day: date) -> str:
    return say("calendar.date", weekday=phrasing.weekday(day), day=phrasing.month_and_day(day), year=day.year)


def _warned(context: Context, text: str) -> str:
    return phrasing.joined(text, clock_warning(context))
