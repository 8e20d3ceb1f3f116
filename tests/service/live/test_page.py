"""The page in a real browser, against `heedful run`. HEEDFUL_SCREENSHOTS names a folder for pictures."""

import io
import json
import os
import re
import zipfile
from pathlib import Path

import pytest
from selenium.common import WebDriverException
from selenium.webdriver.common.by import By
from selenium.webdriver.support.select import Select

from tests.fakes.servers import free_port
from tests.rig.phone import Client, phone_browser
from tests.rig.service import Daemon, user_saying
from tests.rig.virtual_card import NO_ECHO_DB, VirtualCard
from tests.rig.waiting import wait_for

pytestmark = pytest.mark.realtime

HOSTILE = "<img src=x onerror=\"document.title='run'\">"
NEWS = (
    "The parcel will come at seven this evening. The driver will ring the bell twice, and if nobody is in, "
    "he will leave it with the neighbours at number twelve, who have a key to the porch."
)
PASTE = """const clipboardData = new DataTransfer();
clipboardData.setData("text", arguments[1]);
arguments[0].dispatchEvent(new ClipboardEvent("paste", {clipboardData, bubbles: true, cancelable: true}));"""


class Page:
    def __init__(self, browser, daemon, card, port):
        self.browser, self.daemon, self.card, self.port = browser, daemon, card, port

    def link(self):
        return json.loads(self.daemon.run("pair", "--json"))["link"]

    def find(self, selector):
        return self.browser.find_element(By.CSS_SELECTOR, selector)

    def shows(self, selector, text):
        def there():
            try:
                return text in self.find(selector).text
            except WebDriverException:
                return False

        wait_for(there, f"{text!r} in {selector}", 120)

    def tap(self, selector):
        element = self.find(selector)
        self.browser.execute_script("arguments[0].scrollIntoView({block: 'center'})", element)
        element.click()

    def type(self, selector, text):
        self.find(selector).send_keys(text)

    def tab(self, name):
        self.find(f'nav a[href="#{name}"]').click()
        wait_for(self.find(f'[data-tab="{name}"]').is_displayed)

    def look(self, name):
        """It must fit the screen, and every control must have a name for a screen reader."""
        for text_size in ("200%", ""):
            self.browser.execute_script("document.documentElement.style.fontSize = arguments[0]", text_size)
            assert self.browser.execute_script("return document.documentElement.scrollWidth") <= 360
        tree = self.browser.execute_cdp_cmd("Accessibility.getFullAXTree", {})["nodes"]
        roles = ("button", "textbox", "checkbox", "switch", "slider", "combobox", "link")
        controls = [node for node in tree if node.get("role", {}).get("value") in roles]
        assert controls and all(node["name"]["value"] for node in controls)
        if folder := os.environ.get("HEEDFUL_SCREENSHOTS"):
            for scheme in ("dark", "light"):
                features = [{"name": "prefers-color-scheme", "value": scheme}]
                self.browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": features})
                self.browser.save_screenshot(str(Path(folder, f"{name}-{scheme}.png")))


@pytest.fixture(scope="module")
def visit(tmp_path_factory):
    port = free_port()
    config = f'web.listen = "127.0.0.1:{port}"\nmqtt.name = "Kitchen"'
    with (
        VirtualCard(NO_ECHO_DB) as card,
        Daemon(card, tmp_path_factory.mktemp("page"), config) as daemon,
        phone_browser() as browser,
    ):
        daemon.wait_until("idle")
        yield Page(browser, daemon, card, port)


@pytest.fixture
def page(visit):
    if not visit.browser.get_cookies():
        visit.browser.get(visit.link())
    visit.shows("#name", "Kitchen")
    yield visit
    assert [entry for entry in visit.browser.get_log("browser") if entry["source"] != "network"] == []


def test_pairing_by_the_button_and_a_spoken_code(visit):
    daemon = visit.daemon
    daemon.ask("add a secret present to my gift list")
    daemon.call("stop")
    visit.browser.get(f"http://127.0.0.1:{visit.port}/")
    visit.shows("#pairing", "Pair this phone")
    assert not re.search("secret present|Kitchen", visit.browser.page_source)
    visit.tap("#pair-ask")
    visit.shows("#pair-help", "press the speaker’s button")
    visit.look("pairing")
    mark = daemon.mark()
    daemon.call("press")
    daemon.wait_for_note("reply_started", mark)
    daemon.call("stop")
    text = " ".join(daemon.wait_for_note("stopped", mark)["text"].values())
    code = "".join(re.findall(r"\d", text)[:6])
    visit.type("#pair-code", f"{(int(code) + 1) % 10**6:06}\n")
    visit.shows("#pair-form .error", "wrong")
    visit.find("#pair-code").clear()
    visit.type("#pair-code", f"{code}\n")
    visit.shows("#name", "Kitchen")


def test_lists_follow_speech_and_taps(page):
    page.tab("lists")
    page.card.say(user_saying("Hey Jarvis, add bananas to my shopping list."))
    wait_for(
        lambda: page.browser.find_elements(By.CSS_SELECTOR, "#items input"), "the item, however it was heard"
    )
    page.tap("#items input")
    page.shows("#items", "Nothing on this list")
    for text in ("milk", "eggs", "sourdough bread", HOSTILE, "tomatoes"):
        page.type("#add-item input", f"{text}\n")
        page.shows("#items", text)
    assert page.browser.title == "Kitchen"
    page.tap("#items li:nth-child(4) input")
    page.shows("#toast", f"Ticked off {HOSTILE}")
    page.tap("#toast button")
    page.shows("#items", HOSTILE)
    page.type("#items li:nth-child(4) input", " ")
    wait_for(lambda: HOSTILE not in page.find("#items").text)
    assert page.browser.switch_to.active_element == page.find("#items li:nth-child(4) input")
    page.browser.execute_script("document.activeElement.blur(); toast.replaceChildren()")
    page.look("lists")
    page.tap("#share")
    shared = page.find("#share-text").get_property("value")
    assert shared == "Shopping\n- milk\n- eggs\n- sourdough bread\n- tomatoes"
    page.look("share")
    page.tap("#share-dialog [data-close]")
    page.browser.execute_script(PASTE, page.find("#add-item input"), "Cake\r\n- 2 lemons\r\n\r\n• flour\r\n")
    page.shows("#toast", "Added 2 items")
    page.shows("#items", "tomatoes\n2 lemons\nflour")


def test_timers_sound_and_questions(page):
    page.tab("home")
    page.type("#quick input", "set a pasta timer for nine minutes\n")
    page.shows("#timers", "Pasta")
    first = page.find("#timers .big").text
    wait_for(lambda: page.find("#timers .big").text != first)
    page.type("#quick input", "play white noise\n")
    page.shows("#track", "noise")
    page.look("home")
    page.tap('[aria-label="Stop playing"]')
    wait_for(lambda: not page.find("#playing").is_displayed())
    page.tap('[aria-label="Pause Pasta"]')
    page.shows("#timers", "paused")
    page.tap("#mute")
    page.daemon.wait_until("muted")
    page.tap("#mute")
    page.daemon.call("volume", volume=64)
    page.shows("#volume-shown", "64")
    page.browser.execute_script("scrollTo(0, 0)")
    page.type("#quick input", "delete my gift list\n")
    page.shows("#pending", "gift list")
    page.look("question")
    page.tap("#pending .primary")
    wait_for(lambda: not page.find("#pending").text)
    assert "gift" not in page.daemon.ask("what lists do I have")
    page.daemon.call("stop")


def test_alarms_are_added_edited_and_switched_off(page):
    page.tab("alarms")
    page.tap("#new-alarm")
    for day in ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday"):
        page.tap(f'[aria-label="{day}"]')
    page.look("alarm")
    page.type("#alarm-dialog [name=label]", "work\n")
    page.shows("#alarm-rows", "weekday")
    [alarm] = json.loads(page.daemon.run("alarms", "--json"))
    assert (alarm["label"], alarm["due"][11:16], len(alarm["repeats"])) == ("work", "07:00", 5)
    page.daemon.ask("remind me to put the bins out every Tuesday at 8 pm")
    page.daemon.call("stop")
    page.shows("#reminder-rows", "bins")
    page.tap("#alarm-rows [role=switch]")
    wait_for(lambda: "work" not in page.daemon.run("alarms"))
    page.look("alarms")
    page.tap("#alarm-rows .alarm")
    page.tap("#alarm-delete")
    page.shows("#alarm-rows", "No alarms")


def test_typing_cuts_nothing_and_an_interruption_shows(page):
    daemon = page.daemon
    page.tab("talk")
    daemon.wait_until("idle")
    mark = daemon.mark()
    daemon.call("say", text=NEWS)
    daemon.wait_for_note("reply_started", mark)
    page.type("#ask input", "what is six times seven\n")
    page.shows("#turns", "42")
    assert daemon.notes("stopped", mark) == []
    page.card.say(user_saying("Hey Jarvis, what time is it?"))
    page.shows("#turns li:has(.unheard) .unheard", "porch")
    wait_for(lambda: daemon.notes("reply_finished", mark))
    page.look("talk")
    daemon.call("stop")
    here, why = page.browser.current_url, page.find("#turns li:has(.unheard) a")
    page.browser.get(why.get_property("href"))
    page.shows("li[aria-current]", "parcel")
    assert page.browser.execute_script("return origin") == "null"  # so it has no use of the pairing
    if folder := os.environ.get("HEEDFUL_SCREENSHOTS"):
        page.browser.save_screenshot(str(Path(folder, "why.png")))
    page.browser.get(here)


def test_settings_are_checked_and_outlast_a_restart(page):
    daemon = page.daemon
    page.tab("settings")
    phone = Client(page.port, page.browser.get_cookie("heedful")["value"])
    for unfit, why in (
        ({"quiet_hours.start": "22:00"}, "quiet_hours.end"),
        ({"wake.word": "open sesame"}, "does not know"),
        ({"voice.model": "../elsewhere"}, "not a voice"),
    ):
        assert why in phone.call("PATCH", "settings", unfit, expect=400)["error"]
    assert not (daemon.state / "chosen-settings.json").exists()
    Select(page.find('[name="conversation.barge_in"]')).select_by_value("patient")
    page.tap("#everyday .primary")
    page.shows("#toast", "Applied")
    wait_for(lambda: daemon.status().get("barge_in") == "patient")
    daemon.wait_until("idle")
    page.shows("#phase", "hey jarvis")
    page.browser.execute_script("scrollTo(0, 0); toast.replaceChildren()")
    page.look("settings")
    page.tap("#new-station")
    page.type("#station-dialog [name=station]", "Jazz")
    page.type("#station-dialog [name=address]", "http://127.0.0.1:9/live?key=hunter2\n")
    page.shows("#stations", "Jazz")
    wait_for(lambda: daemon.log().count("ready: say") == 3)
    assert phone.call("GET", "settings")["values"]["media.stations"] == {"Jazz": ""}
    page.tap("#doctor")
    page.shows("#findings", "Checks passed")
    page.browser.execute_script("findings.scrollIntoView({block: 'center'})")
    page.look("health")
    with phone.send("GET", "/api/backup") as response, zipfile.ZipFile(io.BytesIO(response.read())) as backup:
        assert b"patient" in backup.read("chosen-settings.json")

    page.tab("home")
    daemon.stop()
    page.shows("#offline", "Can’t reach the speaker")
    page.look("offline")
    assert "Traceback" not in daemon.log()
    daemon.start()
    assert daemon.wait_until("idle")["barge_in"] == "patient"
    page.shows("#phase", "hey jarvis")


def test_a_removed_phone_shows_nothing_more(page):
    [phone] = json.loads(page.daemon.run("pair", "--list", "--json"))
    page.daemon.run("pair", "--remove", phone["id"])
    page.daemon.ask("add pepper to my shopping list")
    page.shows("#pairing", "Pair this phone")
    wait_for(lambda: "Kitchen" not in page.browser.page_source)
