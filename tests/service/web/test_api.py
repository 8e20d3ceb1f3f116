from concurrent.futures import ThreadPoolExecutor
from datetime import datetime

import pytest

from heedful.config.media import MediaSettings
from heedful.config.settings import Settings
from heedful.errors import HeedfulError
from heedful.service import everyday
from heedful.service.web.alarms import Alarms
from heedful.store.schedule import Appointment, Scheduled
from tests.replies.talking import HandClock
from tests.rig.waiting import wait_for


def test_each_phone_answers_only_its_own_question(site, phone):
    phone.call("POST", "items", {"list": "Gift list", "text": " a  kite'); -- "})
    assert phone.ask("delete my gift list").endswith("?")
    site.phone().ask("yes")
    assert phone.state()["lists"] == [
        {"name": "gift", "title": "gift", "items": [{"id": 1, "text": "a kite'); --"}]}
    ]
    phone.ask("yes")
    assert phone.state()["lists"] == []


def test_the_stream_sends_only_what_has_changed(site, phone):
    events = phone.events()
    next(event for event in events if "lists" in event)
    site.live.store.lists.add("shopping", ["milk"])
    assert set(next(event for event in events if event)) == {"lists"}


@pytest.mark.parametrize(
    ("path", "body"),
    [
        ("items", {"list": "", "text": "milk"}),
        ("items", {"list": "shopping", "text": 7}),
        ("timers", {"duration_s": 10**30}),
        ("timers", {"duration_s": True}),
        ("alarms", {"time": "25:00"}),
        ("alarms", {"time": "07:00", "weekdays": [7]}),
        ("alarms", {"time": "07:00", "date": "2001-01-01"}),
        ("alarms", {"time": "07:00", "date": "9999-12-31"}),
        ("alarms", {"time": "07:00", "kind": "reminder"}),
        ("command", {"command": "volume", "volume": 101}),
        ("announce", {"text": "Dinner"}),
    ],
)
def test_bad_input_changes_nothing(phone, path, body):
    before = phone.state()
    phone.call("POST", path, body, expect=400)
    assert phone.state() == before


@pytest.fixture
def clock():
    return HandClock()  # Wednesday 11 March, 14:00


@pytest.fixture
def alarms(site, clock):
    return Alarms(site.live.store, clock)


def due(site):
    return [entry.timing.local for entry in site.live.store.schedule.all()]


def test_an_alarm_that_is_switched_on_again_rings_at_its_next_time(site, alarms, clock):
    once, weekly = alarms.add({"time": "07:00"}), alarms.add({"time": "15:00", "weekdays": [2]})
    assert sorted(due(site)) == ["2026-03-11T15:00:00", "2026-03-12T07:00:00"]
    for alarm in (once, weekly):
        alarms.change(alarm, {"on": False})
    assert due(site) == []
    clock.advance(2 * 86_400)
    for alarm in (once, weekly):
        alarms.change(alarm, {"on": True})
    assert sorted(due(site)) == ["2026-03-14T07:00:00", "2026-03-18T15:00:00"]
    assert alarms.switched_off() == []


def test_a_new_time_keeps_a_rule_that_the_form_cannot_show(site, alarms):
    schedule = site.live.store.schedule
    alarm = schedule.put(
        Scheduled("alarm", "", Appointment(datetime(2026, 3, 20, 7).isoformat(), (4,), gap=2))
    )
    alarms.change(alarm, {"time": "08:15"})
    assert (due(site), schedule.get(alarm).timing.gap) == (["2026-03-20T08:15:00"], 2)


def test_a_refused_edit_leaves_the_alarm(site, alarms):
    reminder = alarms.add({"kind": "reminder", "label": "to call", "time": "16:00"})
    with pytest.raises(HeedfulError):
        alarms.change(reminder, {"label": ""})
    assert site.live.store.schedule.get(reminder).label == "to call"


def test_a_station_keeps_the_address_that_is_never_shown():
    settings = Settings(media=MediaSettings(stations={"Jazz": "http://radio.test/?key=hunter2"}))
    shown = everyday.form(settings)["values"]["media.stations"]
    change = everyday.checked_change({"media.stations": {**shown, "Folk": "http://folk.test"}}, settings)
    assert shown == {"Jazz": ""}
    assert change.values["media.stations"] == {**settings.media.stations, "Folk": "http://folk.test"}


def test_a_typed_list_is_the_one_that_its_name_means_aloud(phone):
    def added_to(name):
        return phone.call("POST", "items", {"list": name, "text": "milk"})["list"]

    names = ("Groceries", "To do list", "Camping list", "Trader Joe's", "C++", "露营")
    assert [*map(added_to, names)] == ["shopping", "to-do", "camping", "trader joe's", "c++", "露营"]


def test_quiet_hours_that_were_set_by_voice_show_and_can_be_cleared(site, phone):
    def hours():
        values = phone.call("GET", "settings")["values"]
        return values["quiet_hours.start"], values["quiet_hours.end"]

    phone.ask("set quiet hours from ten to seven")
    assert hours() == ("22:00", "07:00")
    with ThreadPoolExecutor() as pool:
        pool.submit(phone.call, "PATCH", "settings", {"quiet_hours.start": None, "quiet_hours.end": None})
        wait_for(lambda: site.changes)[0].done.set_result(None)
    assert hours() == (None, None)


@pytest.mark.parametrize(("main", "also"), [("en", "ko"), ("ko", "en")])
def test_a_house_of_two_languages_is_typed_to_in_either(open_site, main, also):
    phone = open_site(language=main, also=also).phone()
    assert phone.ask("what is six times seven") == "That's 42."
    assert "42" in (reply := phone.ask("6 곱하기 7은 얼마야")) and not reply.isascii()
    assert phone.ask("add 된장찌개 재료 세트 to my list").startswith("I added")
    assert "added" not in phone.ask("쇼핑 목록에 peanut butter cookies and marshmallows 추가해 줘")
    assert phone.state()["lists"][0]["items"][0]["text"] == "된장찌개 재료 세트"
    assert phone.ask("타이머 맞춰 줘").endswith("?")
    assert not phone.ask("10").isascii()


def test_an_item_is_one_however_its_letters_are_composed(phone):
    for text in ("cr\xe8me", "cre\u0300me"):
        assert phone.call("POST", "items", {"list": "shopping", "text": text})["id"] == 1
