import numpy as np
import pytest

from heedful.audio.mixer import Mixer
from heedful.audio.samples import level_db


def steady(seconds, rate=16_000):
    return np.full(int(seconds * rate), 0.5, np.float32)


def test_position_counts_what_has_left_the_loudspeaker_not_what_was_handed_over():
    mixer = Mixer()
    mixer.play(1, steady(2), 16_000)
    mixer.render(8000, heard_at=10.0)
    assert mixer.position(9.9) == (0, 0)
    assert mixer.position(10.2) == (1, pytest.approx(0.2))
    assert mixer.position(99) == (1, 0.5)


def test_position_stands_still_while_synthesis_is_late():
    mixer = Mixer()
    mixer.play(1, steady(0.1), 16_000)
    mixer.render(8000, heard_at=0.0)
    mixer.play(1, steady(1), 16_000)
    mixer.render(8000, heard_at=0.5)
    assert mixer.position(0.45) == (1, pytest.approx(0.1))
    assert mixer.position(0.6) == (1, pytest.approx(0.2))


def test_speech_is_played_at_the_cards_rate():
    mixer = Mixer()
    mixer.attach(48_000)
    mixer.play(1, steady(1, 22_050), 22_050)
    mixer.render(96_000, heard_at=0.0)
    assert mixer.position(5) == (1, pytest.approx(1, abs=0.001))


def test_a_duck_is_quick_and_has_no_step():
    mixer = Mixer()
    mixer.play(1, steady(1), 16_000)
    before = mixer.render(160, 0)
    mixer.duck(15)
    ducked = mixer.render(320, 0.01)
    mixer.duck(0)
    restored = mixer.render(1600, 0.03)
    assert level_db(ducked[80:]) - level_db(before) == pytest.approx(-15, abs=0.1)
    assert restored[-1] == before[-1]
    assert np.abs(np.diff(np.concatenate([before, ducked, restored]))).max() < 0.01


def test_dropping_a_reply_leaves_the_ring_and_a_newer_reply_alone():
    mixer = Mixer()
    mixer.play(2, steady(1), 16_000)
    assert not mixer.drop(1)
    assert mixer.render(160, 0).all()
    mixer.ring(True)
    assert mixer.drop(2)
    assert mixer.render(1600, 0.01).any()
    mixer.ring(False)
    assert not mixer.render(1600, 0.11).any()


def test_audio_that_goes_on_is_resampled_without_a_seam():
    mixer = Mixer()
    mixer.attach(48_000)
    mixer.play(1, steady(0.3, 22_050), 22_050, goes_on=True)
    mixer.play(1, steady(0.3, 22_050), 22_050)
    played = mixer.render(28_800, heard_at=0.0)
    assert played[1000:-1000] == pytest.approx(0.5, abs=1e-3)
