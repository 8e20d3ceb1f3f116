"""The real Vosk engine. It runs the Korean model, since no English one can be had in CI."""

import subprocess
from dataclasses import replace

import numpy as np
import pytest

from heedful.audio.files import read_audio
from heedful.audio.samples import RATE, gain, silence
from heedful.bench.replay import Replayer, Stage
from heedful.bench.scene import at_level, lay, spoken
from heedful.config.hearing import HearingSettings
from heedful.config.settings import Settings
from heedful.config.voice import ModelSettings, VoiceSettings
from heedful.hearing.recognisers import load_sound_judge
from heedful.models.catalogue import SCENE_VOICE, locate
from heedful.service.engines import load_engines
from heedful.service.scheduler import STEADY
from heedful.speaking.piper_voice import load_voice

REPLY = "This reply is long enough to be talked over for a good few seconds, and then some more."


@pytest.fixture(scope="module")
def korean():
    hearing = HearingSettings(vosk_model=locate("vosk-ko-test", ModelSettings()))
    return Settings("ko", hearing=hearing, voice=VoiceSettings("en_US-ljspeech-medium"))


@pytest.fixture(scope="module")
def engines(korean):
    return load_engines(korean, steady=True)


@pytest.fixture(scope="module")
def yes_yes(tmp_path_factory):
    path = tmp_path_factory.mktemp("korean") / "said.wav"
    subprocess.run(["espeak-ng", "-v", "ko", "-w", path, "네네"], check=True)
    return at_level(read_audio(path), -26)


def over_a_reply(settings, engines, audio):
    sounds = silence(5 * RATE)
    lay(sounds, audio, 2)
    return Replayer(settings, engines).run(Stage(4.5, sounds=sounds, reply=REPLY, user_level_db=-26), STEADY)


def test_it_gives_partials_and_one_stream_does_not_leak_into_the_next(engines, yes_yes):
    vosk = engines.recogniser
    audio = np.concatenate([silence(RATE // 5), yes_yes, silence(RATE // 4)])
    audio += np.random.default_rng(0).standard_normal(len(audio), np.float32) * gain(-62)
    assert vosk.name == "vosk"
    assert set(vosk.transcribe(1, audio, final=True)) - {" "} == {"네"}
    partials = [vosk.transcribe(2, audio[:end], final=False) for end in range(2000, len(audio) + 2000, 2000)]
    assert not partials[0] and partials[-1]
    assert vosk.transcribe(3, audio[-RATE // 4 :], final=True) == ""


def test_a_result_is_forced_at_the_end_of_a_backchannel_and_it_talks_on(korean, engines, yes_yes):
    notes = over_a_reply(korean, engines, yes_yes).notes
    ended = next(note for note in notes if note.type == "speech_ended")
    forced = next(note for note in notes if note.fields.get("final"))
    assert forced.fields["text"]
    assert forced.t - ended.t < 0.25
    assert [note.type for note in notes if note.type in ("ducked", "restored", "stopped")] == [
        "ducked",
        "restored",
    ]


def test_the_sound_judge_stops_it_beside_a_vosk_that_knows_no_stop(engines):
    english = Settings()
    both = replace(engines, judge_sound=load_sound_judge(english, engines.recogniser))
    stop = at_level(spoken(load_voice(english, SCENE_VOICE, steady=True), "Stop!"), -26)
    result = over_a_reply(english, both, stop)
    assert [note.fields["reason"] for note in result.notes if note.type == "stopped"] == ["stop"]
    assert [turn["role"] for turn in result.history] == ["assistant"]
