"""Values as they appear in a reply, worded by a pack's `phrasing.toml`. The larger unit always comes first,
and whatever qualifies a time stands before it."""

import tomllib
from collections.abc import Sequence
from datetime import date, datetime, time, timedelta
from pathlib import Path

from heedful.languages.catalogue import Agreement, fill
from heedful.languages.figures import decimal, scientific
from heedful.store.schedule import Appointment

_UNITS = {"days": 86_400, "hours": 3600, "minutes": 60, "seconds": 1}
_DAY_SETS = {tuple(range(7)): "daily", (0, 1, 2, 3, 4): "weekdays", (5, 6): "weekends"}
_CLOSERS = "\"'”’」』)）"


class TablePhrasing:
    def __init__(self, path: Path, agree: Agreement = str.__add__) -> None:
        self._words = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        self._agree = agree

    def listing(self, items: Sequence[str], last: str = "and") -> str:
        return self._row("things", last if len(items) == 2 else f"{last}_of_many", items)

    def choices(self, options: Sequence[str]) -> str:
        return self._row("choices", "or", options)

    def steps(self, summaries: Sequence[str], last: str = "and") -> str:
        return self._row("steps", last, summaries)

    def sentence(self, text: str) -> str:
        marks: dict[str, str] = self._words["sentence"]
        if text.endswith((".", "?", "!")) and not text.endswith(".."):
            return text[:-1] + marks[text[-1]]
        ended = not text or text.rstrip(_CLOSERS).endswith(tuple(".?!…。？！"))
        return text if ended else text + marks["."]

    def length(self, seconds: float) -> str:
        left, parts = round(seconds), []
        for unit, size in _UNITS.items():
            count, left = divmod(left, size)
            if count:
                key = "minutes_before_seconds" if unit == "minutes" and left else unit
                parts.append(self._say("length", key, count=count))
        return self._together(*parts) or self._say("length", "seconds", count=0)

    def length_before_noun(self, seconds: float) -> str:
        whole = round(seconds)
        return (
            self._say("length", "seconds", count=whole) if whole < 120 and whole != 60 else self.length(whole)
        )

    def amount(self, value: float, digits: int = 10) -> str:
        if parts := scientific(abs(value)):
            text = self._say(
                "amount", "power", mantissa=self.amount(parts[0]), exponent=self.amount(parts[1])
            )
        else:
            text = decimal(abs(value), digits).replace(",", self._words["amount"]["thousands"])
        return self._say("amount", "negative", amount=text) if value < 0 else text

    def clock_time(self, at: datetime | time) -> str:
        clock = self._words["clock"]
        period = [name for start, name in clock["periods"] if start <= at.hour][-1]
        hour = at.hour - 12 * (at.hour > 12)
        template = clock["minutes"].get(str(at.minute), clock["minutes"]["other"])
        return fill(template, {"period": period, "hour": hour, "minute": at.minute, "mm": f"{at.minute:02}"})

    def weekday(self, day: date) -> str:
        return self._say("days", "weekday", name=self._day_name(day.weekday()))

    def month(self, day: date) -> str:
        return self._say("days", "month", month=day.month)

    def month_and_day(self, day: date) -> str:
        return self._say("days", "date", month=day.month, day=day.day)

    def relative_day(self, day: date, today: date) -> str:
        ahead = (day - today).days
        if near := self._words["days"]["near"].get(str(ahead)):
            return str(near)
        if 0 < ahead < 7:
            this_week = day - timedelta(day.weekday()) <= today
            return self._say(
                "days", "this_week" if this_week else "next_week", name=self._day_name(day.weekday())
            )
        year = self._say("days", "year", year=day.year) if abs(ahead) > 300 else ""
        return self._together(year, self.month_and_day(day), self.weekday(day))

    def moment(self, at: datetime, now: datetime) -> str:
        return self._together(self.relative_day(at.date(), now.date()), self.clock_time(at))

    def appointment(self, timing: Appointment, now: datetime) -> str:
        at, today = datetime.fromisoformat(timing.local), now.date()
        if not timing.repeats:
            return self.moment(at, now)
        skipped = [day for day in map(date.fromisoformat, timing.skipped) if day >= today]
        days = self.listing([self.relative_day(day, today) for day in skipped])
        start = ""
        if timing.step_minutes:
            start = self.moment(at, now)
        elif timing.gap > 1 or timing.local == timing.first:  # the rule alone would not say when
            start = self.relative_day(at.date(), today)
        return self._together(
            days and self._say("repeats", "except", days=days),
            start and self._say("repeats", "from", start=start),
            self.repeat(timing),
            "" if timing.step_minutes else self.clock_time(at),
        )

    def repeat(self, timing: Appointment) -> str:
        until = window = step = ""
        if timing.until:
            end = datetime.fromisoformat(timing.until)
            hour = self.clock_time(end) if timing.step_minutes and end.time() < time(23, 59) else ""
            until = self._say("repeats", "until", end=self._together(self.month_and_day(end), hour))
        if timing.window:
            first, last = (self.clock_time(time(*divmod(minute, 60))) for minute in timing.window)
            window = self._say("repeats", "window", first=first, last=last)
        if timing.step_minutes:
            step = self._say("repeats", "interval", length=self.length(timing.step_minutes * 60))
        return self._together(until, self._days_of(timing), window, step)

    def _days_of(self, timing: Appointment) -> str:
        gap = 1 if timing.step_minutes else timing.gap
        names = [self._say("repeats", "weekday", name=self._day_name(day)) for day in timing.weekdays]
        days = self.listing(names)
        if not (timing.month_day or timing.nth):
            if gap == 1 and timing.weekdays in _DAY_SETS:
                return self._say("repeats", _DAY_SETS[timing.weekdays])
            return days and self._say("repeats", "weekly" if gap == 1 else "weeks", days=days, count=gap)
        if timing.nth:
            day = self._say(
                "repeats", "nth", place=self._words["repeats"]["places"][str(timing.nth)], days=days
            )
        else:
            day = self._say("repeats", "last_day" if timing.month_day == -1 else "day", day=timing.month_day)
        if gap % 12:
            return self._say("repeats", "monthly" if gap == 1 else "months", day=day, count=gap)
        month = self.month(datetime.fromisoformat(timing.local))
        return self._say("repeats", "yearly" if gap == 12 else "years", month=month, day=day, count=gap // 12)

    def _row(self, table: str, last: str, items: Sequence[str]) -> str:
        text = "".join(items[:1])
        for place, item in enumerate(items[1:], 2):
            text = self._say(table, last if place == len(items) else "next", first=text, second=item)
        return text

    def _day_name(self, weekday: int) -> str:
        return str(self._words["days"]["names"][weekday])

    def _together(self, *parts: str) -> str:
        return str(self._words["space"]).join(filter(None, parts))

    def _say(self, table: str, key: str, /, **values: object) -> str:
        return fill(self._words[table][key], values, self._agree)
