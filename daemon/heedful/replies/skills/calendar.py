"""The time and the date."""

import zoneinfo
from collections.abc import Iterator
from dataclasses import replace
from datetime import date, datetime
from functools import cache

from heedful.replies import phrasing
from heedful.replies.matching.durations import DAY_S, Duration
from heedful.replies.matching.slots import SlotType
from heedful.replies.matching.tokens import words_of
from heedful.replies.matching.when import When
from heedful.replies.matching.words import Words
from heedful.replies.skill import Answer, Context, Skill
from heedful.replies.skills.schedule_words import clock_warning

_FURTHEST_S = 366 * DAY_S
_OTHER_PLACES = {
    "Asia/Kolkata": "india, delhi, new delhi, mumbai, bangalore, bengaluru, chennai, hyderabad",
    "Asia/Shanghai": "china, beijing",
    "Asia/Tokyo": "japan",
    "Asia/Seoul": "korea, south korea",
    "Europe/London": "england, uk, britain, scotland, wales, united kingdom",
    "Europe/Dublin": "ireland",
    "Europe/Paris": "france",
    "Europe/Berlin": "germany",
    "Europe/Madrid": "spain",
    "Europe/Rome": "italy",
    "America/Los_Angeles": "california, san francisco, seattle",
    "America/New_York": "boston, miami, new york city",
    "Pacific/Auckland": "new zealand",
    "Pacific/Honolulu": "hawaii",
    "UTC": "utc, gmt",
}


def _read_place(words: Words, at: int) -> Iterator[tuple[int, tuple[str, str], float]]:
    for end in range(at + 1, min(at + 3, len(words)) + 1):
        if zone := _zones().get(name := " ".join(words[at:end])):
            yield end, (name, zone), 0.0


skill = Skill(
    "calendar",
    "tell the time and date",
    slot_types={"place": SlotType(_read_place, "a city or a country")},
    rules={"ask": "(what|which|tell|give|say|know|have|got|check|need|want|remind me [of])"},
)


@skill.intent(
    "[<ask>|any idea] [what] [local|correct] time [of day] [is it|it is|do you make it]"
    " [(in|over in) {place}]",
    "what (hour is it|does the clock say)",
    "how late is it [in {place}]",
    "time check",
    manner="question",
    gists=["(what time (is it|it is)|(tell|give|know|what is) the time) [in {place}]"],
)
def time(context: Context, place: tuple[str, str] | None = None) -> Answer:
    if not place:
        return phrasing.joined(f"It's {phrasing.clock_time(context.now)}.", clock_warning(context))
    name, zone = place
    there = context.now.astimezone(zoneinfo.ZoneInfo(zone))
    day = "" if there.date() == context.now.date() else f" on {phrasing.weekday(there)}"
    return phrasing.joined(
        f"It's {phrasing.clock_time(there)}{day} in {name.upper() if len(name) < 4 else name.title()}.",
        clock_warning(context),
    )


@skill.intent(
    "<ask> [what] (date|day [of the (week|month)]) [is it|it is|are we [on]|was [it]|will [it] [be]|is|does]"
    " [{when}] [be|fall on|is|was]",
    "[today] date [today]",
    "(what|when) (is|was) {when}",
    "<ask> [is|was] {when} date",
    "<ask> (date|day) (does|is|will) {when} [fall|land|be] [on] this year",
    manner="question",
    gists=["(what|which|tell|give|know) (date|day (is it|it is)) [{when}]"],
)
def day(context: Context, when: When | None = None) -> Answer:
    today = context.now.date()
    if when and (when.hour is not None or not when.names_day):
        return None
    days = when.days(today) if when else [today]
    if not days:
        return "There's no such date."
    lead = {0: "It's", 1: "Tomorrow is", -1: "Yesterday was"}.get((days[0] - today).days, "That's")
    return phrasing.joined(f"{lead} {_in_full(days[0])}.", clock_warning(context))


@skill.intent("what time (will it be|is it [going to be]) in {duration} [time|from now]", manner="question")
def time_ahead(context: Context, duration: Duration) -> Answer:
    if duration.seconds > _FURTHEST_S:
        return None
    then = datetime.fromtimestamp(context.now.timestamp() + duration.seconds, context.now.tzinfo)
    return f"It will be {phrasing.moment(then, context.now)}."


@skill.intent("is (it|today) {when}", manner="question")
def is_it(context: Context, when: When) -> Answer:
    if when.hour is not None:
        return time(context)
    today = context.now.date()
    said = replace(when, days_ahead=None)  # "Wednesday today"
    return (
        f"{'Yes' if today in said.days(today) else 'No'}, it's {_in_full(today)}." if said.names_day else None
    )


@skill.intent("<ask> [what] (time and (date|day)|(date|day) and time)", manner="question")
def time_and_day(context: Context) -> Answer:
    return phrasing.joined(
        f"It's {phrasing.clock_time(context.now)} on {_in_full(context.now)}.", clock_warning(context)
    )


@skill.intent("<ask> [what] (year|month) [is it|it is|are we in]", manner="question")
def month(context: Context) -> Answer:
    name = phrasing.month_and_day(context.now).split()[0]
    return phrasing.joined(f"It's {name} {context.now.year}.", clock_warning(context))


@skill.intent(
    "how (long|many [more] (days|weeks|sleeps|hours|minutes)|much time) [is it|are there|left|to go]"
    " (until|to|before) {when}",
    manner="question",
)
def until(context: Context, when: When) -> Answer:
    if when.days_ahead == 0:
        when = when.with_usual_hour()  # "until tonight" is not 0 days
    if appointment := when.appointment(context.now, "soonest"):
        left_s = max(60, round(appointment.left_s(context.clock) / 60) * 60)
        return f"{phrasing.length(left_s)}, until {phrasing.appointment(appointment, context.now)}."
    days = when.days(context.now.date()) if when.names_day else []
    if not days or days[0] < context.now.date():
        return None
    left = (days[0] - context.now.date()).days
    weeks, rest = divmod(left, 7) if "weeks" in words_of(context.text) else (0, left)
    parts = [phrasing.count(size, unit) for size, unit in ((weeks, "week"), (rest, "day")) if size]
    return f"{phrasing.listing(parts) or '0 days'}, until {_in_full(days[0])}."


def _in_full(day: date) -> str:
    return f"{phrasing.weekday(day)}, {phrasing.month_and_day(day)}, {day.year}"


@cache
def _zones() -> dict[str, str]:
    known = sorted(zoneinfo.available_timezones())
    cities = {
        " ".join(words_of(zone.rpartition("/")[2])): zone
        for zone in known
        if "/" in zone and "Etc" not in zone
    }
    others = {
        place: zone for zone, places in _OTHER_PLACES.items() if zone in known for place in places.split(", ")
    }
    return {**cities, **others}
