"""The card's arithmetic, with no device."""

import numpy as np
import pyaudio
import pytest

from heedful.audio.alsa import streams
from heedful.audio.alsa.converter import Converter
from heedful.audio.alsa.reference import LEAD_S, SoftwareReference
from heedful.audio.alsa.streams import CaptureClock, Played, Recorder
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


def referenced(rate, audio, error=lambda t: 0.0):
    """Plays from 1 s on, rendered 30 ms ahead. Gives the reference from 1 s on, and the count of moves."""
    reference, period, frame, blocks, moves = SoftwareReference(rate), rate // 100, 0, [], 0
    for start in range(0, RATE + len(audio) * RATE // rate, BLOCK):
        while frame < len(audio) and 1 + frame / rate < (start + BLOCK) / RATE + 0.03:
            reference.add(
                Played(frame, 1 + frame / rate + error(frame / rate), audio[frame : frame + period])
            )
            frame += period
        block, moved = reference.take(start)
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
    audio = np.concatenate([tone(440, RATE, 2), silence(RATE), tone(440, RATE, 1)])
    reference, moves = referenced(RATE, audio, lambda t: 0.008 * (t > 1))
    assert moves == 1
    assert np.array_equal(reference[: 2 * RATE], audio[: 2 * RATE])
    assert np.array_equal(reference[3 * RATE + 128 :][: RATE // 2], audio[3 * RATE :][: RATE // 2])


def test_what_was_dropped_leaves_the_reference():
    reference = SoftwareReference(RATE)
    reference.add(Played(0, 1.0, np.ones(RATE, np.float32)))
    reference.cut(1.25)
    assert sum(reference.take(start)[0].sum() for start in range(0, 3 * RATE, BLOCK)) == RATE / 4


@pytest.fixture
def deliver(monkeypatch):
    """Calls a recorder at a given time with a block that has just been captured."""
    now = [100.0]
    monkeypatch.setattr(streams, "monotonic", lambda: now[0])
    clock = CaptureClock()
    recorder = Recorder(clock, RATE)

    def deliver(at, flags=0):
        now[0] = 100.0 + at
        recorder(b"", BLOCK, {"current_time": 5.0, "input_buffer_adc_time": 5.0 - BLOCK_S}, flags)
        return clock, recorder

    return deliver


def test_a_late_callback_does_not_move_the_clock_and_an_overrun_is_a_gap(deliver):
    clock, recorder = deliver(1.0)
    start = recorder.periods.get().start
    deliver(1.0 + BLOCK_S + 0.009)
    assert clock.now() == pytest.approx(start + 2 * BLOCK_S + 0.009)
    assert recorder.periods.get() == (start + BLOCK_S, b"", False)
    deliver(1.5, pyaudio.paInputOverflow)
    assert recorder.periods.get() == (pytest.approx(start + 0.5, abs=BLOCK_S), b"", True)
    assert recorder.overruns == 1


def test_a4_a_reader_that_stops_costs_bounded_memory_and_one_overrun(deliver):
    for block in range(1000):
        _, recorder = deliver(block * BLOCK_S)
    kept = [recorder.periods.get() for _ in range(recorder.periods.qsize())]
    assert len(kept) * BLOCK_S == pytest.approx(streams.MAX_BACKLOG_S)
    deliver(1000 * BLOCK_S)
    assert recorder.periods.get() == (pytest.approx(kept[0].start + 1000 * BLOCK_S), b"", True)
    assert recorder.overruns == 1
