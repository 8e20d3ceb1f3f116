"""Values as they appear in a reply, in the language in force. The voice decides how they are pronounced."""

from collections.abc import Sequence
from datetime import date, datetime, time

from heedful.conversation import tokens
from heedful.languages import current, say
from heedful.languages.en.phrasing import count
from heedful.store.schedule import Appointment

__all__ = ["count"]  # for owners' skills in English; the catalogue has plural forms of its own


def joined(*texts: str) -> str:
    return tokens.joined(*texts)


def listing(items: Sequence[str], last: str = "and") -> str:
    return current().phrasing.listing(items, last)


def which(options: Sequence[str]) -> str:
    """The question that asks for one of them."""
    return say("talk.which", options=current().phrasing.choices(options))


def steps(summaries: Sequence[str], last: str = "and") -> str:
    return current().phrasing.steps(summaries, last)


def list_name(stored: str) -> str:
    """The usual lists have one stored name, whichever language made them."""
    key = f"list.name_{stored}"
    return say(key) if key in current().replies.sentences else stored


def list_title(stored: str) -> str:
    return say("list.title", name=list_name(stored))


def sentence(text: str) -> str:
    return current().phrasing.sentence(text)


def length(seconds: float) -> str:
    return current().phrasing.length(seconds)


def amount(value: float, digits: int = 10) -> str:
    return current().phrasing.amount(value, digits)


def clock_time(at: datetime | time) -> str:
    return current().phrasing.clock_time(at)


def weekday(day: date) -> str:
    return current().phrasing.weekday(day)


def month_and_day(day: date) -> str:
    return current().phrasing.month_and_day(day)


def moment(at: datetime, now: datetime) -> str:
    return current().phrasing.moment(at, now)


def appointment(timing: Appointment, now: datetime) -> str:
    return current().phrasing.appointment(timing, now)


def repeat(timing: Appointment) -> str:
    return current().phrasing.repeat(timing)
