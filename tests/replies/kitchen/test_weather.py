import json
import subprocess
import sys
import time
from itertools import count

import pytest

from heedful.config.settings import Settings
from heedful.config.weather import WeatherSettings
from heedful.conversation.exchange import Request
from heedful.doctor.sources import check_sources
from tests.fakes.home_assistant import FlakyHome
from tests.replies.kitchen.serving import open_meteo, serving

SORRY = "Sorry, I can't get the forecast right now."


@pytest.fixture
def server():
    with serving(open_meteo) as server:
        yield server


@pytest.fixture
def leeds(speaker, server):
    return speaker(weather=WeatherSettings("Leeds", url=server.url, timeout_s=2))


def test_it_answers_what_was_asked(leeds):
    for question, answer in {
        "what's the temperature": "It's 12 degrees, with some cloud.",
        "what's the temperature in Fahrenheit": "It's 54 degrees,",
        "what's the weather tomorrow": "Tomorrow, expect rain, with a high of 12 and a low of 5.",
        "and on Sunday?": "On Sunday, expect snow,",
        "do I need an umbrella": "No. I don't expect rain today.",
        "do I need an umbrella tomorrow": "Yes. Rain is likely tomorrow, from about 3 PM.",
        "will it rain tomorrow morning": "I don't expect rain tomorrow morning.",
        "will it rain on Sunday": "Snow is likely on Sunday.",
        "when will it snow": "Snow is likely on Sunday.",
        "how windy is it": "The wind is at 10 miles an hour.",
        "when is sunrise": "The sun rises at 6:30 AM tomorrow.",
        "when does the sun set": "The sun sets at 6:02 PM today.",
        "when is sunset in Tokyo": "The sun sets in Tokyo at 6:02 PM tomorrow.",
        "what's the temperature in Paris": "It's 12 degrees in Paris, France,",
        "what's the temperature in Paris, Texas": "It's 12 degrees in Paris, Texas,",
        "what's the temperature in Little Snoring": "It's 12 degrees in Little Snoring,",
        "what's the weather in Zzyzzq": "I can't find a place called Zzyzzq.",
        "what's the weather on June 3rd": "My forecast only goes as far as March 24.",
        "what was the weather yesterday": "I only have the forecast",
        "what's the UV index on Sunday": "The forecast doesn't say.",
    }.items():
        assert leeds.say(question).startswith(answer), question
    assert leeds.say("what's the forecast for the week").count("expect") == 7
    assert "degrees" not in leeds.say("what's the temperature in the bedroom")


def test_it_asks_once_and_tells_no_more_than_it_must(leeds, server):
    leeds.responder.preview(Request("what's the weather"))
    assert (leeds.responder.rehearse("what's the weather"), server.asked) == ("", [])
    said = leeds.say("what's the weather")
    leeds.restart()
    assert leeds.responder.rehearse("what's the weather") == leeds.say("what's the weather") == said
    assert len(server.asked) == 2
    assert "latitude=53.8&longitude=-1.55&" in server.asked[1].path


def test_offline_it_gives_the_last_forecast_with_its_age(leeds, server):
    leeds.say("what's the weather")
    server.answer = lambda request: (503, {}, b"")
    leeds.wait(4 * 3600)
    old = "I can't get a new forecast, so this one is from 4 hours ago. It's 10 degrees, with some cloud."
    assert leeds.say("what's the temperature") == leeds.say("what's the temperature") == old
    assert len(server.asked) == 3
    leeds.wait(20 * 86_400)
    assert leeds.say("what's the weather") == SORRY


def trickle(request):
    return (time.sleep(0.02) or b" " for _ in count())


def too_hot(request):
    answer = json.loads(open_meteo(request))
    answer["daily"]["temperature_2m_max"] = [900] * 14
    return json.dumps(answer).encode()


@pytest.mark.parametrize(
    "answer",
    [
        trickle,
        too_hot,
        lambda request: b"<html>Log in to the Wi-Fi</html>",
        lambda request: b'{"utc_offset_seconds": 0, "current": [], "daily": 7}',
        lambda request: b"[" * 100_000,
        lambda request: (b"0" * 65_536 for _ in count()),
        lambda request: (302, {"Location": request.path}, b""),
    ],
)
def test_a_slow_or_lying_server_costs_one_apology(speaker, server, answer):
    server.answer = answer
    talk = speaker(weather=WeatherSettings(latitude=53.8, longitude=-1.5, url=server.url, timeout_s=0.3))
    assert talk.say("what's the weather") == SORRY


def test_units_follow_the_home_country(speaker, server):
    talk = speaker(weather=WeatherSettings("Paris, TX", url=server.url))
    assert talk.say("what's the temperature in Leeds").startswith("It's 54 degrees in Leeds")


def test_an_own_server_is_asked_for_places_too():
    assert WeatherSettings(url="http://box:8080/v1/forecast").places == "http://box:8080/v1/search"
    assert WeatherSettings().places == "https://geocoding-api.open-meteo.com/v1/search"


class HomeWithWeather(FlakyHome):
    def _answers(self, command, fault):
        halves = [("2026-03-12T06:00:00+00:00", 59, "rainy"), ("2026-03-12T18:00:00+00:00", 41, "cloudy")]
        rows = [dict(zip(("datetime", "temperature", "condition"), each, strict=True)) for each in halves]
        yield {
            "type": "result",
            "success": True,
            "result": {"response": {"weather.home": {"forecast": rows}}},
        }
        about = {"temperature": 50, "temperature_unit": "°F", "supported_features": 4}
        yield {"type": "event", "event": {"a": {"weather.home": {"s": "sunny", "a": about}}}}


def test_home_assistant_s_entity_is_a_source(speaker, tmp_path):
    with HomeWithWeather(tmp_path) as home:
        talk = speaker(weather=WeatherSettings(entity="weather.home"), home_assistant=home.settings())
        assert talk.say("what's the temperature") == "It's 50 degrees, with clear skies."
        assert talk.say("weather tomorrow") == "Tomorrow, expect rain, with a high of 59 and a low of 41."
        assert talk.say("what's the weather in Paris").startswith("I only have the weather for home.")


def test_with_no_place_it_says_what_turns_it_on(speaker):
    assert "put your town in my settings" in speaker().say("will it rain tomorrow")


def test_doctor_tries_the_place(server):
    (good,), (bad,) = (
        check_sources(Settings(weather=WeatherSettings(place, url=server.url))) for place in ("Leeds", "Leds")
    )
    assert (good.verdict, bad.verdict) == ("ok", "fault")
    assert "Open-Meteo" in good.text


def test_what_is_not_set_up_is_not_imported():
    program = "import sys, heedful.replies.responder; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", program], capture_output=True, text=True, check=True
    ).stdout.split()
    unwanted = (
        "icalendar",
        "markdown_it",
        *(f"heedful.replies.skills.{name}." for name in ("weather", "agenda", "recipes")),
    )
    assert not [name for name in loaded if name.startswith(unwanted)]
