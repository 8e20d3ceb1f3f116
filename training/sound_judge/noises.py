"""Made-up coughs, laughs, hums and knocks, since few recorded ones may be trained on."""

import numpy as np
from scipy import signal

from heedful.audio.samples import RATE


def _resonate(source, formants, widths):
    for hertz, width in zip(formants, widths, strict=True):
        radius = np.exp(-np.pi * width / RATE)
        feedback = [1, -2 * radius * np.cos(2 * np.pi * hertz / RATE), radius**2]
        source = signal.lfilter([sum(feedback)], feedback, source)
    return source / (source.std() + 1e-9)


def _vowel(rng, source, wide=1.0):
    formants = np.array([rng.uniform(400, 950), rng.uniform(1000, 1900), rng.uniform(2300, 3100), 3600, 4600])
    return _resonate(source, formants * rng.uniform(0.9, 1.2), rng.uniform(70, 200, 5) * wide)


def _voice(rng, seconds, pitch, breath):
    count = int(seconds * RATE)
    contour = np.interp(np.arange(count), np.linspace(0, count, 4), pitch * rng.uniform(0.8, 1.25, 4))
    jitter = signal.lfilter([0.1], [1, -0.99], rng.standard_normal(count)) * rng.uniform(0.005, 0.08)
    phase = np.cumsum(contour * (1 + jitter)) / RATE
    pulses = signal.lfilter([1, -1], np.poly([0.95, rng.uniform(0.6, 0.95)]), np.diff(phase // 1, prepend=0))
    return pulses / (pulses.std() + 1e-9) + breath * rng.standard_normal(count)


def _shape(audio, attack_s, decay_s):
    t = np.arange(len(audio)) / RATE
    return audio * np.minimum(t / attack_s, 1) * np.exp(-t / decay_s) * np.minimum((t[-1] - t) / 0.03, 1)


def _hiss(rng, seconds):
    low = rng.uniform(100, 2500)
    band = signal.butter(2, [low, min(7900, low * rng.uniform(2, 20))], "bandpass", fs=RATE, output="sos")
    hiss = signal.sosfilt(band, rng.standard_normal(int(seconds * RATE)))
    return hiss / hiss.std()


def _series(rng, make, count, gap_s):
    parts = []
    for number in range(count):
        parts += [make() * rng.uniform(0.5, 1) * 0.88**number, np.zeros(int(rng.uniform(*gap_s) * RATE))]
    return np.concatenate(parts[:-1])


def cough(rng):
    pitch = rng.uniform(120, 420)

    def one():
        seconds = rng.uniform(0.15, 0.4)
        burst = _vowel(rng, rng.standard_normal(int(seconds * RATE)), rng.uniform(1.5, 5))
        burst = _shape(burst + _hiss(rng, seconds) * rng.uniform(0, 1), 0.008, rng.uniform(0.04, 0.2))
        tail = _shape(_vowel(rng, _voice(rng, rng.uniform(0.06, 0.16), pitch, 0.3)), 0.02, 0.08)
        return np.concatenate([burst, tail * rng.uniform(0, 0.9)])

    return _series(rng, one, rng.integers(1, 4), (0.02, 0.15))


def laugh(rng):
    pitch, seconds, seed = rng.uniform(140, 520), rng.uniform(0.07, 0.17), rng.integers(1 << 30)

    def one():
        source = np.concatenate(
            [0.2 * rng.standard_normal(900), _voice(rng, seconds, pitch, rng.uniform(0.03, 0.6))]
        )
        return _shape(_vowel(np.random.default_rng(seed), source), 0.06, 0.2)

    return _series(rng, one, rng.integers(2, 8), (0.01, 0.07))


def wail(rng):
    """A yawn, a sigh or a baby."""
    source = _voice(rng, rng.uniform(0.5, 1.8), rng.uniform(130, 600), rng.uniform(0.02, 1))
    return _shape(_vowel(rng, source), rng.uniform(0.05, 0.4), rng.uniform(0.5, 4))


def breath(rng):
    seconds = rng.uniform(0.15, 1.2)
    source = _hiss(rng, seconds)
    source = _vowel(rng, source, 3) if rng.random() < 0.5 else source
    return _shape(source, rng.uniform(0.01, 0.5) * seconds, seconds * rng.uniform(0.2, 3))


def knock(rng):
    modes = np.exp(rng.uniform(np.log(60), np.log(7500), rng.integers(2, 12)))
    decay = np.exp(rng.uniform(np.log(0.005), np.log(0.25)))

    def one():
        t = np.arange(int(max(0.06, min(0.6, 5 * decay)) * RATE)) / RATE
        ringing = sum(rng.uniform(0.1, 1) * np.sin(2 * np.pi * hertz * t) for hertz in modes)
        click = _shape(_hiss(rng, 1)[: len(t)], 0.0005, rng.uniform(0.003, 0.06))
        return _shape(ringing, 0.0005, decay) * rng.uniform(0, 1) + click

    return _series(rng, one, rng.integers(1, 7), (0, 0.2))


def hum(rng):
    """ "Mm", "mm-hmm" or "uh-huh"."""
    pitch, open_mouth, seed = rng.uniform(85, 260), rng.random() < 0.4, rng.integers(1 << 30)

    def syllable(seconds, rise):
        source = _voice(rng, seconds, pitch * rise, 0.02)
        if open_mouth:
            return _shape(_vowel(np.random.default_rng(seed), source), 0.03, 1)
        nose = [rng.uniform(220, 320), rng.uniform(950, 1300), rng.uniform(2000, 2500)]
        return _shape(_resonate(source, nose, [80, 300, 250]), 0.03, 1)

    if rng.random() < 0.25 and not open_mouth:
        return syllable(rng.uniform(0.25, 0.7), 1)
    gap = _vowel(np.random.default_rng(seed), rng.standard_normal(rng.integers(500, 1500)), 2)
    second = syllable(rng.uniform(0.18, 0.35), rng.uniform(1, 1.4))
    return np.concatenate([syllable(rng.uniform(0.12, 0.22), 1), gap * (0.2 if open_mouth else 0.03), second])


def chuckle(rng, speech):
    """A real vowel, raised and repeated with breath between, so that a real voice does not imply words."""
    centre = int(np.convolve(speech**2, np.ones(1200), "same").argmax())

    def one():
        half = rng.integers(700, 1500)
        vowel = speech[max(0, centre - half) : centre + half]
        vowel = signal.resample(vowel, int(len(vowel) / (raised * rng.uniform(0.93, 1.07))))
        air = (
            _vowel(rng, rng.standard_normal(rng.integers(600, 1800)), 3) * vowel.std() * rng.uniform(0.1, 0.6)
        )
        return np.concatenate([_shape(air, 0.02, 1), vowel * signal.get_window(("tukey", 0.6), len(vowel))])

    raised = rng.uniform(1, 1.7)
    return _series(rng, one, rng.integers(3, 8), (0, 0.07))


MAKERS = (cough, cough, laugh, laugh, wail, breath, knock, knock)
