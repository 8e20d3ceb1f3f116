"""The echo path, learnt by a partitioned frequency-domain Kalman filter.

Each tap carries its own certainty, and each block moves it by how much of the error that tap could explain.
So the filter learns fast while it knows little, and holds still by itself while the user talks.
"""

import math

import numpy as np

from heedful.audio.echo import trims
from heedful.audio.echo.canceller import (
    BINS,
    NO_DOUBT,
    PLAYING_ENERGY,
    RADIANS,
    Powers,
    Spectra,
    energy,
    power,
    sound_of,
    spectrum_of,
)
from heedful.audio.echo.drift import Drift
from heedful.audio.echo.excitation import EMPHASIS, SHAPES, Excitation
from heedful.audio.echo.history import History
from heedful.audio.samples import BLOCK, Samples

PARTS = 28
"""Blocks of echo path: 448 ms."""
_REHEARSED_BLOCKS = 96
PAST = (PARTS + _REHEARSED_BLOCKS + 1) * BLOCK + 1
"""How many samples of the reference `rewrite` takes."""

# Ages count the blocks in which something was played.
_NEWBORN = 32  # until then the upkeep runs on every block
_YOUNG = 200  # until then it also learns from past blocks
_UPKEEP_EVERY = 4
_REHEARSALS = 2

_STEP = 1.25
_CERTAINTY_GAIN = 0.3
_REHEARSAL_CERTAINTY_GAIN = 0.1
_PATH_WANDER = 3e-5  # share of the path's power that changes in a block
_CHANCE_COHERENCE = 0.25
_MAX_PATH_POWER = 1000.0

_LEAKAGE = np.array([0.25, 0.5, 0.25], np.float32)
_DECAY = np.exp(-0.3 * np.arange(PARTS))
_UNDO_EMPHASIS = EMPHASIS ** np.arange(1, BLOCK + 1)
_ONE_SAMPLE_LATER = -1j * RADIANS
_TINY = 1e-9


class KalmanFilter:
    def __init__(self) -> None:
        self.drift = Drift()
        self.doubt = NO_DOUBT
        self._excitation = Excitation(PARTS + _REHEARSED_BLOCKS)
        self._heard = History(_REHEARSED_BLOCKS * BLOCK)
        self._random = np.random.default_rng(0)
        self._frames = np.zeros((SHAPES + 1, 2 * BLOCK), np.float32)
        self._last_heard = self._last_echo = 0.0
        self._heard_energy, self._played_energy = 0.0, _TINY
        self._disturbance = np.zeros(BINS, np.float32)
        self._cross = np.zeros(BINS, np.complex64)
        self._echo_power, self._error_power, self._played_power = np.full((3, BINS), _TINY, np.float32)
        self._trims = trims.Trims()
        self.restart()

    def restart(self) -> None:
        """Forget the path, but not the loudspeaker's curve or the drift."""
        self.hold = 0
        """For this many played blocks nothing is learnt, because the reference may be out of step."""
        self.age = self._rehearsable = self._since_upkeep = 0
        self.profile: Powers = np.zeros(PARTS, np.float32)
        """The power of each block of the path."""
        self._taps: Spectra = np.zeros((PARTS, BINS), np.complex64)
        self._certainty: Powers = np.zeros((PARTS, BINS), np.float32)
        self._variance: Powers = np.zeros((PARTS, BINS), np.float32)
        self.drift.look_away()
        self.remember()

    def loosen(self) -> None:
        """Echo is getting through that the filter believed it had."""
        self._certainty *= 0.1
        if self.age >= _YOUNG:
            self._rehearsable = min(self._rehearsable, _NEWBORN)
        self.age = min(self.age, _YOUNG * 2 // 3)

    def remember(self) -> None:
        self._remembered = self._taps.copy(), self._certainty.copy()

    def recall(self) -> None:
        """Undo what was learnt since `remember`, while the reference was out of step."""
        taps, certainty = self._remembered
        self._taps, self._certainty = taps.copy(), certainty.copy()
        self.hold = self._rehearsable = 0
        self._cross[:] = 0
        self.drift.look_away()
        self._trims.doubt_lag(0.1)

    def rewrite(self, past: Samples) -> None:
        """The reference's delay has changed; `past` is what it would have been."""
        self._excitation.rewrite(past)

    def advance(self, samples: int) -> None:
        """Move the path earlier, to make up for a reference that is delayed by that much more."""
        path = np.pad(sound_of(self._taps)[:, :BLOCK].ravel()[samples:], (0, samples))
        self._taps = spectrum_of(np.pad(path.reshape(PARTS, BLOCK), ((0, 0), (0, BLOCK))))
        parts = round(samples / BLOCK)
        self._certainty = np.pad(self._certainty[parts:], ((0, parts), (0, 0)))
        self._since_upkeep += _UPKEEP_EVERY
        self.drift.look_away()
        self.remember()

    def estimate(self, microphone: Samples, reference: Samples, *, one_clock: bool) -> Samples:
        """The echo in this block, from the path as it was known before it."""
        self._excitation.add(reference)
        heard = microphone.copy()
        heard[1:] -= EMPHASIS * microphone[:-1]
        heard[0] -= EMPHASIS * self._last_heard
        self._last_heard = microphone[-1]
        self._heard.add(heard)
        self._rehearsable = min(self._rehearsable + 1, _REHEARSED_BLOCKS)
        self._since_upkeep += 1
        playing = energy(reference) > PLAYING_ENERGY
        heard_energy = energy(heard)
        if self.hold:
            self.hold -= playing
            self.drift.look_away()
            echo, _ = self._predict(self._excitation.spectra(PARTS), heard)
        elif heard_energy and (playing or self.age):  # a muted microphone says nothing about the room
            self.age += playing
            self._heard_energy += heard_energy - 0.01 * self._heard_energy
            self._played_energy += float(self._excitation.powers(1).sum()) / (2 * BINS)
            self._played_energy += _TINY - 0.01 * self._played_energy
            echo = self._learn(heard, one_clock)
            if not one_clock and playing:
                self.drift.watch(self._taps, self._variance)
            if playing and self.age < _YOUNG:
                self._rehearse()
        else:
            echo = np.zeros(BLOCK, np.float32)
        restored = (np.cumsum(echo / _UNDO_EMPHASIS) + self._last_echo) * _UNDO_EMPHASIS
        self._last_echo = restored[-1]
        return np.asarray(restored, np.float32)

    def _learn(self, heard: Samples, one_clock: bool) -> Samples:
        spectra, powers = self._excitation.spectra(PARTS), self._excitation.powers(PARTS)
        upkeep = self.age < _NEWBORN or self._since_upkeep >= _UPKEEP_EVERY
        if upkeep:
            echo, effects, error = self._take_apart(heard)
        else:
            echo, error = self._predict(spectra, heard)
        self._disturbance += 0.65 * (power(error) - self._disturbance)
        if upkeep:
            blocks, self._since_upkeep = min(self._since_upkeep, _UPKEEP_EVERY), 0
            self._reconsider(self._mismatch(effects[trims.GAIN], error), blocks)
        self.doubt = np.einsum("ij,ij->j", self._variance, powers)
        trust = _trust(self.doubt + 1.3 * self._disturbance)
        if upkeep:
            if not one_clock:
                self._trims.doubt_lag(blocks * self.drift.wander)
            change = self._trims.correct(effects, error, trust, blocks)
            error = error - change @ effects
            self._taps *= (1 + change[trims.GAIN]) * np.exp(change[trims.LAG] * _ONE_SAMPLE_LATER)
            self._excitation.curve[trims.CURVE] += change[trims.CURVE]
        self._update(spectra, powers, error * (_STEP * trust), _CERTAINTY_GAIN * trust)
        return echo

    def _predict(self, spectra: Spectra, heard: Samples) -> tuple[Samples, Spectra]:
        echo: Samples = sound_of((spectra * self._taps).sum(axis=0))[BLOCK:]
        self._frames[0, BLOCK:] = heard - echo
        return echo, spectrum_of(self._frames[0])

    def _take_apart(self, heard: Samples) -> tuple[Samples, Spectra, Spectra]:
        """As `_predict`, and also what each trim would add to the echo."""
        path = sound_of(self._taps)
        path[:, BLOCK:] = 0  # the updates spill past each part's end
        self._taps = spectrum_of(path)
        rows = self._frames[:, BLOCK:]
        rows[:SHAPES] = sound_of((self._excitation.shapes(PARTS) * self._taps).sum(axis=1))[:, BLOCK:]
        rows[trims.GAIN] = echo = self._excitation.curve @ rows[:SHAPES]
        rows[SHAPES] = heard - echo
        effects: Spectra = spectrum_of(self._frames)
        error = effects[SHAPES].copy()
        effects[trims.LAG] = effects[trims.GAIN] * _ONE_SAMPLE_LATER
        return echo, effects, error

    def _update(self, spectra: Spectra, powers: Powers, push: Spectra, certainty: Powers) -> None:
        change = spectra.conj()
        change *= push
        change *= self._variance
        self._taps += change
        self._certainty += powers * certainty

    def _rehearse(self) -> None:
        """One pass takes only part of what a block can teach, so go over earlier ones again."""
        for blocks_ago in self._random.integers(self._rehearsable, size=_REHEARSALS):
            spectra = self._excitation.earlier(blocks_ago, PARTS)
            _, error = self._predict(spectra, self._heard.last((blocks_ago + 1) * BLOCK)[:BLOCK])
            powers = power(spectra)
            trust = _trust(np.einsum("ij,ij->j", self._variance, powers) + 2 * power(error))
            self._update(spectra, powers, error * (1.5 * trust), _REHEARSAL_CERTAINTY_GAIN * trust)

    def _mismatch(self, echo: Spectra, error: Spectra) -> float:
        """The share of the path that has changed. An error in step with the estimate is echo, not a user."""
        self._cross += 0.2 * (error * echo.conj() - self._cross)
        self._echo_power += 0.2 * (power(echo) + _TINY - self._echo_power)
        self._error_power += 0.2 * (power(error) + _TINY - self._error_power)
        weights = np.sqrt(self._echo_power)
        weights /= weights.sum()
        coherence = float((power(self._cross) / (self._echo_power * self._error_power)) @ weights)
        if coherence <= _CHANCE_COHERENCE:
            return 0.0
        missed = float((self._error_power / (self._echo_power + 0.01 * self._echo_power.mean())) @ weights)
        return (coherence - _CHANCE_COHERENCE) * min(1.0, missed)

    def _reconsider(self, mismatch: float, blocks: int) -> None:
        """Let certainty fade, and expect large taps where the path has proved strong."""
        self._played_power += 0.05 * (self._excitation.powers(1)[0] + _TINY - self._played_power)
        weights = np.sqrt(self._played_power)
        strength = power(self._taps)
        self.profile = strength @ (weights / weights.sum())
        ceiling = min(self._heard_energy / self._played_energy, _MAX_PATH_POWER) + 1e-6
        strength += (self.profile + 1e-3 * ceiling)[:, None]
        strength *= blocks * (_PATH_WANDER + mismatch / 8)
        self._certainty /= 1 + self._certainty * strength
        near_peak = _DECAY[np.abs(np.arange(PARTS) - self.profile.argmax())]
        anywhere = max(0.01, math.exp(-0.1 * self.age))
        expected = 3 * self.profile + 0.02 * ceiling * (near_peak + (1 - near_peak) * anywhere)
        self._variance = 1 / (self._certainty + (1 / expected).astype(np.float32)[:, None])


def _trust(expected_error: Powers) -> Powers:
    return np.asarray(1 / (np.correlate(expected_error, _LEAKAGE, "same") + _TINY), np.float32)
