"""Requests spoken into the simulated room, and recordings that are no requests."""

from functools import cache

import pytest

from heedful.audio.files import read_audio
from heedful.audio.samples import RATE
from heedful.bench.understanding.by_ear import Listener
from heedful.config.settings import Settings
from heedful.hearing.recognisers import load_recogniser
from tests.replies.talking import Talk
from tests.replies.wording_trial import triggering, unrelated_speech


@cache
def _listener():
    return Listener(Settings())


@pytest.mark.parametrize(
    ("said", "reply"),
    [
        (
            "Add eggs to the shopping list and turn off the lamp.",
            "your shopping list. I can't do",
        ),
        ("Remind me in six months to see the dentist.", "on Friday, September 11"),
        ("Add milk to the shopping list oh never mind.", "Okay, I won't."),
        ("What is a million and a half divided by three?", "500,000"),
    ],
)
def test_spoken_requests_are_taken_whole(talk, said, reply):
    assert reply in talk.say(_listener().heard(said))


@pytest.mark.long
def test_unrelated_recordings_trigger_a_skill_at_most_once_in_a_hundred(corpus, tmp_path):
    """Each is recognised whole and treated as if the wake word had led it, which is the worst case."""
    recogniser, talk = load_recogniser(Settings()), Talk(tmp_path)
    texts = [
        recogniser.transcribe(number, read_audio(corpus / row["path"])[: 15 * RATE], True)
        for number, row in enumerate(unrelated_speech(corpus))
    ]
    triggered = triggering(talk, texts)
    print(f"{len(triggered)} of {len(texts)} recordings triggered a skill: {triggered}")
    assert len(triggered) <= 0.01 * len(texts)
