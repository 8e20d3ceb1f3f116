"""`heedful explain` on a real replay, in the terminal and in a real browser."""

import json
import os
import shutil

import pytest
from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

from heedful.bench.speed.on_card import own_daemon
from heedful.cli.main import main
from heedful.config.places import socket_path
from heedful.explain.account import gather
from heedful.explain.narration import narrate
from heedful.service.client import call
from tests.rig.virtual_card import VirtualCard
from tests.rig.waiting import wait_for

SCENE = """
duration_s = 9
reply = "Your order will arrive at 7 PM. The delivery partner is Ravi. You can track the order in the app."
user_level_db = -26
[[sound]]
at_s = 1.5
say = "Okay, okay, yes."
[[sound]]
at_s = 4.6
say = "Wait, what time is it?"
"""
HOSTILE = "<img src=x onerror=\"document.title='run'\">$start\x1b[2J"


@pytest.fixture(scope="module")
def replayed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("explain")
    (folder / "order.toml").write_text(SCENE)
    (folder / "config.toml").write_text('[hearing]\nrecogniser = "moonshine"\n')
    options = ["--out", str(folder), "--steady", "--config", str(folder / "config.toml")]
    assert main(["replay", str(folder / "order.toml"), *options]) == 0
    return folder / "order"


@pytest.fixture(scope="module")
def browser():
    chromium, driver = shutil.which("chromium"), shutil.which("chromedriver")
    assert chromium and driver, "install chromium and chromium-driver, or run scripts/setup --tests"
    options = webdriver.ChromeOptions()
    options.binary_location = chromium
    quiet = ["disable-background-networking", "disable-component-update", "disable-sync", "disable-quic"]
    flags = ["headless", "disable-gpu", "no-first-run", "window-size=1280,900", "mute-audio", *quiet]
    for flag in [*flags, "host-resolver-rules=MAP * ~NOTFOUND", *["no-sandbox"] * (os.geteuid() == 0)]:
        options.add_argument(f"--{flag}")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as browser:
        yield browser


def save(folder, notes):
    (folder / "events.jsonl").write_text("".join(json.dumps(note) + "\n" for note in notes))


def test_it_says_why_it_talked_on_and_why_it_stopped(replayed, capsys):
    capsys.readouterr()
    assert main(["explain", str(replayed)]) == 0
    text = " ".join(capsys.readouterr().out.split())
    cut = json.loads((replayed / "history.json").read_text())[0]
    assert f'Heard: "{cut["text"]}"' in text
    assert f'Never played: "{cut["unheard"]}"' in text
    assert text.index("It talked on at") < text.index("It stopped") < text.index("The request was")


def test_the_timeline_shows_and_plays_the_scene(replayed, browser, tmp_path):
    page = tmp_path / "alone.html"
    assert main(["explain", str(replayed), "--html", str(page)]) == 0
    assert page.stat().st_mode & 0o077 == 0
    browser.get(page.as_uri())

    def find(selector):
        return browser.find_elements(By.CSS_SELECTOR, selector)

    def texts(selector):
        return " ".join(element.get_attribute("textContent") for element in find(selector))

    cut = json.loads((replayed / "history.json").read_text())[0]
    assert texts(".words .heard").startswith(cut["text"])
    assert texts(".words .talked_over").startswith(cut["talked_over"])
    assert texts(".words .unheard").startswith(cut["unheard"])
    assert "ignore: " in texts(".verdicts .label")
    assert "okay" in texts(".partials .label").lower()
    assert all(path.rect["height"] > 10 for path in find(".speaker path, .room path"))
    ticks = [tick.rect["x"] for tick in find(".tick")]
    assert ticks[1] < find(".duck")[0].rect["x"] < ticks[2]

    (audio,) = find("audio")
    WebDriverWait(browser, 60).until(lambda _: audio.get_property("readyState"))
    assert audio.get_property("duration") > 7
    button = find("button[data-t]")[2]
    button.click()
    assert audio.get_property("currentTime") == pytest.approx(float(button.get_attribute("data-t")), abs=0.01)
    assert find("#playhead")[0].rect["x"] == pytest.approx(find(".utterance")[1].rect["x"], abs=3)
    assert browser.execute_script("return performance.getEntriesByType('resource').length") == 0
    assert browser.get_log("browser") == []


def test_what_was_said_stays_text(browser, tmp_path, capsys):
    save(
        tmp_path,
        [
            {"t": 1, "type": "partial", "utterance": 1, "text": HOSTILE},
            {"t": 2, "type": "verdict", "utterance": 1, "verdict": HOSTILE, "reason": HOSTILE},
            {"t": 3, "type": "reply_finished", "reply": 2, "words": [[HOSTILE, 0, 1]]},
        ],
    )
    assert main(["explain", str(tmp_path)]) == 0
    assert "\x1b" not in capsys.readouterr().out
    browser.get((tmp_path / "explain.html").as_uri())
    assert browser.find_elements(By.CSS_SELECTOR, "img, audio, [onerror]") == []
    assert browser.find_element(By.CSS_SELECTOR, ".words .heard").get_attribute("textContent") == HOSTILE


def reply(number, at):
    return [
        {"t": at, "type": "reply_started", "reply": number},
        {"t": at + 1, "type": "reply_finished", "reply": number, "words": [[f"Reply{number}.", 0, 1]]},
    ]


def test_only_the_last_replies_with_what_led_to_them_and_why_nothing_stopped_them():
    request = {"t": 4, "type": "request", "utterance": 2, "text": "again"}
    asked, replied = narrate(gather([*reply(1, 0), request, *reply(3, 5)]).last(1))
    assert asked.lines == ['The request was "again"']
    assert replied.lines[0] == 'Heard: "Reply3."'
    assert "noticed no speech" in replied.lines[-1]


def test_the_wake_word_alone_is_no_failed_request():
    notes = [
        {"type": "woke"},
        {"type": "partial", "text": ""},
        {"type": "turn_dropped", "meaning": "nothing"},
    ]
    (passage,) = narrate(gather({"t": 1, "utterance": 1, **note} for note in notes))
    assert (passage.heading, passage.lines) == ("The wake word", ["It listened for a request."])


@pytest.mark.parametrize("line", ["{", "[]", '{"t": "x", "type": "woke"}', '{"t": NaN, "type": "woke"}'])
def test_a_damaged_log_is_named(tmp_path, capsys, line):
    (tmp_path / "events.jsonl").write_text(line)
    assert main(["explain", str(tmp_path)]) == 1
    assert "events.jsonl is not as heedful wrote it" in capsys.readouterr().err


def test_a_wrong_folder_or_no_daemon_says_what_to_name(replayed, capsys):
    assert main(["explain", str(replayed.parent)]) == 1
    assert f"such as {replayed}" in capsys.readouterr().err
    assert not socket_path().exists()
    assert main(["explain"]) == 3
    assert "or name a folder" in capsys.readouterr().err


@pytest.mark.realtime
def test_the_running_speaker_is_explained_and_nothing_is_written_unasked(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    with VirtualCard() as card:
        for name, value in card.environment.items():
            monkeypatch.setenv(name, value)
        with own_daemon(None) as daemon:
            daemon.wait_until_ready()
            call("say", text="This is a long announcement. " * 20)
            wait_for(lambda: any(note["type"] == "reply_started" for note in call("notes")), "the reply")
            call("stop")
            wait_for(lambda: any(note["type"] == "stopped" for note in call("notes")), "the stop")
            assert main(["explain"]) == 0
            assert "because a stop command came" in " ".join(capsys.readouterr().out.split())
            assert not list(tmp_path.rglob("*.html"))
            assert main(["explain", "--html", "why.html"]) == 0
    page = (tmp_path / "why.html").read_text()
    assert "There is no audio" in page
    assert 'class="word unheard"' in page
    assert '<path d="M' in page
