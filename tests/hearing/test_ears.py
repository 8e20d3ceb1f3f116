"""The models rest in a hush, and still hear all that they would have heard."""

import itertools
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


@pytest.mark.parametrize(("nth_hearing", "wakes"), [(2, 0), (20, 1)])
def test_a_word_that_ends_just_after_the_gap_of_a_hush_began_before_it(call, nth_hearing, wakes):
    air = noise("hiss", 12 * RATE)
    air[CALLED_AT : CALLED_AT + len(call)] += at_level(call, NOISE_DB + 20)
    engine = mock.Mock(**{"hear.return_value": False})
    ears, woken = Ears(FrontEnd(Settings().echo), VoiceActivity(Settings().models), engine, Tape()), 0
    for at in range(BLOCK, len(air), BLOCK):
        if at == CALLED_AT:
            engine.hear.side_effect = (number == nth_hearing for number in itertools.count(1))
        woken += ears.hear(Captured(at / RATE, air[at - BLOCK : at], silence(BLOCK)), "software").woke
    assert woken == wakes
