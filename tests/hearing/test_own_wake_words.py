"""Several wake words at once, and the owner's own microWakeWord models."""

import json
import shutil

import numpy as np
import pytest

from heedful.audio.samples import BLOCK, RATE, silence
from heedful.bench.replay import Replayer, Stage
from heedful.bench.scene import at_level, spoken
from heedful.config.hearing import WakeSettings
from heedful.config.settings import Settings, load_settings
from heedful.errors import ConfigError
from heedful.hearing.micro_wake_word import BUILT_IN
from heedful.hearing.recognisers import load_recogniser
from heedful.hearing.wake_check import load_wake_check
from heedful.hearing.wake_word import load_wake_word
from heedful.models.catalogue import SCENE_VOICE
from heedful.service.engines import load_engines
from heedful.service.scheduler import STEADY
from heedful.speaking.piper_voice import load_voice

MYCROFT = BUILT_IN["hey mycroft"]


@pytest.fixture(scope="module")
def said():
    voice = load_voice(Settings(), SCENE_VOICE, steady=True)
    return lambda text: at_level(spoken(voice, text), -26)


def words_heard(engine, audio):
    padded = np.concatenate([silence(RATE), audio, silence(RATE)])
    return [engine.heard for at in range(0, len(padded), BLOCK) if engine.hear(padded[at : at + BLOCK])]


@pytest.fixture
def configured(tmp_path):
    shutil.copy(MYCROFT.with_suffix(".tflite"), tmp_path / "own.tflite")

    def load(text):
        (tmp_path / "heedful.toml").write_text(text)
        return load_settings(tmp_path / "heedful.toml")

    return load


@pytest.mark.parametrize(
    ("engine", "also"),
    [("porcupine", "computer"), ("microwakeword", "hey mycroft"), ("auto", "Hey Mycroft")],
)
def test_each_word_wakes_it_and_is_named(said, engine, also):
    listener = load_wake_word(WakeSettings(engine=engine, also=(also,)))
    assert words_heard(listener, said("Hey Jarvis.")) == ["hey jarvis"]
    assert words_heard(listener, said(f"{also}.")) == [also]
    assert words_heard(listener, said("The harvest is over, so what is the charge?")) == []


def test_a_request_after_another_wake_word_is_answered_without_it(said):
    settings = Settings(wake=WakeSettings(also=("computer",)))
    sounds = np.concatenate([silence(RATE), said("Computer, what is twelve times fourteen?")])
    stage = Stage(len(sounds) / RATE + 2, sounds=sounds)
    result = Replayer(settings, load_engines(settings, steady=True)).run(stage, STEADY)
    assert [note.fields["word"] for note in result.notes if note.type == "woke"] == ["computer"]
    assert result.history[0]["text"].lower().startswith("what")


def test_the_second_opinion_names_its_word_too(said):
    settings = Settings(wake=WakeSettings(also=("computer",)))
    check = load_wake_check(settings, load_wake_word(settings.wake), load_recogniser(settings))
    for word in settings.wake.words:
        assert check(np.concatenate([silence(RATE // 4), said(f"{word}.")]))
        assert check.heard == word


@pytest.mark.parametrize("file", ["own.tflite", "Own.JSON"])
def test_a_model_of_ones_own_can_be_the_only_word_and_outlives_its_file(said, configured, tmp_path, file):
    manifest = json.loads(MYCROFT.read_text()) | {"model": "https://example.org/v2/own.tflite"}
    (tmp_path / "Own.JSON").write_text(json.dumps(manifest, indent=1), "utf-8-sig", newline="\r\n")
    engine = load_wake_word(configured(f'[wake]\nword = "Hey, Croft"\nmodels."hey croft" = "{file}"').wake)
    (tmp_path / "own.tflite").write_bytes(b"")
    assert words_heard(engine, said("Hey Jarvis.")) == []
    for _ in range(2):
        assert words_heard(engine, said("Hey Mycroft.")) == ["Hey, Croft"]


@pytest.mark.parametrize(
    ("file", "content", "message"),
    [
        ("gone.tflite", None, "cannot be read"),
        ("page.tflite", b"<!DOCTYPE html>", "no microWakeWord model"),
        ("empty.tflite", b"", "no microWakeWord model"),
        ("cut.tflite", MYCROFT.with_suffix(".tflite").read_bytes()[:20_000], "damaged"),
        ("huge.tflite", bytes(5_000_001), "limit of 5,000,000"),
        ("page.json", b"<!DOCTYPE html>", "no microWakeWord manifest"),
        ("list.json", b"[]", "no microWakeWord manifest"),
        ("old.json", b'{"version": 1, "micro": {}}', "first version"),
        (
            "odd.json",
            b'{"model": "", "micro": {"probability_cutoff": 97, "sliding_window_size": 5}}',
            "0 to 1",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_is_no_model_is_named(configured, tmp_path, file, content, message):
    if content is not None:
        (tmp_path / file).write_bytes(content)
    with pytest.raises(ConfigError, match=f"wake.models: .*{file}.*{message}"):
        load_wake_word(configured(f'wake.models."hey luna" = "{file}"').wake)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('wake.also = ["hey toaster"]', r"(?s)computer.*wake.also: .*okay nabu.*\[wake.models\]"),
        ('wake.also = ["!"]', "empty wake word"),
        (f"wake.also = {list('abcdefgh')}", "the limit is 8"),
    ],
)
def test_words_that_cannot_work_are_refused(configured, text, message):
    with pytest.raises(ConfigError, match=message):
        load_wake_word(configured(text).wake)
