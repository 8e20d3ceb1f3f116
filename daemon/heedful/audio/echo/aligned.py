"""The default canceller: the Kalman filter, with the reference kept in step with its echo."""

import math
from collections.abc import Callable

import numpy as np

from heedful.audio._native import (
    PARTS,
    PAST,
    PLAYING_ENERGY,
    REACH,
    KalmanFilter,
    energy,
    read_between,
    varying_energy,
)
from heedful.audio.echo import lags
from heedful.audio.echo.canceller import Cancelled, Powers
from heedful.audio.echo.history import History
from heedful.audio.echo.side import Side
from heedful.audio.samples import BLOCK, RATE, Samples

MAX_DELAY = RATE
_SEARCHED = 60 * BLOCK  # of the microphone, when the echo is lost
_REVIEW_EVERY = 16  # blocks played
_LEAD_PARTS = 2  # of the path that are kept in front of the first sound
_SETTLED_AGE = 100
_REHEARSALS = 2
_LIKELY_ECHO, _CERTAIN_ECHO = 8, 11
_SLIPS = ((4 * BLOCK, 320), (10 * BLOCK, 1024))  # how much sound is compared, and how far that can reach
_SLIP_WINDOW = _SLIPS[-1][0]
_UNSURE_BLOCKS = 40
_KEPT = PAST + MAX_DELAY + 2 * REACH


class AlignedKalman:
    def __init__(self) -> None:
        self._filter = KalmanFilter()
        self._random = np.random.default_rng(0)
        self._delay = float(REACH)
        self._played = History(_KEPT)
        self._side: Side | None = None  # until stereo is played, as it takes a megabyte
        self._paths = [(self._filter, self._played)]
        self._heard = History(_SLIP_WINDOW)
        self._echo = History(_SLIP_WINDOW)
        self._residue = History(_SEARCHED)
        self._heard_energy = self._residue_energy = 0.0  # since the last review
        self._blocks_played = self._since_jump = self._unsure = self._lost_reviews = 0
        self._has_worked = False

    def cancel(
        self,
        microphone: Samples,
        reference: Samples,
        *,
        one_clock: bool,
        realign: bool,
        side: Samples | None = None,
    ) -> Cancelled:
        self._played.add(reference)
        if side is not None and self._side is None:
            self._side = Side(_KEPT)
            self._paths.append((self._side.filter, self._side.played))
        if realign and not one_clock:
            self._unsure = _UNSURE_BLOCKS
            self._hold(_UNSURE_BLOCKS * self._has_worked)
        aligned = self._delayed(self._played, BLOCK)
        if self._side and self._side.add(side):
            # Each filter learns from what the other leaves.
            side_echo = self._side.filter.foresee(self._delayed(self._side.played, BLOCK))
            residue, echo, doubt = self._estimate(self._filter, microphone - side_echo, aligned, one_clock)
            residue, side_echo, side_doubt = self._estimate(
                self._side.filter, microphone - echo, None, one_clock
            )
            echo, doubt = echo + side_echo, doubt + side_doubt
        else:
            residue, echo, doubt = self._estimate(self._filter, microphone, aligned, one_clock)
        self._residue.add(residue)
        heard, left = varying_energy(microphone), varying_energy(residue)
        self._heard_energy += heard
        self._residue_energy += left
        unsure = self._unsure > 0
        if not one_clock:
            self._delay_by(self._filter.drift)
            self._heard.add(microphone)
            self._echo.add(echo)
            self._since_jump += 1
            if energy(echo) > 0.3 * heard:
                self._unsure -= 4 if left < 0.1 * heard else 1
                if self._unsure <= _UNSURE_BLOCKS // 2:
                    self._hold(0)
                if left > 0.25 * heard:
                    self._follow_jump()
        if energy(reference) > PLAYING_ENERGY:
            self._blocks_played += 1
            if self._blocks_played % _REVIEW_EVERY == 0:
                self._review()
        return Cancelled(residue, echo, aligned, doubt, unsure)

    def _estimate(
        self, kalman: KalmanFilter, heard: Samples, played: Samples | None, one_clock: bool
    ) -> tuple[Samples, Samples, Powers]:
        estimate = kalman.estimate(heard, played, one_clock)
        if blocks := kalman.worth_rehearsing:  # one pass takes only part of what a block can teach
            for blocks_ago in self._random.integers(blocks, size=_REHEARSALS):
                kalman.rehearse(blocks_ago)
        return estimate

    def _delayed(self, played: History, count: int) -> Samples:
        return read_between(played.last(_KEPT), _KEPT - count - self._delay, count)

    def _hold(self, blocks: int) -> None:
        for kalman, _ in self._paths:
            kalman.hold = blocks

    def _for_each_path(self, command: Callable[[KalmanFilter], None]) -> None:
        for kalman, _ in self._paths:
            command(kalman)

    def _rewrite(self) -> None:
        for kalman, played in self._paths:
            kalman.rewrite(self._delayed(played, PAST))

    def _delay_by(self, samples: float) -> None:
        self._delay = min(self._delay + samples, MAX_DELAY)
        if self._delay < REACH:  # the future can't be read, so the path moves instead
            self._advance(math.ceil(REACH - self._delay) + 4)

    def _advance(self, samples: int) -> None:
        self._delay += samples
        self._for_each_path(lambda kalman: kalman.advance(samples))
        self._rewrite()

    def _follow_jump(self) -> None:
        """A software reference steps when the card realigns it, while the room stays as it was."""
        if not self._has_worked or (self._unsure <= 0 and self._since_jump % 4):
            return
        for window, reach in _SLIPS if self._unsure > 0 else _SLIPS[:1]:
            if self._since_jump * BLOCK < window:
                return
            if (slip := lags.slip(self._heard.last(window), self._echo.last(window), reach)) is not None:
                self._for_each_path(KalmanFilter.recall)
                self._delay_by(slip)
                self._rewrite()
                self._since_jump, self._unsure = 0, _UNSURE_BLOCKS // 2

    def _review(self) -> None:
        left = self._residue_energy / (self._heard_energy + 1e-12)
        self._heard_energy = self._residue_energy = 0.0
        self._lost_reviews = self._lost_reviews + 1 if left > 0.5 else 0
        if self._lost_reviews:
            self._search()
        elif left < 0.25:
            if not self._has_worked or left < 0.1:
                self._for_each_path(KalmanFilter.remember)
            self._has_worked = True
            profile = self._filter.profile()
            spare = (int((profile >= 0.05 * profile.max()).argmax()) - _LEAD_PARTS) * BLOCK
            if spare > BLOCK and self._delay + spare <= MAX_DELAY:
                self._advance(spare)

    def _search(self) -> None:
        """Little is being cancelled. Either the user is talking, or the echo is not where it was."""
        young = self._filter.age < _SETTLED_AGE
        if not young and self._lost_reviews % 2:
            return
        played = self._played.last(_SEARCHED + MAX_DELAY)
        delay, clarity = lags.echo_delay(self._residue.last(_SEARCHED), played)
        part = (delay - self._delay) / BLOCK
        if 0 <= part < (PARTS - 8 if young else self._filter.profile().argmax() + 4):
            if clarity > _LIKELY_ECHO and not young and self._lost_reviews > 2:
                self._for_each_path(KalmanFilter.loosen)
            return
        if clarity < _CERTAIN_ECHO:
            return
        self._delay = float(max(REACH, delay - 2 * _LEAD_PARTS * BLOCK))
        self._for_each_path(KalmanFilter.restart)
        self._rewrite()
        self._has_worked = False
