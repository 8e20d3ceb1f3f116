"""Against wyoming-faster-whisper, with Whisper base."""

import csv
import statistics
import time

import pytest

from heedful.audio.files import read_audio
from heedful.audio.samples import RATE, resample
from heedful.config.integrations import WyomingSettings
from heedful.config.settings import Settings
from heedful.hearing.remote import load_remote
from heedful.models.catalogue import SCENE_VOICE
from heedful.replies.matching.tokens import words_of
from heedful.service.connections import check_connections
from heedful.speaking.piper_voice import load_voice
from tests.servers.processes import Whisper
from tests.servers.scenes import replay

pytestmark = pytest.mark.long

SCENE = """
duration_s = 7
[[sound]]
at_s = 1
say = "Hey Jarvis, add bread to the shopping list."
level_db = -26
"""


@pytest.fixture(scope="module")
def whisper(tmp_path_factory):
    with Whisper(tmp_path_factory.mktemp("whisper")) as server:
        yield server


@pytest.fixture(scope="module")
def question():
    speech = load_voice(Settings(), SCENE_VOICE, steady=True).speak("Where is my order?")
    return resample(speech.audio, speech.rate, RATE)


def settings(whisper, timeout_s=30):
    return Settings(wyoming=WyomingSettings(f"tcp://127.0.0.1:{whisper.port}", timeout_s=timeout_s))


def test_real_requests_are_transcribed(whisper, corpus):
    with (corpus / "manifest.csv").open() as file:
        clips = [row for row in csv.DictReader(file) if row["path"].startswith("request/home")][::6]
    remote, exact, delays = load_remote(settings(whisper)), 0, []
    for clip in clips:
        began = time.monotonic()
        text = remote.transcribe(read_audio(corpus / clip["path"]))
        delays.append(time.monotonic() - began)
        exact += words_of(text) == words_of(clip["text"])
    print(f"{exact} of {len(clips)} word for word; median {statistics.median(delays):.2f} s")
    assert exact >= len(clips) / 2


def test_a_late_answer_is_dropped_and_never_taken_for_the_next(whisper, question):
    assert load_remote(settings(whisper, 0.05)).transcribe(question[: RATE // 2]) is None
    assert words_of(load_remote(settings(whisper)).transcribe(question)) == ["where", "is", "my", "order"]
    assert next(check_connections(settings(whisper))).ok


def test_a_spoken_request_goes_to_the_server_once_and_works_without_it(whisper, tmp_path):
    def transcripts():
        return (whisper.folder / "log").read_text().lower().count("shopping list")

    (tmp_path / "list.toml").write_text(SCENE)
    config = f'[wyoming]\nurl = "tcp://127.0.0.1:{whisper.port}"\ntimeout_s = 30'
    _, history = replay(tmp_path / "list.toml", config, tmp_path)
    assert "shopping list" in history[0]["actions"][0]["summary"]
    assert transcripts() == 1
    whisper.stop(kill=True)
    _, history = replay(tmp_path / "list.toml", config, tmp_path)
    assert "shopping list" in history[0]["actions"][0]["summary"]
