"""Random rooms, noises and tunes, so that the network can't lean on the few real ones."""

from typing import TypeVar

import numpy as np
from numpy.random import Generator

from heedful.audio.acoustics import convolve, synthetic_room, with_direct_sound
from heedful.audio.samples import RATE, Samples, gain, level_db, resample, silence
from heedful.bench.scene import lay

T = TypeVar("T")


def pick(random: Generator, choices: list[T]) -> T:
    return choices[random.integers(len(choices))]


def log_uniform(random: Generator, low: float, high: float) -> float:
    return float(np.exp(random.uniform(np.log(low), np.log(high))))


def wander(random: Generator, count: int, hertz: float) -> Samples:
    """A random curve of about unit size that changes `hertz` times a second."""
    points = random.standard_normal(int(count / RATE * hertz) + 2)
    return np.interp(np.arange(count) * (hertz / RATE), np.arange(len(points)), points).astype(np.float32)


def coloured(random: Generator, audio: Samples, spread_db: float, tilt_db: float = 0) -> Samples:
    """Through a random, smooth, minimum-phase equaliser."""
    place = np.linspace(0, 1, 129) ** 0.5
    decibels = np.interp(place, np.linspace(0, 1, 9), random.normal(0, spread_db, 9)) + tilt_db * (
        place - 0.3
    )
    cepstrum = np.fft.irfft(decibels * np.log(10) / 20)
    cepstrum[1:128] *= 2
    cepstrum[129:] = 0
    return convolve(audio, np.fft.irfft(np.exp(np.fft.rfft(cepstrum))).astype(np.float32))[: len(audio)]


def sped(random: Generator, audio: Samples, most: float) -> Samples:
    return resample(audio, RATE, round(RATE * log_uniform(random, 1 / most, most), -2))


def room(random: Generator, real: list[Samples], reverb_db: float | None) -> Samples:
    """With no `reverb_db` there is no added direct sound."""
    if random.random() < 0.6:
        rir = coloured(random, sped(random, pick(random, real), 1.3), 2)
    else:
        rir = synthetic_room(int(random.integers(1 << 30)), log_uniform(random, 0.15, 1.3), 30)
        rir = coloured(random, rir, 2, random.uniform(-12, 0))
    return rir / np.linalg.norm(rir) if reverb_db is None else with_direct_sound(rir, reverb_db)


def tune(random: Generator, count: int) -> Samples:
    """Bells, beeps or chords."""
    track = silence(count)
    base, partials, held = log_uniform(random, 150, 1200), random.integers(1, 6), random.random() < 0.3
    at = 0
    while at < count:
        time = np.arange(int(random.uniform(0.06, 0.5) * RATE)) / RATE
        phase = 2 * np.pi * base * 2 ** (random.integers(12) / 12) * time
        note = sum(np.sin(phase * k) / k**2 for k in range(1, partials + 1) if base * k < 3800)
        fade = np.minimum(1, np.minimum(time, time[::-1]) / 0.005)
        lay(
            track, (note * fade * np.exp(-time / time[-1] * (0 if held else 4))).astype(np.float32), at / RATE
        )
        at += int(len(time) * random.uniform(0.5, 1.1)) + RATE * (random.random() < 0.1)
    return track / np.abs(track).max()


def household_noise(random: Generator, real: list[Samples], count: int) -> Samples:
    """At 0 dBFS."""
    kind = random.random()
    if kind < 0.4:
        noise = sped(random, pick(random, real), 1.4)
        noise = coloured(random, np.resize(np.roll(noise, random.integers(len(noise))), count), 4)
    else:
        noise = coloured(random, random.standard_normal(count, np.float32), 5, random.uniform(-35, 10))
        noise *= gain(-level_db(noise))
        if kind < 0.6:  # a motor
            pitch = log_uniform(random, 45, 500) * (1 + random.uniform(0, 0.02) * wander(random, count, 1))
            buzz = coloured(
                random, (np.cumsum(pitch / RATE, dtype=float) % 1 - 0.5).astype(np.float32), 6, 10
            )
            noise += buzz * gain(random.uniform(-8, 12) - level_db(buzz))
        noise *= 10 ** (wander(random, count, log_uniform(random, 0.3, 30)) * random.uniform(0, 0.18))
    return noise * gain(-level_db(noise))


def knock(random: Generator) -> Samples:
    """A click, thud or clink, peaking at 1."""
    time = np.arange(RATE // 2, dtype=np.float32) / RATE
    sound = coloured(random, random.standard_normal(len(time), np.float32), 6, random.uniform(-40, 10))
    sound *= np.exp(-time / log_uniform(random, 0.002, 0.04)) / np.abs(sound).max()
    for _ in range(random.integers(6)):
        ring = np.sin(2 * np.pi * log_uniform(random, 400, 7500) * time)
        sound += random.uniform(0, 0.5) * ring * np.exp(-time / log_uniform(random, 0.01, 0.12))
    return np.asarray(sound / np.abs(sound).max(), np.float32)
