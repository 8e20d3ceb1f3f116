"""Who is talking: the user, someone who was talking before, or neither."""

import numpy as np
import pytest

from heedful.audio.files import read_audio
from heedful.audio.samples import BLOCK, RATE, silence
from heedful.bench.scene import spoken
from heedful.config.hearing import HearingSettings
from heedful.config.settings import Settings
from heedful.config.voice import ModelSettings
from heedful.hearing.tape import Tape
from heedful.hearing.voiceprint import load_voiceprinter
from heedful.hearing.voices import Voices
from heedful.models.catalogue import SCENE_VOICE
from heedful.speaking.piper_voice import load_voice


@pytest.fixture(scope="module")
def printer():
    loaded = load_voiceprinter(Settings())
    assert loaded, "run `heedful models fetch resemblyzer`"
    return loaded


@pytest.fixture(scope="module")
def said():
    user, other = (load_voice(Settings(), name, steady=True) for name in (SCENE_VOICE, None))
    return {
        "call": spoken(user, "Hey Jarvis, what is on my list?"),
        "user": spoken(user, "Can you add some eggs?"),
        "news": spoken(other, "The rain will spread from the west during the afternoon."),
        "other": spoken(other, "Can you add some eggs?"),
    }


def called_after(news, said, printer, talk=True):
    tape = Tape()
    for at in range(BLOCK, len(news), BLOCK):
        tape.write(news[at - BLOCK : at], at / RATE)
        if talk:
            tape.mark_talk()
    start = len(news) / RATE + 1
    tape.write(said["call"], through := start + len(said["call"]) / RATE)
    voices = Voices(tape, printer)
    voices.learn(start, through, first=True)
    return voices


def test_the_caller_is_told_from_whoever_was_talking_before(said, printer):
    voices = called_after(said["news"], said, printer)
    same, earlier = voices.likeness(said["user"])
    assert earlier < 0.2 < 0.5 < same
    same, earlier = voices.likeness(said["other"])
    assert same < 0.2 < 0.5 < earlier


def test_a_sound_that_was_not_talk_is_no_earlier_voice(said, printer):
    assert called_after(said["news"], said, printer, talk=False).likeness(said["other"])[1] is None


def test_someone_who_starts_after_the_call_can_be_learnt_too(said, printer):
    voices = called_after(said["news"], said, printer, talk=False)
    voices.learn_other(0, 2)
    assert voices.likeness(said["user"])[1] < 0.2 < 0.5 < voices.likeness(said["other"])[1]


def test_no_voice_outlives_the_conversation(said, printer):
    voices = called_after(said["news"], said, printer)
    voices.forget()
    voices.learn(0, 2, first=False)
    assert voices.likeness(said["user"]) == (None, None)


def test_a_new_caller_replaces_the_old(said, printer):
    voices = called_after(said["news"], said, printer)
    voices.learn(0, 3, first=True)
    assert voices.likeness(said["user"])[0] < 0.2 < 0.5 < voices.likeness(said["other"])[0]


def test_loudness_makes_no_difference_and_too_little_sound_gives_no_opinion(said, printer):
    voices = called_after(said["news"], said, printer)
    assert voices.likeness(said["user"] / 50) == pytest.approx(voices.likeness(said["user"]), abs=0.02)
    for audio in (silence(0), silence(RATE), said["user"][: RATE // 10]):
        assert voices.likeness(audio) == (None, None)


def test_without_the_model_or_the_owners_leave_no_voice_is_known(said, tmp_path):
    assert load_voiceprinter(Settings(models=ModelSettings(tmp_path))) is None
    assert load_voiceprinter(Settings(hearing=HearingSettings(tell_voices_apart=False))) is None
    assert called_after(said["news"], said, None).likeness(said["user"]) == (None, None)


def test_real_readers_are_told_apart(corpus, printer):
    readings = [read_audio(path) for path in sorted(corpus.glob("babble/reading-*"))]
    calls = [printer(audio[: 2 * RATE]) for audio in readings]
    later = [printer(audio[8 * RATE : 10 * RATE]) for audio in readings]
    same = np.array([[printer.same_voice(call, heard) for call in calls] for heard in later])
    assert np.mean(np.diag(same) > 0.5) >= 0.85
    assert np.mean(same.argmax(axis=1) == np.arange(len(same))) >= 0.8
