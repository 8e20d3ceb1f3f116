"""The card's arithmetic, with no device."""

from concurrent.futures import ThreadPoolExecutor, wait

import numpy as np
import pytest

from heedful.audio._native import LEAD_S, CaptureClock, Recorder, SoftwareReference
from heedful.audio.alsa.converter import Converter
from heedful.audio.samples import BLOCK, BLOCK_S, RATE, level_db, silence


def tone(hertz, rate, seconds=0.5):
    return np.sin(2 * np.pi * hertz * np.arange(round(seconds * rate)) / rate).astype(np.float32)


@pytest.mark.parametrize("rate", [8_000, 22_050, 44_100, 48_000, 96_000])
def test_conversion_is_exact_and_prompt_in_pieces_of_any_size(rate):
    converter = Converter(rate)
    pieces = np.split(np.stack([tone(1000, rate), tone(3000, rate)], axis=1), [1, 2, 500, 501, 1999])
    converted = np.concatenate([converter.convert(piece) for piece in pieces])
    assert RATE // 2 - len(converted) <= converter.delay
    for column, hertz in zip(converted.T, (1000, 3000), strict=True):
        assert level_db((column - tone(hertz, RATE)[: len(column)])[100:]) < -60
    converter.restart(0)
    alone = np.concatenate([converter.convert(piece[:, :1]) for piece in pieces])
    assert np.allclose(alone, converted[:, :1], atol=1e-5)


def test_conversion_does_not_alias():
    assert level_db(Converter(48_000).convert(tone(9000, 48_000))[100:]) < -60


def referenced(rate, audio, error=lambda t: 0.0, lost_block=None, ahead_s=0.03, slips=False):
    """Plays from 1 s on, rendered ahead. Gives the reference from 1 s on, and the count of moves.

    The `error` is only in the timestamps, but for the share that `slips`, by which the sound is late too.
    """
    reference = SoftwareReference(Converter(rate).filter)
    period, frame, blocks, moves = rate // 100, 0, [], 0
    for start in range(0, RATE + len(audio) * RATE // rate, BLOCK):
        until = (start + BLOCK) / RATE + ahead_s
        while frame < len(audio) and 1 + frame / rate + slips * error(frame / rate) < until:
            reference.add(frame, 1 + frame / rate + error(frame / rate), audio[frame : frame + period])
            frame += period
        block, moved = (silence(BLOCK), False) if start // BLOCK == lost_block else reference.take(start)
        blocks.append(block)
        moves += moved
    return np.concatenate(blocks)[round((1 - LEAD_S) * RATE) :], moves


@pytest.mark.parametrize("rate", [16_000, 22_050, 48_000])
def test_the_reference_keeps_to_the_sample_through_pauses_jitter_and_the_rings_end(rate):
    audio = np.concatenate([tone(440, rate, 2), silence(round(7.03 * rate)), tone(440, rate, 1)])
    jitter = np.random.default_rng(0)
    reference, moves = referenced(rate, audio, lambda t: jitter.uniform(-0.002, 0.002) * (t > 0))
    expected = Converter(rate).convert(audio)
    assert moves == 0
    assert level_db(reference[: len(expected)] - expected) < -60


def test_a_drifted_reference_is_moved_in_a_pause_and_says_so():
    audio = np.concatenate([tone(440, RATE, 20), silence(RATE), tone(440, RATE, 1)])
    reference, moves = referenced(RATE, audio, lambda t: 0.008 * min(t / 20, 1))
    assert moves == 1
    assert np.array_equal(reference[: 20 * RATE], audio[: 20 * RATE])
    assert np.array_equal(reference[21 * RATE + 128 :][: RATE // 2], audio[21 * RATE :][: RATE // 2])


@pytest.mark.parametrize("ppm", [-500, 500])
def test_drift_through_an_unbroken_sound_is_followed_before_the_echo_could_come_first(ppm):
    audio = tone(440, RATE, 60) / 2
    audio[59 * RATE] = 1
    reference, _ = referenced(RATE, audio, lambda t: ppm * 1e-6 * t, ahead_s=0.06)
    late_s = (np.flatnonzero(reference > 0.9).item() - 59 * RATE) / RATE
    assert abs(late_s - ppm * 1e-6 * 59) < LEAD_S


@pytest.mark.parametrize("wander_s", [-0.12, 0.12])
def test_timestamps_that_wander_faster_than_any_clock_are_reported_but_not_followed(wander_s):
    audio = np.concatenate([tone(440, RATE, 2), silence(RATE), tone(440, RATE, 5)])
    reference, moves = referenced(RATE, audio, lambda t: wander_s * np.clip((t - 1) / 2, 0, 1))
    assert moves > 0
    assert np.array_equal(reference[: 7 * RATE], audio[: 7 * RATE])


@pytest.mark.parametrize("slip_s", [0.02, 0.08, 0.2])
@pytest.mark.parametrize("slips_at_s", [2.5, 4])
def test_playback_that_slips_with_no_underrun_is_followed_and_none_of_it_is_lost(slip_s, slips_at_s):
    audio = np.concatenate([tone(440, RATE, 2), silence(RATE), tone(440, RATE, 3), silence(RATE)])
    reference, moves = referenced(RATE, audio, lambda t: slip_s * (t >= slips_at_s), slips=True)
    assert moves > 0
    assert np.square(reference).sum() == pytest.approx(np.square(audio).sum())
    ends_early_s = 6 + slip_s - (np.flatnonzero(reference)[-1] + 1) / RATE
    assert 0 <= ends_early_s < 0.03


@pytest.mark.parametrize("wander_s", [0.03, 0.06, 0.2])
def test_a_slip_amid_late_timestamps_never_puts_the_reference_after_its_echo(wander_s):
    audio = np.concatenate([tone(440, RATE, 3), silence(RATE)])
    reference, _ = referenced(
        RATE, audio, lambda t: (0.02 + wander_s) * (t >= 2), slips=0.02 / (0.02 + wander_s)
    )
    assert np.flatnonzero(reference)[-1] / RATE <= 3.02


@pytest.mark.parametrize(("step_s", "lost_block"), [(0.3, None), (0.02, 190)])
def test_a_step_is_followed_at_once_if_it_is_large_or_capture_had_a_gap(step_s, lost_block):
    audio = tone(440, RATE, 4)
    reference, moves = referenced(RATE, audio, lambda t: step_s * (t > 2), lost_block)
    assert moves == 1 + (lost_block is not None)  # the small step was reported when it came
    assert np.array_equal(reference[round((3 + step_s) * RATE) :][:4000], audio[3 * RATE :][:4000])


def test_what_was_dropped_leaves_the_reference():
    reference = SoftwareReference(Converter(RATE).filter)
    reference.add(0, 1.0, np.ones(RATE, np.float32))
    reference.cut(1.25)
    assert sum(reference.take(start)[0].sum() for start in range(0, 3 * RATE, BLOCK)) == RATE / 4


class Recording:
    def __init__(self):
        self.clock = CaptureClock()
        self.recorder = Recorder(self.clock, RATE, 1, BLOCK)
        self.began = self.clock.origin()

    def deliver(self, at, value=0.0, overflowed=False):
        """A block that has just been captured."""
        self.recorder.add(np.full(BLOCK, value, np.float32), self.began + at, BLOCK_S, overflowed)

    def take(self):
        start, _, after_gap, samples = self.recorder.take(0)
        return pytest.approx(start), after_gap, samples[::BLOCK].tolist()


def test_a_late_callback_does_not_move_the_clock_and_an_overrun_is_a_gap():
    recording = Recording()
    recording.deliver(1.0)
    start, origin = recording.recorder.take(0)[0], recording.clock.origin()
    assert recording.began + 1.0 - origin == pytest.approx(start + BLOCK_S)
    recording.deliver(1.0 + BLOCK_S + 0.009, 1)
    assert recording.clock.origin() == origin
    recording.deliver(1.0 + 30.5 * BLOCK_S, 2, overflowed=True)
    assert recording.take() == (start + BLOCK_S, False, [1])
    assert recording.take() == (start + 31 * BLOCK_S, True, [2])
    assert recording.recorder.take(0) is None
    assert recording.recorder.overruns() == 1


@pytest.mark.parametrize("rush", [1.5, 10, 1000])
@pytest.mark.parametrize("lost_blocks", [0, 30, 300])
def test_what_a_sound_server_drops_unreported_is_a_gap_and_what_it_only_held_back_is_not(rush, lost_blocks):
    recording, gaps = Recording(), []
    jitter = np.random.default_rng(0)
    paused_at, held, now = 100, 250, 0.0
    for block in [*range(paused_at + held), *range(paused_at + held + lost_blocks, 2000 + lost_blocks)]:
        due = block + (held + lost_blocks) * (block == paused_at)
        now = max(now + BLOCK_S / rush, 1 + due * BLOCK_S + jitter.uniform(0, 0.01))
        recording.deliver(now)
        start, _, after_gap, _ = recording.recorder.take(0)
        gaps.append(after_gap)
    assert recording.recorder.overruns() == sum(gaps[1:]) == (lost_blocks > 0)
    assert start == pytest.approx(now, abs=0.05)


@pytest.mark.parametrize(("late_s", "overruns"), [(0.15, 0), (3.0, 1)])
def test_timestamps_that_slide_late_are_one_loss_unless_they_only_wander(late_s, overruns):
    recording = Recording()
    for block in range(1000):
        recording.deliver(1 + block * BLOCK_S + np.clip(block * BLOCK_S - 2, 0, late_s))
        recording.recorder.take(0)
    assert recording.recorder.overruns() == overruns


def test_a_clock_that_drifts_for_long_loses_nothing():
    recording = Recording()
    for block in range(40_000):
        recording.deliver(1 + block * BLOCK_S * 1.001)
        recording.recorder.take(0)
    assert recording.recorder.overruns() == 0


def test_a_reader_that_stops_costs_bounded_memory_and_one_overrun():
    recording = Recording()
    for block in range(1000):
        recording.deliver(1 + block * BLOCK_S, block)
    start, _, _, kept = recording.recorder.take(0)
    assert kept[::BLOCK].tolist() == list(range(round(2 / BLOCK_S)))
    recording.deliver(1 + 1000 * BLOCK_S, 1000)
    assert recording.take() == (start + 1000 * BLOCK_S, True, [1000])
    assert recording.recorder.overruns() == 1


def test_a_reader_that_waits_for_a_batch_is_released_by_the_next_period_when_the_batch_shrinks():
    recording = Recording()
    recording.recorder.set_batch(6)
    with ThreadPoolExecutor(1) as reader:
        taken = reader.submit(recording.recorder.take, 60)
        recording.deliver(1.0, 1)
        assert not wait([taken], 0.05).done
        recording.deliver(1.0 + BLOCK_S, 2)
        recording.recorder.set_batch(1)
        recording.deliver(1.0 + 2 * BLOCK_S, 3)
        assert taken.result(30)[3][::BLOCK].tolist()[:2] == [1, 2]
