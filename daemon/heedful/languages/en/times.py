"""The grammar of times. A time is a row of parts, in any order, of which no two say the same thing:

    a time of day      half past seven          an anchor    tomorrow, next Friday, 3 May, Easter
    a part of the day  PM, in the evening       an offset    three weeks from, the day before, in a month
    a zone             New York time            a repeat     every other week, on weekdays except Monday
    a window           from nine to five        an end       until Friday, for ten days

Several such times may be joined by "and".
"""

from collections.abc import Iterator
from dataclasses import replace

from heedful.languages.costs import GUESS_COST
from heedful.languages.en.clock_words import read_time
from heedful.languages.en.days import MONTH_NUMBERS, WEEKDAY_NUMBERS, Readings, read_day, read_year
from heedful.languages.en.durations import read_duration, read_months
from heedful.languages.en.numbers import SOUND_ALIKES, is_numeral
from heedful.languages.en.places import read_zone
from heedful.languages.en.repeat_words import PARTS_OF_DAY, read_repeat, read_window
from heedful.languages.values import DAY_S
from heedful.languages.when import EVERY_DAY, When
from heedful.languages.words import Words, after, phrase_list, word_at, word_set

_GLUE = phrase_list(
    "at around, at about, at exactly, at approximately, at the, at, on the, on this, on, in the, for the,"
    " for this, for, by the, by, around, of the, of this, of, the, this, no later than, in"
)
_STARTING = phrase_list(
    "starting on the, starting from, starting on, starting at, starting, beginning on, beginning, from"
)
_EXCEPT = phrase_list("except on, except for, except, but not on, but not, apart from")
_UNTIL = phrase_list("until the, until, through, up to, ending on, ending")
_LASTING = phrase_list("for the next, over the next, during the next, for")
_AFTER_A_BARE_NUMBER = word_set("to that about please and no thanks") | {""}
_DAY_PARTS = {
    "am": When(period="am"),
    "pm": When(period="pm"),
    "tonight": When(days_ahead=0, period="night", night=True),
    "last night": When(days_ahead=-1, period="night", night=True),
    "next morning": When(days_ahead=1, period="morning"),
    **dict.fromkeys(("first thing", "early morning"), When(period="morning")),
    **{
        part + plural: When(period=part, night=part in ("evening", "night") or None)
        for part in PARTS_OF_DAY
        for plural in ("", "s")
    },
}
_FURTHEST_DAYS = 4000
_MAX_TIMES = 12


def read_when(words: Words, at: int) -> Readings:
    times, most = _single(words, at), _MAX_TIMES
    while times and most:
        yield from ((end, when, cost) for end, (when, cost) in times.items())
        longer: dict[int, tuple[When, float]] = {}
        for end, (when, cost) in times.items():
            start = after(
                words,
                end,
                "and again",
                "and then",
                "and also",
                "and another set",
                "and another one",
                "and another",
                "and the next",
                "and one",
                "and",
            )
            starts = {start, end + 1} if start else ()
            for last, (other, more) in (each for at in starts for each in _single(words, at).items()):
                several = replace(when, also=(*(when.also or ()), other.said()))
                if _is_series(several) and (last not in longer or cost + min(more, 0.1) < longer[last][1]):
                    longer[last] = several, cost + (min(more, 0.1) if more < GUESS_COST else more) + 0.01
        times, most = longer, most - 1


def read_clock(words: Words, at: int) -> Readings:
    """Only what cannot be a length: "7 pm" and "until seven", but not "seven"."""
    for end, when, _ in read_when(words, at):
        marked = (
            when.period
            or words[end - 1] in ("oclock", "noon", "midnight")
            or word_at(words, at - 1) == "until"
        )
        if when.hour is not None and marked:
            yield end, when, 0.0


def joins(old: When | None, new: When) -> bool:
    return old.is_completed_by(new) if old else new.repeats or not (new.window or new.until)


def _is_series(when: When) -> bool:
    """ "Eight and 5 pm" are two times, but "Friday and at five" are not."""
    times = [when, *(When(**said) for said in when.also or ())]
    return (
        all(each.hour is not None or each.period for each in times)
        or all(each.names_day for each in times)
        or all(each.after_s for each in times)
    )


def _single(words: Words, at: int) -> dict[int, tuple[When, float]]:
    """The best reading to each end."""
    best: dict[int, tuple[When, float]] = {}
    for end, when, cost in (*_continue(words, at, When(), 0.0), *_countdowns(words, at)):
        if word_at(words, end) in ("am", "pm", "oclock"):
            continue
        if end not in best or cost < best[end][1]:
            best[end] = when, cost
    return best


def _continue(words: Words, at: int, so_far: When, cost: float) -> Readings:
    for end, part, doubt in _parts(words, at, so_far):
        if (when := _with(so_far, part)) is None:
            continue
        # A lone number is more likely part of what is dictated, unless "at" leads it or more follows.
        guessed = doubt >= GUESS_COST
        led = part.hour is not None and (words[at] == "at" or (words[at] == "for" and so_far.names_day))
        if _is_whole(when) and not (guessed and words[end - 1] in SOUND_ALIKES and not led):
            yield end, when, cost + doubt * (guessed or not led)
        yield from _continue(words, end, when, cost + doubt * (guessed or part.hour is None))


def _with(so_far: When, part: When) -> When | None:
    known, new = so_far.said(), part.said()
    if "period" in known and "period" in new:  # "7 PM tonight"
        if {known["period"], new["period"]} == {"am", "pm"}:
            return None
        del (known if new["period"] in ("am", "pm") else new)["period"]
    if "night" in known:
        new.pop("night", None)
    if so_far.weekdays and part.weekdays and set(part.weekdays) < set(so_far.weekdays) and not part.period:
        del known["weekdays"]  # "every day, Monday to Friday"
    if so_far.shift_days and part.shift_days:
        new["shift_days"] += known.pop("shift_days")
    if known.keys() & new.keys():
        return None
    when = When(**known, **new)
    anchors = (when.days_ahead is not None, when.dates, when.day or when.nth, when.next_week and not when.day)
    months = (when.month, when.months_ahead is not None, when.days_ahead is not None, when.dates)
    return when if sum(map(bool, anchors)) < 2 and sum(map(bool, months)) < 2 else None


def _is_whole(when: When) -> bool:
    """An offset needs its anchor, a zone its hour, and a month or a year its day."""
    dated = when.day or when.nth or when.dates
    if when.shift_s or when.zone:
        return when.hour is not None
    if when.toward:
        return replace(when, weekday=None).names_day
    if when.shift_days or when.shift_months:
        return when.names_day
    vague = when.year or when.years_ahead is not None or when.months_ahead is not None
    return bool(dated or when.from_now or not vague)


def _parts(words: Words, at: int, so_far: When) -> Readings:
    start = (so_far.repeats and after(words, at, *_STARTING)) or after(words, at, *_GLUE) or at
    if start >= len(words):
        return
    glue = words[at:start]
    follows_number = so_far.hour is None and is_numeral(word_at(words, start - 1))
    if (end := after(words, start, *_DAY_PARTS)) and not (follows_number and words[start] in ("am", "pm")):
        part = _DAY_PARTS[" ".join(words[start:end])]
        # With no word before it, "evening" may be part of a name: "the parents' evening".
        bare = words[start] in PARTS_OF_DAY and not glue and not so_far.said()
        yield (
            end,
            replace(part, days_ahead=0) if "this" in glue and not so_far.names_day else part,
            0.1 * bare,
        )
    if list(glue) != ["in"]:
        yield from read_day(words, start - ("this" in glue and words[start] in ("week", "month", "year")))
        if so_far.hour is None and not {"on", "the", "of", "this"}.intersection(glue):
            yield from read_time(words, start)
        yield from read_repeat(words, start)
    if so_far.day or so_far.nth or so_far.dates:
        yield from ((end, When(year=year), 0.0) for end, year in read_year(words, start))
        if (month := MONTH_NUMBERS.get(words[start])) and "in" in glue:
            yield start + 1, When(month=month), 0.0
    if so_far.hour is not None:
        yield from ((end, When(zone=place[1]), 0.0) for end, place in read_zone(words, start))
    yield from _offsets(words, at, start, so_far)
    yield from read_window(words, at)
    yield from _limits(words, at, so_far)


def _lengths(words: Words, at: int) -> Iterator[tuple[int, float, int]]:
    """Each end, with seconds or else months."""
    lengths = [(end, length) for end, length, _ in read_duration(words, at) if length.unit_s]
    yield from ((end, each.seconds, 0) for end, each in lengths if 0 < each.seconds < _FURTHEST_DAYS * DAY_S)
    yield from ((end, 0, months) for end, months in read_months(words, at))
    if seconds := {"day": DAY_S, "week": 7 * DAY_S, "fortnight": 14 * DAY_S}.get(word_at(words, at)):
        yield at + 1, seconds, 0
    elif word_at(words, at) == "month":
        yield at + 1, 0, 1


def _offsets(words: Words, at: int, start: int, so_far: When) -> Readings:
    ahead = after(words, at, "in about", "in another", "in", "after")
    for end, seconds, months in _lengths(words, ahead or start):
        days, rest = divmod(int(seconds), DAY_S)
        last = after(words, end, "from now", "from today", "time", "later", "hence")
        ago = after(words, end, "ago")
        if (
            not rest
            and (ahead or last or ago)
            and not words[ahead or start].startswith(("day", "week", "month"))
        ):
            way = -1 if ago else 1
            when = When(months_ahead=way * months) if months else When(days_ahead=way * days)
            yield last or ago or end, replace(when, from_now=True), 0.0
        back = after(words, end, "before", "prior to", "ahead of")
        on = after(words, end, "after", "from") or (seconds % (7 * DAY_S) == 0 and after(words, end, "on"))
        if (
            not (on or back)
            and seconds in (7 * DAY_S, 14 * DAY_S)
            and word_at(words, end) in ("today", "tomorrow")
        ):
            on = end
        if (joint := back or on) and not (rest and so_far.hour is not None):
            way = -1 if back else 1
            shift = When(shift_months=way * months) if months else When(shift_days=way * days)
            yield joint, When(shift_s=way * seconds) if rest else shift, 0.01
    if word_at(words, start) in WEEKDAY_NUMBERS and (last := after(words, start + 1, "before", "after")):
        yield (
            last,
            When(weekday=WEEKDAY_NUMBERS[words[start]], toward=1 if words[last - 1] == "after" else -1),
            0.0,
        )
    if word_at(words, start) == "night" and (last := after(words, start + 1, "before")):
        yield last, When(shift_days=-1, period="night"), 0.0


def _limits(words: Words, at: int, so_far: When) -> Readings:
    start = after(words, at, *_EXCEPT)
    if start and so_far.said():
        for end, part, _ in (*read_repeat(words, start), *read_day(words, start)):
            left_out = part.weekdays or (part.weekday,)
            days = tuple(day for day in so_far.weekdays or EVERY_DAY if day not in left_out)
            if days and left_out != (None,):
                yield end, When(weekdays=days), 0.0
    if so_far.until is not None or not (so_far.repeats or not so_far.said()):
        return
    if start := after(words, at, *_UNTIL):
        for end, when, cost in _continue(words, start, When(until={}), 0.0):
            if not (when.repeats or when.window):
                yield end, When(until=replace(when, until=None).said()), min(cost, 0.1)
    start = after(words, at, *_LASTING)
    for end, seconds, months in _lengths(words, start) if start else ():
        yield end, When(until={"months_ahead": months} if months else {"after_s": seconds}), 0.05


def _countdowns(words: Words, at: int) -> Readings:
    """Less than a day or so from now: "in twenty minutes"."""
    start = after(words, at, "in about", "in another", "in", "after", "for") or at
    for end, duration, cost in read_duration(words, start):
        last = after(words, end, "from now", "time", "later")
        clear = last or word_at(words, at) in ("in", "after")
        if clear and duration.seconds % DAY_S == 0 and duration.seconds:
            continue
        # "In five" is minutes, and "in five blue moons" is not.
        if duration.unit_s or (word_at(words, at) == "in" and word_at(words, end) in _AFTER_A_BARE_NUMBER):
            yield last or end, When(after_s=duration.seconds), cost + (0.05 * bool(last) if clear else 0.4)


_LEADS_A_TIME = word_set("on at in by around before after until from every each next between within")
_NEEDS_A_TIME = word_set("before after until every each next last between within instead starting")
_DAY_WORDS = word_set("today tomorrow tonight daily weekly monthly hourly yearly noon midnight oclock pm ago")
_UNITS = word_set(
    "second seconds minute minutes hour hours day days week weeks month months year years weekend morning"
    " afternoon evening night"
)


def looks_like_a_time(words: Words, at: int) -> bool:
    """Whether this word of a label or an item may be the start of a time that was not read."""
    word, rest = (
        words[at],
        [each for each in words[at + 1 : at + 4] if each not in ("the", "a", "an", "other")],
    )
    if word in _DAY_WORDS or (word in _NEEDS_A_TIME and at == len(words) - 1):
        return True
    if is_numeral(word):
        return word_at(words, at + 1) in ("am", "slash", "times", *MONTH_NUMBERS) or ":" in word
    if word in MONTH_NUMBERS:
        return is_numeral(word_at(words, at + 1))
    if word in ("twice", "once"):
        return bool(rest) and rest[0] in _UNITS | _DAY_WORDS
    return (
        word in _LEADS_A_TIME
        and bool(rest)
        and (
            is_numeral(rest[0]) or rest[0] in _UNITS or rest[0] in WEEKDAY_NUMBERS or rest[0] in MONTH_NUMBERS
        )
    )
