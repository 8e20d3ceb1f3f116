"""The real wake word engines, voice activity and recognisers."""

import subprocess
from dataclasses import replace

import numpy as np
import pytest

from heedful.audio.files import read_audio
from heedful.audio.samples import BLOCK, RATE, silence
from heedful.bench.replay import Replayer, Stage
from heedful.bench.scene import at_level, lay, spoken
from heedful.config.hearing import HearingSettings, WakeSettings
from heedful.config.settings import Settings
from heedful.config.voice import ModelSettings, VoiceSettings
from heedful.errors import HeedfulError
from heedful.hearing import wake_word
from heedful.hearing.recognisers import MOONSHINE, load_recogniser, load_sound_judge
from heedful.hearing.tape import SECONDS, Tape
from heedful.hearing.transcriber import after_wake_word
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


def test_the_tape_keeps_the_newest_audio_and_is_silent_over_a_gap():
    tape = Tape()
    for second in range(1, SECONDS + 6):
        tape.write(np.full(RATE, second, np.float32), second)
    tape.write(np.full(RATE, 99, np.float32), SECONDS + 8)
    assert list(tape.read(SECONDS + 4, 999)[::RATE]) == [SECONDS + 5, 0, 0, 99]
    assert list(tape.read(0, 10)[::RATE]) == [9, 10]


class TestVosk:
    """With the Korean model, since no English one can be had in CI."""

    @pytest.fixture(scope="class")
    def settings(self):
        hearing = HearingSettings(vosk_model=locate("vosk-ko-test", ModelSettings()))
        return Settings("ko", hearing=hearing, voice=VoiceSettings("en_US-ljspeech-medium"))

    @pytest.fixture(scope="class")
    def engines(self, settings):
        return load_engines(settings, steady=True)

    @pytest.fixture(scope="class")
    def yes_yes(self, tmp_path_factory):
        path = tmp_path_factory.mktemp("korean") / "said.wav"
        subprocess.run(["espeak-ng", "-v", "ko", "-w", path, "네네"], check=True)
        return at_level(read_audio(path), -26)

    def test_it_is_the_default_and_streams_do_not_leak_into_each_other(self, engines, yes_yes):
        vosk, audio = engines.recogniser, np.concatenate([silence(RATE // 4), yes_yes, silence(RATE)])
        assert vosk.name == "vosk"
        partials = [vosk.transcribe(1, audio[:end], final=False) for end in range(4000, len(audio), 4000)]
        assert "네" in partials[-1]
        assert vosk.transcribe(2, silence(RATE), final=True) == ""
        assert vosk.transcribe(3, audio, final=True).replace(" ", "") == "네네"

    def test_a_forced_result_lets_it_talk_through_a_backchannel(self, settings, engines, yes_yes):
        sounds = silence(5 * RATE)
        lay(sounds, yes_yes, 2)
        reply = "This reply is long enough to be talked over for a good few seconds, and then some more."
        result = Replayer(settings, engines).run(
            Stage(4, sounds=sounds, reply=reply, user_level_db=-26), STEADY
        )
        rulings = [note.fields["reason"] for note in result.notes if note.fields.get("verdict") == "ignore"]
        assert rulings == ["a backchannel"]
        assert [note.type for note in result.notes if note.type in ("ducked", "restored", "stopped")] == [
            "ducked",
            "restored",
        ]

    def test_the_sound_judge_stops_it_beside_a_vosk_that_knows_no_stop(self, engines, said):
        english = Settings()
        both = replace(engines, judge_sound=load_sound_judge(english, engines.recogniser))
        sounds = silence(5 * RATE)
        lay(sounds, said("Stop!"), 1.5)
        reply = "This reply is long enough to be talked over for a good few seconds, and then some more."
        result = Replayer(english, both).run(
            Stage(4.5, sounds=sounds, reply=reply, user_level_db=-26), STEADY
        )
        assert [note.fields["reason"] for note in result.notes if note.type == "stopped"] == ["stop"]
        assert [turn["role"] for turn in result.history] == ["assistant"]
