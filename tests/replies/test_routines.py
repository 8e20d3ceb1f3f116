"""It is 2 PM on Wednesday 11 March 2026."""

import pytest

from heedful.config.routines import Routine
from heedful.config.settings import Settings, load_settings
from heedful.errors import ConfigError
from tests.replies.talking import Talk


def household(folder, *requests, **how):
    return Talk(folder, Settings(routines=(Routine(requests, **how),)))


def announced(talk, seconds):
    due = talk.wait(seconds)
    talk.responder._house.timetable.wait()
    return [each.text for each in (*due, *talk.wait(0))]


def test_good_morning_and_good_night_need_no_setting_up(talk):
    talk.say("set an alarm for 7 am")
    assert talk.say("good morning").startswith("Good morning. It's Wednesday, March 11, 2026.")
    assert "7 AM" in talk.say("good night")
    assert talk.say("good night", addressed=False) is None


def test_an_own_phrase_wins_and_its_dangerous_step_still_asks(tmp_path):
    talk = household(tmp_path, "volume 20", "delete the shopping list", "fly away", phrases=("good night",))
    talk.say("add milk to the shopping list")
    assert talk.say("Good night!") == (
        'Volume 20. I can\'t do "fly away" yet. Your shopping list has 1 item. Delete the shopping list?'
    )
    assert talk.say("no") == "Okay. Your shopping list is still there."


def test_a_routine_cannot_answer_its_own_question_or_start_itself(tmp_path):
    talk = household(tmp_path, "delete the shopping list", "yes", "tidy up", phrases=("tidy up",))
    talk.say("add milk to the shopping list")
    assert talk.say("tidy up").endswith("Delete the shopping list?")
    assert [action["state"] for action in talk.actions() if action["action"] == "list.delete"] == ["asked"]


def test_a_timed_one_runs_once_on_its_days_even_across_a_restart(tmp_path):
    talk = household(tmp_path, "what time is it", at="14:30", days=("Wednesday",), say="Tea.")
    assert announced(talk, 1700) == []
    assert announced(talk, 101) == ["Tea. It's 2:30 PM."]
    talk.restart()
    assert announced(talk, 30) == announced(talk, 86_400) == []
    assert [turn for turn in talk.history() if turn["role"] == "user"] == []


@pytest.mark.parametrize(("snoozed", "expected"), [(False, ["It's 2:01 PM."]), (True, [])])
def test_one_follows_an_alarm_unless_that_is_snoozed(tmp_path, snoozed, expected):
    talk = household(tmp_path, "what time is it", after_alarm=True)
    talk.say("set an alarm for 2:01 pm")
    talk.dismiss(talk.wait(61)[0])
    if snoozed:
        talk.say("snooze")
    assert announced(talk, 5) == expected


@pytest.mark.parametrize(
    ("lines", "named"),
    [("", "phrases"), ('at = "7 o\'clock"', "at"), ('after_alarm = true\ndays = ["someday"]', "days")],
)
def test_a_bad_routine_is_named(tmp_path, lines, named):
    (path := tmp_path / "heedful.toml").write_text(f'[[routines]]\nrequests = ["louder"]\n{lines}\n')
    with pytest.raises(ConfigError, match=rf"routines\[1\]\.{named}"):
        load_settings(path)
