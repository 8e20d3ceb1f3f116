"""The C module's edges. What it computes is tested through the front end, the mixer and the card."""

import numpy as np
import pytest

from heedful.audio import _native
from heedful.audio.echo.bands import POOL, TABLES, WINDOW
from heedful.audio.echo.canceller import NO_DOUBT, Cancelled
from heedful.audio.echo.suppressor import load_suppressor
from heedful.audio.samples import BLOCK, silence, to_pcm16

NOISE = np.random.default_rng(0).normal(0, 0.1, 4 * BLOCK).astype(np.float32)


def test_band_levels_are_those_of_numpys_transform():
    tracker = _native.FeatureTracker(TABLES)
    for block in NOISE.reshape(-1, BLOCK):
        features = tracker.measure(Cancelled(block, silence(BLOCK), silence(BLOCK), NO_DOUBT))
    expected = np.log10(np.abs(np.fft.rfft(NOISE[-2 * BLOCK :] * WINDOW)) ** 2 @ POOL)
    assert np.allclose(features[: _native.BANDS], expected, atol=1e-4)


@pytest.mark.parametrize(
    "samples", [NOISE[::3], NOISE.astype(float), NOISE.astype(">f4"), NOISE[:0], NOISE * 20]
)
def test_any_layout_of_samples_is_read_rightly(samples):
    assert _native.energy(samples) == pytest.approx(float(samples @ samples), rel=1e-5)
    assert _native.pcm16_bytes(samples) == to_pcm16(samples).tobytes()


@pytest.mark.parametrize(
    "misuse",
    [
        lambda: _native.read_between(NOISE, 3.5, 10),
        lambda: _native.read_between(NOISE, len(NOISE) - 20.5, 10),
        lambda: _native.read_between(NOISE, float("nan"), 10),
        lambda: _native.Polyphase(NOISE[:3], 2, 3),
        lambda: _native.Polyphase(NOISE, 1, 3).restart(-1),
        lambda: _native.KalmanFilter().rewrite(NOISE),
        lambda: _native.KalmanFilter().advance(_native.PARTS * BLOCK + 1),
        lambda: _native.KalmanFilter().rehearse(-1),
        lambda: _native.Suppressor(TABLES, NOISE),
        lambda: load_suppressor().rest(NOISE),
        lambda: _native.Mix().render(-1, 0.0),
        lambda: _native.Recorder(_native.CaptureClock(), 16_000, 0, BLOCK),
    ],
)
def test_a_wrong_size_is_refused(misuse):
    with pytest.raises(ValueError):
        misuse()
