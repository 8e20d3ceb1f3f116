"""The models rest in a hush, and still hear all that they would have heard."""

from unittest import mock

import numpy as np
import pytest

from heedful.audio.card import Captured
from heedful.audio.echo.front_end import FrontEnd
from heedful.audio.samples import BLOCK, RATE, gain, level_db, silence
from heedful.bench.scene import at_level, spoken
from heedful.config.settings import Settings
from heedful.hearing.ears import Ears
from heedful.hearing.tape import Tape
from heedful.hearing.voice_activity import VoiceActivity
from heedful.hearing.wake_word import load_wake_word
from heedful.models.catalogue import SCENE_VOICE
from heedful.speaking.piper_voice import load_voice

CALLED_AT = 8 * RATE
NOISE_DB = -45


def noise(kind, count):
    white = np.random.default_rng(1).standard_normal(count)
    hum = np.sin(2 * np.pi * 100 * np.arange(count) / RATE)
    rumble = np.fft.irfft(np.fft.rfft(white) / (20 + np.fft.rfftfreq(count, 1 / RATE)), count)
    sound = {"hiss": white, "hum": hum + 0.01 * white, "rumble": rumble}[kind].astype(np.float32)
    return sound * gain(NOISE_DB - level_db(sound))


@pytest.fixture(scope="module")
def call():
    return spoken(load_voice(Settings(), SCENE_VOICE, steady=True), "Hey Jarvis.")


@pytest.mark.parametrize(("kind", "over_noise_db"), [("hiss", 8), ("hum", -12), ("rumble", -3)])
def test_steady_noise_rests_the_models_and_a_faint_call_in_it_wakes(call, kind, over_noise_db):
    air = noise(kind, 12 * RATE)
    air[CALLED_AT : CALLED_AT + len(call)] += at_level(call, NOISE_DB + over_noise_db)
    activity = mock.Mock(wraps=VoiceActivity(Settings().models))
    wake_word = mock.Mock(wraps=load_wake_word(Settings().wake))
    ears = Ears(FrontEnd(Settings().echo), activity, wake_word, Tape())

    def wakes(start, end):
        blocks = range(start + BLOCK, end + 1, BLOCK)
        return sum(
            ears.hear(Captured(at / RATE, air[at - BLOCK : at], silence(BLOCK)), "software").woke
            for at in blocks
        )

    assert wakes(0, CALLED_AT // 2) == 0
    activity.reset_mock()
    wake_word.reset_mock()
    assert wakes(CALLED_AT // 2, CALLED_AT) == 0
    assert not activity.hear.called
    assert not wake_word.hear.called
    assert wakes(CALLED_AT, len(air)) == 1
