"""Sleep sounds, made as they play, so that there is no loop to hear."""

import numpy as np
from numpy.typing import NDArray

from heedful.media.track import Sound

NOISES = ("white", "pink", "brown", "rain", "waves")

_RATE = 32_000
_HOP = 8192
_LEVEL = 0.1
_HERTZ = np.fft.rfftfreq(2 * _HOP, 1 / _RATE)
_WINDOW = np.sin(np.pi * (np.arange(2 * _HOP) + 0.5) / (2 * _HOP))[:, None]  # overlaps to an even power
_DROPS_PER_S = 90
_DROP_TIMES = np.arange(_RATE // 100) / _RATE
_WAVE_S = (7.0, 13.0)

Floats = NDArray[np.float64]


def _spectrum(slope: float, top_hz: float = np.inf) -> Floats:
    """Its power falls as frequency to the `slope`, from 40 Hz; below that it would only strain the cone."""
    shape = np.maximum(_HERTZ, 40) ** (-slope / 2) * np.minimum(_HERTZ / 40, 1) ** 2
    shape /= np.hypot(1, _HERTZ / top_hz)
    return np.asarray(shape / np.sqrt(np.mean(shape**2)))


def _drops(random: np.random.Generator) -> Floats:
    """Each is a short ring at its own pitch and place; few are near, and many are far."""
    sound = np.zeros((2 * _HOP, 2))
    for _ in range(random.poisson(_DROPS_PER_S * _HOP / _RATE)):
        pitch, at, pan = random.uniform(900, 6000), random.integers(_HOP), random.random()
        drop = np.sin(2 * np.pi * pitch * _DROP_TIMES) * np.exp(-_DROP_TIMES * random.uniform(700, 2000))
        sound[at : at + len(drop)] += np.outer(drop * 4 * random.random() ** 3, (pan, 1 - pan))
    return sound


class _Swell:
    """From 0 to 1 and back, quickly up and slowly down, with no two alike."""

    def __init__(self, random: np.random.Generator) -> None:
        self._random = random
        self._phase, self._length_s, self._height = 0.0, _WAVE_S[0], 1.0

    def next(self) -> float:
        self._phase += _HOP / _RATE / self._length_s
        if self._phase >= 1:
            self._phase = 0.0
            self._length_s, self._height = self._random.uniform(*_WAVE_S), self._random.uniform(0.55, 1)
        return float(self._height * np.sin(np.pi * self._phase**0.65) ** 2)


def make_noise(name: str) -> Sound:
    random = np.random.default_rng()
    swell, tail = _Swell(random), np.zeros((_HOP, 2))
    steady = _spectrum(0.6, 5000) if name == "rain" else _spectrum({"white": 0, "pink": 1}.get(name, 2))
    while True:
        spectrum = steady
        if name == "waves":
            height = swell.next()
            spectrum = _spectrum(1.2, 400 + 5000 * height**2) * (0.25 + 1.3 * height)
        # The same in both channels: the echo canceller knows only their sum.
        hiss = np.fft.irfft(np.fft.rfft(random.standard_normal(2 * _HOP)) * spectrum)
        sound = hiss[:, None] * _WINDOW * np.ones(2)
        if name == "rain":
            sound = sound * (0.6 + 0.15 * swell.next()) + _drops(random)
        yield (_LEVEL * (tail + sound[:_HOP])).astype(np.float32), _RATE
        tail = sound[_HOP:]
