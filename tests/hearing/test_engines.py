"""The real wake word engines, voice activity and recognisers."""

import os
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from heedful.audio.samples import BLOCK, RATE, silence
from heedful.bench.replay import Replayer, Stage
from heedful.bench.scene import at_level, spoken
from heedful.config.hearing import HearingSettings, WakeSettings
from heedful.config.settings import Settings
from heedful.config.voice import ModelSettings
from heedful.conversation.lexicon import tokens
from heedful.errors import HeedfulError
from heedful.hearing import wake_word
from heedful.hearing.recognisers import MOONSHINE, load_recogniser
from heedful.hearing.tape import SECONDS, Tape
from heedful.hearing.transcriber import after_wake_word
from heedful.hearing.wake_check import load_wake_check
from heedful.models.catalogue import SCENE_VOICE, locate
from heedful.service.engines import load_engines
from heedful.service.scheduler import STEADY
from heedful.speaking.piper_voice import load_voice


@pytest.fixture(scope="module")
def said():
    voice = load_voice(Settings(), SCENE_VOICE, steady=True)
    return lambda text: np.concatenate([silence(RATE // 4), at_level(spoken(voice, text), -26)])


def wakes(engine, audio):
    padded = np.concatenate([silence(RATE), audio, silence(RATE)])
    return sum(engine.hear(padded[at : at + BLOCK]) for at in range(0, len(padded), BLOCK))


@pytest.mark.parametrize("name", ["porcupine", "microwakeword"])
def test_hey_jarvis_wakes_each_engine_once(said, name):
    engine = wake_word.load_wake_word(WakeSettings(engine=name))
    assert engine.name == name
    assert wakes(engine, said("The harvest is over, so what is the service charge?")) == 0
    assert wakes(engine, said("Hey Jarvis.")) == 1


def test_microwakeword_steps_in_where_porcupine_cannot_load(monkeypatch):
    other_cpu = "x86_64" if wake_word.platform.machine() == "aarch64" else "aarch64"
    monkeypatch.setattr(wake_word.platform, "machine", lambda: other_cpu)
    assert wake_word.load_wake_word(WakeSettings()).name == "microwakeword"


def test_an_unknown_wake_word_lists_the_choices():
    with pytest.raises(HeedfulError, match=r"(?s)computer.*okay nabu"):
        wake_word.load_wake_word(WakeSettings("hey toaster"))


@pytest.mark.parametrize(
    ("text", "rest"),
    [
        ("Hey, Jarvis, lights on.", "lights on."),
        ("so hey jervis stop", "stop"),
        ("Jarvis.", ""),
        ("lights on", None),
    ],
)
def test_the_wake_word_is_stripped_however_it_is_spelt(text, rest):
    assert after_wake_word(text, "jarvis") == rest


def test_without_a_vosk_model_english_falls_to_moonshine(tmp_path, said):
    (tmp_path / MOONSHINE).symlink_to(locate(MOONSHINE, ModelSettings()))
    recogniser = load_recogniser(Settings(models=ModelSettings(tmp_path)))
    audio = said("Can I change the address?")
    assert recogniser.name == "moonshine"
    assert recogniser.transcribe(1, audio[: RATE * 9 // 10], final=False).startswith("Can I")
    assert recogniser.transcribe(1, audio, final=True).strip("?.") == "Can I change the address"
    with pytest.raises(HeedfulError, match="heedful models fetch"):
        load_recogniser(Settings(models=ModelSettings(tmp_path), hearing=HearingSettings("vosk")))


def test_moonshine_takes_the_longest_utterance(said):
    recogniser = load_recogniser(Settings(hearing=HearingSettings("moonshine")))
    audio = np.concatenate([said("Add bread to the list."), silence(10 * RATE), said("And some apples.")])
    assert "bread" in recogniser.transcribe(None, audio, final=True)


def test_the_tape_keeps_the_newest_audio_and_is_silent_over_a_gap():
    tape = Tape()
    for second in range(1, SECONDS + 6):
        tape.write(np.full(RATE, second, np.float32), second)
    tape.write(np.full(RATE, 99, np.float32), SECONDS + 8)
    assert list(tape.read(SECONDS + 4, 999)[::RATE]) == [SECONDS + 5, 0, 0, 99]
    assert list(tape.read(0, 10)[::RATE]) == [9, 10]


def test_a_draft_from_other_audio_changes_no_word(said):
    recogniser = load_recogniser(Settings(hearing=HearingSettings("moonshine")))
    recogniser.transcribe("stream", said("Add bread to the list."), final=False)
    text = recogniser.transcribe("stream", said("Add some apples as well."), final=True)
    assert tokens(text)[1:] == ("some", "apples", "as", "well")


def test_other_hearings_begin_with_the_best_and_stay_within_reach(said):
    recogniser = load_recogniser(Settings(hearing=HearingSettings("moonshine")))
    audio = said("Set a pasta timer tomorrow.")
    assert "tomorrow" in recogniser.transcribe(None, audio, final=True)
    texts, behind = zip(*recogniser.other_hearings(audio, 4.0), strict=True)
    assert len({tokens(text) for text in texts}) > 1
    assert behind[0] == 0
    assert list(behind) == sorted(behind)
    assert behind[-1] <= 4


def test_the_second_opinion_finds_the_wake_word_only_at_the_start_of_speech(said):
    settings = Settings()
    check = load_wake_check(settings, wake_word.load_wake_word(settings.wake), load_recogniser(settings))
    assert check(said("Jarvis."))
    assert check(said("Hey Jarvis, what time is it?")[: RATE * 3 // 2])
    for other in ("What is the service charge?", "Travis.", "Hey, Charlie!", "Okay."):
        assert not check(said(other))


def test_openings_weighed_together_get_the_odds_that_they_get_alone(said):
    moonshine = load_recogniser(Settings(hearing=HearingSettings("moonshine")))
    phrases, audio = ["Jarvis", "Hey Jarvis", "Computer"], said("Hey Jarvis.")
    odds, phrase = moonshine.likeliest_opening(audio, phrases, -12)
    assert phrase == "Hey Jarvis"
    # A batch shares one 8-bit scale, and how that rounds depends on the processor.
    assert odds == pytest.approx(moonshine.odds_of_opening(audio, phrase), abs=1)
    assert moonshine.likeliest_opening(said("What time is it?"), phrases, -12)[0] < -12


def test_a_call_that_the_wake_engine_misses_is_still_answered(said):
    engines = load_engines(Settings(), steady=True)
    deaf = SimpleNamespace(name="porcupine", hear=lambda audio: False, reset=lambda: None)
    sounds = np.concatenate([silence(RATE), said("Hey Jarvis, what is twelve times fourteen?")])
    stage = Stage(len(sounds) / RATE + 2, sounds=sounds)
    history = Replayer(Settings(), replace(engines, wake_word=deaf)).run(stage, STEADY).history
    assert [turn["role"] for turn in history] == ["user", "assistant"]
    assert "arvis" not in history[0]["text"]
    assert "168" in history[1]["text"] + history[1].get("unheard", "")


def test_resetting_the_wake_engine_forgets_half_a_call_and_leaks_no_descriptor(said):
    engine, call = wake_word.load_wake_word(WakeSettings()), said("Jarvis.")
    before = len(list(Path("/proc/self/fd").iterdir()))
    engine.hear(call[: -RATE // 2])
    for _ in range(20):
        engine.reset()
    assert len(list(Path("/proc/self/fd").iterdir())) <= before
    assert wakes(engine, silence(BLOCK)) == 0
    assert wakes(engine, call) == 1


def test_onnxruntime_keeps_no_telemetry(tmp_path):
    model = locate("silero-vad", ModelSettings()) / "silero_vad_16k_op15.onnx"
    script = "import sys; from heedful.hearing.runtime import open_session; open_session(sys.argv[1])"
    home = tmp_path / "home"
    home.mkdir()
    subprocess.run([sys.executable, "-c", script, model], env={"HOME": home, "PATH": os.defpath}, check=True)
    assert list(home.iterdir()) == []
