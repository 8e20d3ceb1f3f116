"""Whatever is said, the speaker answers, and no part of it fails."""

import logging
import tempfile
from pathlib import Path

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.replies.talking import Talk

FRAMES = (
    *("set a timer for {}", "add {} to the timer", "wake me at {}", "set an alarm for {} every {}"),
    *("remind me {} to {}", "remind me to call on the {}", "snooze for {}", "cancel the {} timer"),
    *("what is {}", "what is {} to the power of {}", "what is {} divided by {}", "square root of {}"),
    *("convert {} miles to {}", "what day is it in {}", "how many days until {}", "set the volume to {}"),
    *("add {} to the {} list", "remove {} from the list", "no, {}", "{}", "yes", "undo", "go on"),
)
PIECES = (
    *(
        "0",
        "1",
        "12",
        "13",
        "31st",
        "99",
        "0.0001",
        "1/0",
        "25:61",
        "9999",
        "9" * 12,
        "9" * 400,
        "٣",
        "²",
        "½",
    ),
    *(
        "minus",
        "point",
        "half",
        "a quarter",
        "billion",
        "hundred",
        "and",
        "past",
        "to",
        "in",
        "at",
        "percent",
    ),
    *("seconds", "minutes", "hours", "days", "weeks", "months", "years", "pm", "noon", "tomorrow", "next"),
    *("February", "monday", "month", "milk", "feet", "'; DROP", "{}", "%s", "\x1b[2J", "🙂"),
)
FILLING = st.lists(st.sampled_from(PIECES), min_size=1, max_size=3).map(" ".join)
REQUEST = st.builds(str.format, st.sampled_from(FRAMES), FILLING, FILLING)


@settings(max_examples=20, suppress_health_check=list(HealthCheck))
@given(st.lists(REQUEST, min_size=5, max_size=8))
def test_any_conversation(caplog, requests):
    caplog.clear()
    with tempfile.TemporaryDirectory() as folder:
        talk = Talk(Path(folder))
        try:
            for request in requests:
                assert talk.responder.fit(request) in ("complete", "unfinished", "open", "none")
                assert talk.say(request) is not None
            talk.wait(86_400)
        finally:
            talk.responder.close()
    assert not [record for record in caplog.records if record.levelno >= logging.ERROR], caplog.text
