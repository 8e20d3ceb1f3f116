"""Finding how far one signal lags another."""

import numpy as np

from heedful.audio.samples import Samples

_TINY = 1e-12


def echo_delay(heard: Samples, played: Samples) -> tuple[int, float]:
    """The likeliest delay, and how far it stands out: chance gives 4 to 6.

    Both signals end now, and `played` is longer by the longest delay.
    """
    size = 1 << (len(played) - 1).bit_length()
    # Sharp ends would correlate with each other.
    cross = np.fft.rfft(_tapered(played), size) * np.fft.rfft(_tapered(heard), size).conj()
    magnitude = np.abs(cross)
    whitened = cross / (magnitude + 0.01 * np.median(magnitude) + _TINY)
    match = np.abs(np.fft.irfft(whitened))
    longest = len(played) - len(heard)
    peak = int(match[: longest + 1].argmax())
    # Pauses squeeze chance agreement into few lags, so judge by the lags nearby: the shorter, free of reverb.
    chance = np.sqrt(np.mean(match[peak + 100 : peak + 1600] ** 2))
    return longest - peak, float(match[peak] / (chance + _TINY))


def slip(heard: Samples, estimate: Samples, reach: int) -> float | None:
    """How many samples later than `estimate` the echo comes, if that explains most of what was heard."""
    heard, estimate = np.diff(heard), np.diff(estimate)
    count = len(heard)
    spectra = np.fft.rfft(np.stack([heard, estimate]), 1 << (count + reach).bit_length())
    lags = np.arange(-reach, reach + 1)
    products = np.fft.irfft(spectra[0] * spectra[1].conj())[lags]
    heard_sums, estimate_sums = (np.append(0, np.cumsum(x * x, dtype=float)) for x in (heard, estimate))
    late, early = np.maximum(lags, 0), np.maximum(-lags, 0)
    norms = (heard_sums[count - early] - heard_sums[late]) * (
        estimate_sums[count - late] - estimate_sums[early]
    )
    # A lag that leaves most of the sound out of the comparison proves nothing.
    match = products / np.sqrt(np.maximum(norms, 0.5 * heard_sums[-1] * estimate_sums[-1]) + _TINY**2)
    best = int(match[1:-1].argmax()) + 1
    before, peak, after = match[best - 1 : best + 2]
    if peak < max(before, after, 0.7) or 1 - peak > 0.4 * (1 - match[reach]):
        return None
    return float(lags[best] + 0.5 * (after - before) / (2 * peak - before - after + _TINY))


def _tapered(audio: Samples) -> Samples:
    edge = np.linspace(0, 1, 256, dtype=np.float32)
    tapered = audio.copy()
    tapered[: len(edge)] *= edge
    tapered[-len(edge) :] *= edge[::-1]
    return tapered
