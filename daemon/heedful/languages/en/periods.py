"""Times that one asks about but cannot set an alarm for: "the next three days", "in March", "overnight"."""

from heedful.languages.en.days import MONTHS, Readings
from heedful.languages.en.numbers import read_whole
from heedful.languages.en.repeat_words import read_window
from heedful.languages.en.times import read_when
from heedful.languages.when import When
from heedful.languages.words import Words, after, phrase_list, word_at

_GLUE = phrase_list("for the, over the, during the, in the, for, over, during, in, at, after, the")
_NAMED = {
    phrase: when
    for phrases, when in (
        ("week, weekly, week ahead, coming week, rest of the week", When(days_ahead=0, span=7)),
        ("next few days, coming days, next couple of days, few days", When(days_ahead=0, span=3)),
        ("next two weeks, fortnight", When(days_ahead=0, span=14)),
        ("weekend, coming weekend", When(weekday=5, span=2)),
        ("next weekend", When(weekday=5, span=2, next_week=True)),
        ("this month, rest of the month", When(months_ahead=0)),
        ("next month", When(months_ahead=1)),
        ("overnight, over night", When(days_ahead=0, period="night", night=True)),
        ("rest of the day, rest of today, later, later on, day ahead", When(days_ahead=0)),
        ("lunchtime, lunch time", When(window=(720, 840))),
        ("dinnertime, dinner time, supper time", When(window=(1080, 1200))),
        *((month, When(month=number)) for number, month in enumerate(MONTHS, 1)),
    )
    for phrase in phrase_list(phrases)
}
_DOUBT = 0.02
_MAX_DAYS = 400


def read_period(words: Words, at: int) -> Readings:
    yield from read_when(words, at)
    yield from read_window(words, at)
    for start in {at, after(words, at, *_GLUE) or at}:
        for end in range(start + 1, min(start + 4, len(words)) + 1):
            phrase = " ".join(words[start:end])
            if phrase in _NAMED and (phrase != "may" or start > at):
                yield end, _NAMED[phrase], _DOUBT
        coming = after(words, start, "next", "coming")
        for end, count in read_whole(words, coming or start):
            unit = word_at(words, end)
            if (unit == "day" or (coming and unit in ("days", "weeks"))) and 0 < count < _MAX_DAYS:
                yield end + 1, When(days_ahead=0, span=count * (7 if unit == "weeks" else 1)), 0.0
