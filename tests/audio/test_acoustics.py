import numpy as np
import pytest

from heedful.audio._native import read_between
from heedful.audio.acoustics import BlockConvolver, convolve, with_direct_sound
from heedful.audio.samples import BLOCK, silence


def noise(count):
    return np.random.default_rng(count).standard_normal(count, np.float32)


@pytest.mark.parametrize(("length", "taps"), [(1, 1), (100, 3000), (90_000, 300)])
def test_convolution_matches_the_definition(length, taps):
    audio, rir = noise(length), noise(taps)
    assert np.allclose(convolve(audio, rir), np.convolve(audio, rir), atol=1e-3)


def test_a_stream_is_convolved_alike_across_long_silences():
    audio, rir = np.concatenate([noise(3 * BLOCK), silence(20 * BLOCK), noise(2 * BLOCK)]), noise(1000)
    convolver = BlockConvolver(rir)
    streamed = np.concatenate([convolver.process(block) for block in audio.reshape(-1, BLOCK)])
    assert np.allclose(streamed, convolve(audio, rir)[: len(audio)], atol=1e-3)


def test_the_direct_sound_comes_first_and_stands_above_the_room():
    path = with_direct_sound(np.concatenate([silence(800), noise(4000)]), -10)
    assert path @ path == pytest.approx(1, abs=1e-4)
    assert path[1:] @ path[1:] == pytest.approx(path[0] ** 2 / 10, rel=1e-3)
    assert path[:100].nonzero()[0].size > 50


def test_a_wave_is_read_between_its_samples():
    wave = np.sin(1.5 * np.arange(400)).astype(np.float32)
    assert np.allclose(read_between(wave, 50.3, 200), np.sin(1.5 * (50.3 + np.arange(200))), atol=2e-3)
