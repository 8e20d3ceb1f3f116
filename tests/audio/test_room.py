import numpy as np
import pytest

from heedful.audio.card import CardError
from heedful.audio.room import Acoustics, RoomCard
from heedful.audio.samples import BLOCK, RATE, active_level_db, level_db, silence
from training.echo.listening import Track

SOUND = 0.2 * np.random.default_rng(0).standard_normal(12 * RATE, np.float32)
ANECHOIC = np.ones(1, np.float32)


class Clock:
    """Plays the time at which it is told that each frame will be heard."""

    def attach(self, rate):
        self.rate = rate

    def render(self, frames, heard_at):
        return (heard_at + np.arange(frames) / self.rate).astype(np.float32)


def opened(playback=None, sounds=SOUND[:0], seed=1, buffer_ms=30, **acoustics):
    card = RoomCard(Acoustics(**acoustics), sounds, SOUND[:RATE], seed, buffer_ms)
    card.open(playback or Track(SOUND))
    return card


def read(card, seconds):
    return [card.read() for _ in range(round(seconds * RATE / BLOCK))]


def lag(late, early):
    return int(np.correlate(late, early[: len(early) // 2]).argmax())


@pytest.mark.parametrize(("echo_db", "drive"), [(-26, 0), (-16, 3), (-45, 1.5)])
def test_the_echo_comes_at_the_level_asked_for(echo_db, drive):
    card = opened(echo_db=echo_db, drive=drive)
    read(card, 2)
    assert active_level_db(card.microphone) == pytest.approx(echo_db, abs=0.5)


def test_the_echo_comes_after_the_delay_and_the_reference_at_once():
    card = opened(rir=ANECHOIC, delay_ms=50)
    blocks = read(card, 0.3)
    assert lag(card.microphone, card.speaker) == 800
    assert np.array_equal(np.concatenate([block.reference for block in blocks]), card.speaker)
    assert blocks[-1].end == card.now() == len(card.speaker) / RATE


def test_other_sounds_are_clipped_and_leave_only_noise_behind():
    card = opened(Track(silence(RATE)), sounds=np.full(300, 5, np.float32))
    read(card, 0.5)
    assert (card.microphone[:300] == 1).all()
    assert level_db(card.microphone[300:]) == pytest.approx(-62, abs=0.5)


@pytest.mark.parametrize(("reference", "kept_s"), [("loopback", 0), ("software", 0.2)])
def test_frames_are_heard_when_promised_also_across_a_flush(reference, kept_s):
    card = opened(Clock(), buffer_ms=200, reference=reference)
    read(card, 0.1)
    assert card.flush() == pytest.approx(card.now() + kept_s)
    read(card, 0.4)
    assert np.allclose(card.speaker, np.arange(len(card.speaker)) / RATE, atol=1e-6)


@pytest.mark.parametrize("ppm", [500, -500])
def test_a_drifting_reference_slides_until_the_card_realigns_it(ppm):
    card = opened(rir=ANECHOIC, reference="software", drift_ppm=ppm)
    blocks = read(card, 10)
    copy = np.concatenate([block.reference for block in blocks])
    first, later = (lag(card.microphone[at:][:2000], copy[at:][:2000]) for at in (0, 5 * RATE))
    assert later - first == pytest.approx(5 * RATE * ppm * 1e-6, abs=1)
    assert [round(block.end) for block in blocks if block.realign] == [8]


def test_a_seed_fixes_the_room_and_its_noise():
    cards = [opened(seed=seed) for seed in (1, 1, 2)]
    first, same, other = (read(card, 0.1)[-1].microphone for card in cards)
    assert np.array_equal(first, same)
    assert not np.array_equal(first, other)


def test_a_closed_card_refuses_to_read_and_its_clock_runs_on_when_reopened():
    card = opened()
    card.read()
    card.close()
    with pytest.raises(CardError):
        card.read()
    card.open(Clock())
    assert card.read().end == 2 * BLOCK / RATE


def test_a_board_that_cancels_echo_leaves_a_residue_and_the_whole_user():
    user = np.concatenate([silence(2 * RATE), SOUND[::-1][:RATE] / 4])
    levels = {}
    for reference in ("loopback", "none"):
        card = RoomCard(Acoustics(reference=reference), user, SOUND[4 * RATE :], 1)
        card.open(Track(SOUND))
        read(card, 3)
        levels[reference] = level_db(card.microphone[RATE // 4 : 2 * RATE])
    assert card.reference == "none"
    assert levels["loopback"] - 35 < levels["none"] < levels["loopback"] - 10
    assert level_db(card.microphone[2 * RATE :]) == pytest.approx(level_db(user[2 * RATE :]), abs=1.5)
