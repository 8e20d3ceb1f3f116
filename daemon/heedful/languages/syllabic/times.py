"""The grammar of times. A time is a row of parts, of which no two say the same thing.

A pack supplies the forms of the parts. Several times may be joined by its word for "and".
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

from heedful.languages.costs import GUESS_COST
from heedful.languages.en import times as english
from heedful.languages.en.tokens import words_of as english_words
from heedful.languages.syllabic.forms import DOUBT, Read, Reading, cheapest
from heedful.languages.syllabic.meanings import DEAD_OF_NIGHT, MIDDAY, clock, read_loose_figures, settled
from heedful.languages.when import When
from heedful.languages.words import Words

_UNSAID = When()
_SERIES_COST = 0.01
_MAX_PARTS = 8
_MAX_TIMES = 12
_MAX_ENGLISH_WORDS = 8
_BARE_LENGTH_COST = 0.4
_MONTH_FIELDS = ("year", "years_ahead", "month", "months_ahead")
_NIGHTS = ("evening", "night", DEAD_OF_NIGHT.period)


@dataclass(frozen=True)
class Times:
    parts: tuple[Read, ...]
    """Days, parts of the day, clock times and repeats."""
    shifts: Read
    """Parts that move what was said before them: "two days before"."""
    glue: Read
    """What may stand between two parts. A particle after the last one is left to the sentence."""
    joint: Read
    periods: Read
    """What one can ask about but not set an alarm for."""
    length: Read
    bare_hour: Read
    """A number with no word for "o'clock"."""

    def when(self, words: Words, at: int) -> Iterator[Reading]:
        times = self._single(words, at)
        for _ in range(_MAX_TIMES):
            if not times:
                break
            yield from times
            times = cheapest(
                (last, several, (min(cost, more) if start > end else cost + more) + _SERIES_COST)
                for end, when, cost in times
                for start, _, _ in cheapest(self.joint(words, end))
                if start > end or when.hour is not None
                for last, other, more in self._single(words, start)
                if (several := _series(when, other, marked=start > end))
            )
        for end, length, cost in self.length(words, at):
            yield end, When(after_s=length.seconds), cost + _BARE_LENGTH_COST
        yield from self._bare_times(words, at)

    def clock(self, words: Words, at: int) -> Iterator[Reading]:
        """Only what cannot be a length."""
        return (each for each in self.when(words, at) if each[1].hour is not None and each[2] < GUESS_COST)

    def period(self, words: Words, at: int) -> Iterator[Reading]:
        yield from self.periods(words, at)
        for end, when, cost in self.when(words, at):
            if when.night and not when.period and when.hour is None:
                yield end, replace(when, period="night"), cost
            elif when.after_s is None or cost < _BARE_LENGTH_COST:
                yield end, when, cost
        for end, when, cost in self._rows(words, at, _UNSAID):
            is_a_month = when.said().keys() in ({"month"}, {"months_ahead"})
            if is_a_month or (when.window and _is_whole(replace(when, window=None))):
                yield end, replace(when, period=None), cost

    def _bare_times(self, words: Words, at: int) -> list[Reading]:
        hours = [(end, clock(hour), GUESS_COST) for end, hour, _ in self.bare_hour(words, at)]
        return [*hours, *read_loose_figures(words, at)]

    def _single(self, words: Words, at: int) -> list[Reading]:
        rows = self._rows(words, at, _UNSAID)
        return cheapest((end, settled(when), cost) for end, when, cost in rows if _is_whole(when))

    def _rows(self, words: Words, at: int, so_far: When, room: int = _MAX_PARTS) -> Iterator[Reading]:
        """A part that is doubtful alone, such as 一点, is not once another stands beside it."""
        is_first = so_far is _UNSAID
        parts = [each for read in (*self.parts, _read_english) for each in read(words, at)]
        if not is_first:
            shifts = [each for each in self.shifts(words, at) if _can_move(so_far, each[1])]
            parts = shifts + parts
        if so_far.period and so_far.hour is None:
            parts += self._bare_times(words, at)
        for end, part, cost in cheapest(parts):
            if (when := _with(so_far, part)) is None:
                continue
            yield end, when, cost if is_first else min(cost, DOUBT)
            doubt = 0.0 if is_first else min(cost, DOUBT) / 10
            for start, _, _ in cheapest(self.glue(words, end)) if room > 1 else ():
                for last, longer, more in self._rows(words, start, when, room - 1):
                    yield last, longer, doubt + more


def amended(old: When, new: When) -> When:
    """A day that is corrected stays in the week or the month that was named: 下周三, 不对, 周四."""
    when = old.amended(_placed(old, new))
    is_open = old.period in ("morning", "evening") or (old.night and old.hour is None)
    return settled(when) if new.hour is not None and is_open else when


def joins(old: When | None, new: When) -> bool:
    """A day comes before its hour. In 八点提醒我准备明天的会议, tomorrow is the meeting's."""
    if old is None:
        return True
    if old.hour is not None and not new.repeats:
        return False
    if (old.every and new.dates) or (old.dates and new.every):
        return False
    is_a_week = old.next_week and old.weekday is None
    return (old.without_day() if is_a_week and _placed(old, new) != new else old).is_completed_by(new)


def _placed(old: When, new: When) -> When:
    day = new.said().keys() - new.without_day().said().keys()
    if day == {"weekday"} and old.next_week and new.weekday != old.weekday:
        return replace(new, next_week=True, shift_days=old.shift_days)
    if day == {"day"} and old.day and not (old.repeats or new.repeats):
        return replace(new, **{name: getattr(old, name) for name in _MONTH_FIELDS})
    return new


def _series(when: When, other: When, marked: bool) -> When | None:
    """ "Eight and 5 pm" are two times, but "Friday and at five" are not."""
    times = [when, *(When(**said) for said in when.also or ()), other]
    are_hours = all(each.hour is not None or (marked and each.period) for each in times)
    are_days = marked and all(each.names_day for each in times)
    if other.also or not (are_hours or are_days or (marked and all(each.after_s for each in times))):
        return None
    return replace(when, also=(*(when.also or ()), _placed(times[-2], other).said()))


def _can_move(so_far: When, shift: When) -> bool:
    if not shift.said():  # a word that only says again that it repeats
        return so_far.repeats
    has_hour = so_far.hour is not None or so_far.period == MIDDAY.period
    return has_hour if shift.shift_s else so_far.names_day and not so_far.repeats


def _with(so_far: When, part: When) -> When | None:
    known, new = so_far.said(), part.said()
    if known and (so_far.after_s is not None or part.after_s is not None):
        return None
    if so_far.period and part.period:
        if not (period := _one_period(so_far.period, part.period)):
            return None
        del known["period"]
        new["period"] = period
    if so_far.night:
        new.pop("night", None)
    if so_far.weekdays and part.weekdays:  # "every day but Monday"
        if not (days := tuple(day for day in known.pop("weekdays") if day in part.weekdays)):
            return None
        if len(so_far.weekdays) + len(part.weekdays) <= 7:
            return None
        new["weekdays"] = days
    if so_far.shift_days and part.shift_days:
        new["shift_days"] += known.pop("shift_days")
    if known.keys() & new.keys():
        return None
    when = When(**known, **new)
    if when.every == "week" and when.weekday is not None and not when.next_week:
        when = replace(when, weekday=None, weekdays=(when.weekday,))
    near = when.days_ahead is not None
    if so_far.from_now and part.weekday is not None and not (so_far.days_ahead or 0) % 7:
        return None  # "in two weeks, Friday" is a form of its own
    anchors = (near, when.dates, when.day or when.nth, when.next_week)
    months = (near, when.dates, when.month, when.months_ahead is not None, when.next_week)
    years = (near, when.year, when.years_ahead is not None, when.months_ahead is not None, when.next_week)
    if any(sum(map(bool, each)) > 1 for each in (anchors, months, years)) or (when.dates and when.every):
        return None
    return when


def _one_period(first: str, second: str) -> str | None:
    """Of "tonight, in the small hours" or "this morning, 7 AM", the one that tells the half of the day."""
    if first == second or (first in _NIGHTS and second in (*_NIGHTS, "am")):
        return second
    for vague, exact in ((first, second), (second, first)):
        if vague in ("pm", "afternoon") and exact in ("afternoon", MIDDAY.period, *_NIGHTS):
            return exact
    return "am" if {first, second} == {"am", "morning"} else None


def _is_whole(when: When) -> bool:
    """A month or a year needs its day, a zone its hour, and a window or an end its repeat."""
    if (when.zone and when.hour is None) or ((when.window or when.until) and not when.repeats):
        return False
    vague = when.month or when.year or when.years_ahead is not None or when.months_ahead is not None
    return bool(when.day or when.nth or when.dates or when.from_now or not vague)


def _read_english(words: Words, at: int) -> Iterator[Reading]:
    """Typists mix it in. If "Friday" were left unread, the hour beside it would be set for the wrong day."""
    for end in range(at + 1, min(at + _MAX_ENGLISH_WORDS, len(words)) + 1):
        if not words[end - 1].isascii():
            return
        if any(word.isalpha() and len(word) > 2 for word in words[at:end]):
            text = "".join(w if w in ("st", "nd", "rd", "th") else f" {w}" for w in words[at:end])
            yield from ((end, when, cost) for when, cost in _english_days(text))


@lru_cache(maxsize=64)
def _english_days(text: str) -> list[tuple[When, float]]:
    words = english_words(text)
    whole = ((when, cost) for end, when, cost in english.read_when(words, 0) if end == len(words))
    return [(when, cost) for when, cost in whole if cost <= DOUBT and when.names_day]
