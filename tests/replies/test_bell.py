"""Timers, alarms and reminders coming due, across restarts and whatever the clock does."""

from contextlib import closing
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from heedful.config.settings import Settings
from heedful.config.skills import QuietHours
from heedful.conversation.exchange import Preferences, Request, Turn
from heedful.store.store import Store
from tests.replies.talking import LONDON, HandClock, Talk

HOUR, DAY = 3600, 86_400


def ring_times(talk, hours):
    times = []
    for _ in range(hours * 2):
        for ring in talk.wait(HOUR / 2):
            times.append(f"{talk.clock.now():%a %H:%M}")
            talk.dismiss(ring)
    return times


def test_a_timer_rings_on_time_after_a_restart(talk):
    talk.say("set a tea timer for five minutes")
    talk.wait(100)
    talk.restart()
    assert talk.wait(199) == []
    assert [ring.text for ring in talk.wait(1)] == ["Your tea timer is done."]
    assert talk.wait(1) == []


def test_what_fell_due_while_the_power_was_off_is_reported_as_missed_once(talk):
    talk.say("set a tea timer for five minutes")
    talk.say("set an alarm for 3 pm")
    talk.clock.reboot(off_s=13 * HOUR)
    talk.restart()
    assert talk.wait(0) == []  # it is 3 AM
    assert talk.prompt(Request("")) == (
        "You missed your tea timer, which was due at 2:05 PM on Wednesday."
        " You missed your alarm, which was due at 3 PM on Wednesday."
    )
    assert talk.prompt(Request("")) == ""


def test_a_missed_alarm_that_was_just_announced_is_not_told_again(talk):
    talk.say("set an alarm for 3 pm")
    talk.clock.reboot(off_s=1.5 * HOUR)
    talk.restart()
    (announcement,) = talk.wait(0)
    assert not announcement.ring_s
    talk.responder.report(Turn("assistant", announcement.text, announcement=True))
    assert talk.say("what time is it") == "It's 3:30 PM."


def test_a_crash_in_the_middle_of_a_ring_rings_again(talk):
    talk.say("set an alarm for 3 pm")
    talk.wait(HOUR)
    talk.restart()
    (ring,) = talk.wait(5)
    assert ring.ring_s
    assert "missed" in ring.text


def test_ending_a_ring_leaves_other_timers_running(talk):
    talk.say("set a timer for one minute")
    talk.say("set a rice timer for ten minutes")
    (ring,) = talk.wait(60)
    assert talk.say("how long is left") == "The rice timer has 9 minutes left."
    talk.dismiss(ring)
    assert talk.say("stop the timer") == "Okay."
    assert talk.say("how long is left") == "The rice timer has 9 minutes left."
    assert talk.say("cancel the rice timer") == "I cancelled your rice timer."


def test_a_named_timer_says_its_name_and_gives_up(talk):
    talk.say("set a pasta timer for a minute")
    (ring,) = talk.wait(60)
    assert (ring.text, ring.ring_s) == ("Your pasta timer is done.", 60)
    talk.dismiss(ring, "gave_up")
    assert talk.wait(HOUR) == []


def test_a_reminder_that_nobody_heard_is_mentioned_later(talk):
    talk.say("remind me to take my pills in an hour")
    talk.dismiss(talk.wait(HOUR)[0], "gave_up")
    assert talk.say("what time is it").startswith("You missed your reminder to take your pills")


@pytest.mark.parametrize("start", [datetime(2026, 3, 5, 12), datetime(2026, 10, 29, 12)])
def test_a_weekday_alarm_keeps_its_local_time_across_daylight_saving(tmp_path, start):
    talk = Talk(tmp_path, clock=HandClock(start.replace(tzinfo=ZoneInfo("America/New_York"))))
    talk.say("set an alarm for 7 am every weekday")
    assert ring_times(talk, 5 * 24) == ["Fri 07:00", "Mon 07:00", "Tue 07:00"]


@pytest.mark.parametrize(
    ("day", "expected"), [((3, 28), ["Sun 02:30", "Mon 01:30"]), ((10, 24), ["Sun 01:30", "Mon 01:30"])]
)
def test_an_hour_that_is_skipped_or_comes_twice_rings_once(tmp_path, day, expected):
    talk = Talk(tmp_path, clock=HandClock(datetime(2026, *day, 12, tzinfo=LONDON)))
    talk.say("set an alarm for 1:30 am every day")
    assert ring_times(talk, 48) == expected


@pytest.mark.parametrize("jump_s", [-3 * DAY, 3 * DAY])
def test_a_timer_ignores_a_jump_of_the_clock_even_across_a_later_reboot(talk, jump_s):
    talk.say("set a timer for ten minutes")
    talk.clock.wall += jump_s
    assert talk.wait(60) == []
    talk.clock.reboot(off_s=60)
    talk.restart()
    assert talk.wait(479) == []
    assert len(talk.wait(1)) == 1


def test_a_clock_set_back_does_not_ring_the_same_alarm_twice(talk):
    talk.say("set a daily alarm for 3 pm")
    assert ring_times(talk, 2) == ["Wed 15:00"]
    talk.clock.wall -= 5 * HOUR
    assert ring_times(talk, 30) == ["Thu 15:00"]


def test_a_repeating_alarm_comes_back_from_a_clock_that_was_far_ahead(talk):
    talk.say("set a daily alarm for 3 pm")
    talk.clock.wall += 400 * DAY
    talk.wait(0)
    talk.clock.wall -= 400 * DAY
    assert ring_times(talk, 2) == ["Wed 15:00"]


def test_an_alarm_set_before_the_clock_was_right_is_worked_out_again(talk):
    talk.clock.synced = False
    assert talk.say("what time is it").endswith("the time may be wrong.")
    assert talk.say("wake me up tomorrow at 7").endswith("the time may be wrong.")
    talk.clock.wall += timedelta(days=3, hours=6).total_seconds()
    talk.clock.synced = True
    assert ring_times(talk, 24) == ["Sun 07:00"]


def test_a_timer_on_a_pi_that_boots_with_a_stale_clock_is_missed_once_the_time_is_known(talk):
    talk.say("set a timer for ten minutes")
    talk.clock.reboot(off_s=-HOUR)
    talk.clock.synced = False
    talk.restart()
    assert talk.wait(0) == []
    talk.clock.wall, talk.clock.synced = talk.clock.wall + 3 * HOUR, True
    assert "missed" in talk.wait(1)[0].text


def test_days_can_be_left_out_and_one_ring_skipped(talk):
    talk.say("set an alarm for 7 am every weekday except friday")
    assert talk.say("skip tomorrow's alarm") == "Skip your alarm at 7 AM tomorrow?"
    assert talk.say("yes") == "It will next ring at 7 AM on Monday."
    assert ring_times(talk, 6 * 24) == ["Mon 07:00", "Tue 07:00"]


def test_a_paused_timer_stands_still(talk):
    talk.say("set a timer for two minutes")
    talk.wait(30)
    talk.say("pause the timer")
    assert talk.wait(HOUR) == []
    talk.say("resume the timer")
    assert talk.wait(89) == []
    assert len(talk.wait(1)) == 1


def test_snooze_rings_again_and_leaves_the_repeat_alone(talk):
    talk.say("set a daily alarm for 3 pm")
    talk.say("mute")
    (ring,) = talk.wait(HOUR)
    assert ring.minimum_volume == 50
    talk.dismiss(ring)
    assert talk.say("snooze") == "Snoozing for 9 minutes."
    talk.dismiss(talk.wait(9 * 60)[0])
    assert talk.say("five more minutes") == "Snoozing for 5 minutes."
    talk.dismiss(talk.wait(5 * 60)[0])
    assert talk.say("what alarms do i have") == "Your alarm is set for 3 PM every day."


@pytest.mark.parametrize("again", ["snooze", "set a timer for five minutes"])
def test_what_was_set_just_after_a_ring_can_be_cancelled_at_once(talk, again):
    talk.say("set a timer for a minute")
    talk.dismiss(talk.wait(60)[0])
    talk.say(again)
    assert talk.say("cancel the timer").startswith("I cancelled")
    assert talk.wait(HOUR) == []


def test_quiet_hours_are_passed_to_the_core_as_they_begin_and_end(tmp_path):
    talk = Talk(tmp_path, Settings(quiet_hours=QuietHours("22:00", "07:00")))
    changes = []
    for _ in range(24):
        changes += [
            (talk.clock.now().hour, p.quiet) for p in talk.responder.poll() if isinstance(p, Preferences)
        ]
        talk.clock.advance(HOUR)
    assert changes == [(14, False), (22, True), (7, False)]


def test_nothing_is_written_while_idle(talk):
    talk.say("set a timer for 20 hours")
    talk.say("set an alarm for monday at 7")

    def files():
        return {path.name: path.read_bytes() for path in talk.folder.glob("*-wal")}

    before = files()
    for _ in range(100):
        talk.wait(600)
    assert before
    assert files() == before


def rings(talk, count):
    """When each of the next rings comes, with a restart before each."""
    times = []
    for _ in range(count):
        talk.restart()
        talk.wait(0)
        with closing(Store(talk.folder, talk.clock)) as store:
            left_s = store.schedule.all()[0].timing.left_s(talk.clock)
        assert talk.wait(left_s - 1) == []
        (ring,) = talk.wait(1)
        talk.dismiss(ring)
        times.append(f"{talk.clock.now():%y-%m-%d %H:%M}")
    return ", ".join(times)


@pytest.mark.parametrize(
    ("when", "expected"),
    [
        ("every two hours", "26-03-11 16:00, 26-03-11 18:00, 26-03-11 20:00"),
        ("every day at 06:58 pm", "26-03-11 18:58, 26-03-12 18:58, 26-03-13 18:58"),
        ("every half hour", "26-03-11 14:30, 26-03-11 15:00, 26-03-11 15:30"),
        ("every eight hours starting at 6 am", "26-03-12 06:00, 26-03-12 14:00, 26-03-12 22:00"),
        ("every ten days at 9 am", "26-03-12 09:00, 26-03-22 09:00, 26-04-01 09:00"),
        ("every other monday at 7 pm", "26-03-16 19:00, 26-03-30 19:00, 26-04-13 19:00"),
        ("at 9 am every day starting april 3rd", "26-04-03 09:00, 26-04-04 09:00, 26-04-05 09:00"),
        ("on the first monday of every month at 9", "26-04-06 09:00, 26-05-04 09:00, 26-06-01 09:00"),
        ("on the last friday of each month at 9", "26-03-27 09:00, 26-04-24 09:00, 26-05-29 09:00"),
        ("on the last day of each month at noon", "26-03-31 12:00, 26-04-30 12:00, 26-05-31 12:00"),
        ("every 3 months on the 1st at 9", "26-04-01 09:00, 26-07-01 09:00, 26-10-01 09:00"),
        ("every year on february 29th at 9", "28-02-29 09:00, 32-02-29 09:00, 36-02-29 09:00"),
    ],
)
def test_repeats(talk, when, expected):
    assert "to stretch at" in talk.say(f"remind me {when} to stretch")
    assert rings(talk, 3) == expected


def test_a_moved_reminder_keeps_its_repeat(talk):
    talk.say("remind me every other monday at 7 pm to stretch")
    talk.say("move my reminder to eight")
    assert rings(talk, 2) == "26-03-16 20:00, 26-03-30 20:00"


def test_a_repeat_that_it_cannot_keep_is_refused_and_not_taken_for_the_text(talk):
    assert "didn't follow" in talk.say("remind me at nine to feed the fish twice a day")
    assert talk.actions() == []


def test_an_interval_goes_on_through_the_hour_that_comes_twice(tmp_path):
    talk = Talk(tmp_path, clock=HandClock(datetime(2026, 10, 25, 1, 10, tzinfo=LONDON, fold=1)))
    talk.say("remind me every twenty minutes to stretch")
    assert rings(talk, 3) == "26-10-25 01:30, 26-10-25 01:50, 26-10-25 02:10"


def test_an_alarm_stored_before_there_were_intervals_still_repeats(talk):
    timing = '{"local": "2026-03-12T07:00:00", "weekdays": [3], "month_day": null, "last": ""}'
    with closing(Store(talk.folder, talk.clock)) as store:
        store.database.write("INSERT INTO schedule VALUES (1, 'alarm', '', ?)", timing)
    assert rings(talk, 2) == "26-03-12 07:00, 26-03-19 07:00"


def test_a_repeat_keeps_to_its_window_and_goes_at_its_end(talk):
    talk.say("remind me every three hours from nine to five until Thursday to stretch")
    assert rings(talk, 4) == "26-03-11 15:00, 26-03-12 09:00, 26-03-12 12:00, 26-03-12 15:00"
    assert talk.say("what are my reminders") == "You have no reminders."


def test_one_day_of_a_series_is_moved_or_left_out(talk):
    for said in ("alarm for 6:30 am on weekdays", "move Friday's alarm to 8", "no alarm on Monday", "yes"):
        talk.say(said)
    assert rings(talk, 3) == "26-03-12 06:30, 26-03-13 08:00, 26-03-17 06:30"
