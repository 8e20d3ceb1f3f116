"""Hardware in the loop: see docs/hardware-tests.md."""

import re
import time

import pytest

from tests.rig.service import user_saying
from tests.rig.waiting import wait_for

pytestmark = pytest.mark.realtime

STORY = (
    "The lighthouse keeper climbed the long spiral stairs every evening and lit the great lamp. "
    "Far below him the fishing boats came home one after another through the narrow channel. "
    "He wrote the name of each one in a green book that lay open on the table by the window."
)


def test_the_reference_is_alive(bench, measured):
    assert measured["reference"]["verdict"] == "ok", measured["reference"]["text"]
    assert (bench.reference or "") in measured["reference"]["text"]


def test_echo_is_removed_and_nothing_clips(measured):
    for topic in ("echo removed", "clipping"):
        assert measured[topic]["verdict"] == "ok", measured[topic]["text"]


def test_a_flush_ends_the_sound(bench, measured):
    took = re.search(r"(\d+) ms", measured["flush"]["text"])
    if not took:
        pytest.skip(measured["flush"]["text"])
    # The virtual card shares its processor with other work, so there only a gross fault counts.
    assert int(took[1]) <= (400 if bench.reference else 50)


def test_it_does_not_interrupt_itself(speaker):
    mark = speaker.mark()
    speaker.run("say", "Say stop, or wait, or hey Jarvis, and I will be quiet. Stop! Hold on. That's enough.")
    wait_for(lambda: speaker.notes("reply_finished", mark) or speaker.notes("stopped", mark), "the end")
    assert speaker.notes("stopped", mark) + speaker.notes("woke", mark) + speaker.notes("request", mark) == []


def test_a_second_loudspeaker_can_interrupt_it(bench, speaker):
    words = user_saying("Wait, what time is it?")
    mark, before = speaker.mark(), len(speaker.cut_replies())
    speaker.run("say", STORY)
    speaker.wait_for_note("reply_started", mark)
    time.sleep(1.5)
    bench.say(words)
    assert "time" in speaker.wait_for_note("request", mark)["text"].lower()
    (cut,) = wait_for(lambda: speaker.cut_replies()[before:], "the cut reply")
    assert cut["text"].startswith("The lighthouse")
    assert cut["unheard"].endswith("by the window.")


def test_the_button_starts_listening_and_the_led_shows_it(speaker, button, led):
    wait_for(led.low, "the LED to be dark")
    button.set(False)
    speaker.wait_until("listening")
    button.set(True)
    wait_for(lambda: not led.low(), "the LED to light")
    speaker.run("stop")
    wait_for(led.low, "the LED to go dark")


def test_the_button_cuts_a_reply_and_held_it_mutes(speaker, button):
    mark, before = speaker.mark(), len(speaker.cut_replies())
    speaker.run("say", STORY)
    speaker.wait_for_note("reply_started", mark)
    time.sleep(1.0)
    button.set(False)
    assert speaker.wait_for_note("stopped", mark)["reason"] == "button"
    speaker.wait_until("muted")
    (cut,) = wait_for(lambda: speaker.cut_replies()[before:], "the cut reply")
    assert cut["unheard"].endswith("by the window.")
