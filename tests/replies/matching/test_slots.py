from datetime import datetime

import pytest

from heedful.replies.matching.slots import SLOT_TYPES
from tests.replies.talking import LONDON

WEDNESDAY_2_PM = datetime(2026, 3, 11, 14, 0, tzinfo=LONDON)


@pytest.mark.parametrize(
    ("words", "value"),
    [
        ("a hundred and five", 105), ("twenty-one", 21), ("1,250", 1250), ("two point oh five", 2.05),
        ("minus three and a half", -3.5), ("-4", -4), ("1½", 1.5), ("2.5 million", 2_500_000),
        ("nineteen hundred", 1900), ("three million two hundred thousand and one", 3_200_001),
        ("five five", None), ("and", None),
    ],
)  # fmt: skip
def test_numbers(words, value):
    assert SLOT_TYPES["number"].value(words) == value


@pytest.mark.parametrize(
    ("words", "seconds"),
    [
        ("half an hour", 1800), ("an hour and a quarter", 4500), ("1h 5m", 3900), ("two minutes thirty", 150),
        ("one and a half minutes", 90), ("to minutes", 120), ("2 days", 172_800), ("seven", 420),
    ],
)  # fmt: skip
def test_durations(words, seconds):
    assert SLOT_TYPES["duration"].value(words).seconds == seconds


@pytest.mark.parametrize(
    ("words", "moment"),
    [
        ("at seven", "03-11T19:00"),
        ("at one", "03-12T01:00"),
        ("12 am", "03-12T00:00"),
        ("12 p.m.", "03-12T12:00"),
        ("06:30", "03-12T06:30"),
        ("quarter to twelve", "03-11T23:45"),
        ("ten to one pm", "03-12T12:50"),
        ("wednesday at 9 am", "03-18T09:00"),
        ("wednesday at 3", "03-11T15:00"),
        ("next wednesday at 3", "03-18T15:00"),
        ("in two days at 8 am", "03-13T08:00"),
        ("the 2nd at noon", "04-02T12:00"),
        ("midnight tonight", "03-12T00:00"),
        ("one o'clock tonight", "03-12T01:00"),
        ("today at 9 am", None),
        ("february 30th at 9", None),
    ],
)
def test_moments(words, moment):
    appointment = SLOT_TYPES["when"].value(words).appointment(WEDNESDAY_2_PM, "soonest")
    assert (appointment and appointment.local[5:16]) == moment


def test_after_midnight_tomorrow_morning_is_the_coming_one():
    when = SLOT_TYPES["when"].value("tomorrow at 7")
    assert when.appointment(WEDNESDAY_2_PM.replace(hour=1), "waking").local == "2026-03-11T07:00:00"
