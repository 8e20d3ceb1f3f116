"""The front end in the simulated room. espeak-ng speaks for both sides, so no model is needed."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from heedful.audio import tones
from heedful.audio._native import OVERLAP
from heedful.audio.acoustics import synthetic_room
from heedful.audio.card import Captured
from heedful.audio.echo.front_end import FrontEnd
from heedful.audio.echo.subtraction import MICROPHONE_DELAY
from heedful.audio.mixer import Mixer
from heedful.audio.room import Acoustics, RoomCard
from heedful.audio.samples import BLOCK, RATE, active_level_db, gain, level_db, silence
from heedful.bench.scene import lay
from heedful.config.echo import EchoSettings
from training.echo.listening import capture, clean
from training.echo.own_voice import on_a_device
from training.echo.voices import espeak

REPLY = (
    "The ferry to the island leaves every forty minutes from the north pier, and the crossing is short. "
    "Bicycles travel free, though dogs must stay on the open deck. In winter the last boat sails at six, "
    "so check the board beside the ticket office before you set out, and take something warm to wear."
)
DEFAULT = EchoSettings()


@cache
def reply():
    return espeak(REPLY, "en-gb+f2")


def blocks(seconds, sounds=None, played=None, volume=None, **acoustics):
    count = int(seconds * RATE)
    played = np.resize(reply() if played is None else played, count)
    volume = np.ones(count, np.float32) if volume is None else volume
    return capture(Acoustics(**acoustics), played, volume, silence(0) if sounds is None else sounds, 1)


def user(words, at_s, seconds):
    speech = espeak(words, "en-us+m1")
    speech = speech[np.argmax(np.abs(speech) > 0.01) :]
    track = silence(int(seconds * RATE))
    lay(track, speech * gain(-26 - active_level_db(speech)), at_s)
    return track


def removed_db(captured, heard, last_s=2):
    microphone = np.concatenate([block.microphone for block in captured])
    return level_db(microphone[-last_s * RATE :]) - level_db(heard.linear[-last_s * RATE :])


@pytest.mark.parametrize(
    "acoustics",
    [
        {},
        {"drive": 3, "echo_db": -16},
        {"delay_ms": 0, "drive": 0},
        {"delay_ms": 250, "rir": synthetic_room(3, decay_s=0.6, reverb_db=20)},
        {"reference": "software", "drift_ppm": 100},
        {"reference": "software", "drift_ppm": -100, "delay_ms": 0},
    ],
)
def test_its_own_voice_is_removed_and_never_taken_for_a_user(acoustics):
    captured = blocks(8, **acoustics)
    heard = clean(DEFAULT, captured, acoustics.get("reference", "loopback"))
    assert removed_db(captured, heard) > 22
    assert heard.onsets() == 0
    assert level_db(heard.gated[2 * RATE :]) < -65


def test_what_a_boards_chip_leaves_is_gated_and_the_users_words_pass_untouched():
    captured = blocks(10, user("Wait, what time is it?", 8, 10), reference="none")
    heard, filtered = (clean(settings, captured, "none") for settings in (DEFAULT, EchoSettings("kalman")))
    assert (heard.alarms() < 8 * RATE).sum() < (filtered.alarms() < 8 * RATE).sum() / 2
    assert (heard.alarms() > 8 * RATE).any()
    microphone = np.concatenate([block.microphone for block in captured])
    assert np.array_equal(heard.linear[MICROPHONE_DELAY:], microphone[:-MICROPHONE_DELAY])


def test_ducks_flushes_and_tones_are_no_user():
    played = np.concatenate([tones.chime(RATE), silence(2 * RATE), reply()[: 5 * RATE], tones.ring(RATE)])
    volume = np.ones(9 * RATE, np.float32)
    volume[3 * RATE : 4 * RATE] = gain(-15)
    volume[5 * RATE : 6 * RATE] = 0
    assert clean(DEFAULT, blocks(9, played=played, volume=volume), "loopback").onsets() == 0


@pytest.mark.parametrize(("at_s", "echo_db", "within_s"), [(3, -26, 0.1), (3, -16, 0.1), (0.5, -26, 0.2)])
def test_a_user_is_noticed_at_once_even_in_a_cold_first_second(at_s, echo_db, within_s):
    heard = clean(DEFAULT, blocks(4, user("stop it", at_s, 4), echo_db=echo_db), "loopback")
    assert 0 < heard.alarms()[0] / RATE - at_s < within_s


def test_the_user_comes_through_whole_and_does_not_upset_the_filter():
    speech = user("wait, can I change the address to my office", 3, 8)
    captured = blocks(8, speech)
    heard = clean(DEFAULT, captured, "loopback")
    during = slice(3 * RATE, 5 * RATE)
    assert level_db((heard.linear[MICROPHONE_DELAY:] - speech[:-MICROPHONE_DELAY])[during]) < -26 - 17
    assert level_db(heard.gated[during]) == pytest.approx(level_db(speech[during]), abs=1)
    assert removed_db(captured, heard, last_s=1) > 22


def test_it_rests_in_silence_and_wakes_with_what_it_had_learnt():
    played = np.concatenate([reply()[: 4 * RATE], silence(3 * RATE), reply()[5 * RATE : 6 * RATE]])
    captured = blocks(8, played=played)
    heard = clean(DEFAULT, captured, "loopback")
    assert not heard.near_voice[6 * RATE // BLOCK : 7 * RATE // BLOCK].any()
    assert removed_db(captured, heard, last_s=1) > 22


def test_at_rest_the_microphone_passes_untouched_but_for_a_fixed_delay():
    microphone = user("hello there", 0, 1)[: 60 * BLOCK]
    front_end, offset = FrontEnd(DEFAULT), np.full(BLOCK, 0.02, np.float32)
    cleaned = [
        front_end.process(Captured(0, part, offset), "loopback") for part in microphone.reshape(-1, BLOCK)
    ]
    assert {block.near_voice for block in cleaned} == {None}
    for name, delay in (("linear", MICROPHONE_DELAY), ("gated", MICROPHONE_DELAY + OVERLAP)):
        signal = np.concatenate([getattr(block, name) for block in cleaned])
        assert delay <= BLOCK
        assert np.array_equal(signal[delay:], microphone[:-delay])


@pytest.mark.parametrize(
    ("step", "announced", "delay_ms"),
    [
        (70, True, Acoustics().delay_ms),
        (-70, True, Acoustics().delay_ms),
        (150, False, Acoustics().delay_ms),
        (600, True, 70),
        (-600, True, 70),
    ],
)
def test_a_step_in_a_software_reference_is_followed(step, announced, delay_ms):
    captured = blocks(8, reference="software", delay_ms=delay_ms)
    stepped = np.roll(np.concatenate([block.reference for block in captured]), step).reshape(-1, BLOCK)
    for index in range(330, len(captured)):
        captured[index] = replace(
            captured[index], reference=stepped[index], realign=announced and index == 330
        )
    heard = clean(DEFAULT, captured, "software")
    assert removed_db(captured, heard) > 20
    assert heard.onsets() == 0


def test_a_delay_longer_than_the_filter_is_found():
    captured = blocks(9, reference="software", delay_ms=700)
    assert removed_db(captured, clean(DEFAULT, captured, "software")) > 20


@pytest.mark.parametrize(
    "upset",
    [
        lambda microphone: microphone * 0,
        lambda microphone: microphone * 1e-3,
        lambda microphone: np.full_like(microphone, np.nan),
        lambda microphone: np.sign(microphone),
    ],
    ids=["muted", "amplifier off", "not numbers", "overloaded"],
)
def test_it_recovers_from_a_spell_of_bad_input(upset):
    captured = blocks(13)
    captured[150:350] = [replace(block, microphone=upset(block.microphone)) for block in captured[150:350]]
    heard = clean(DEFAULT, captured, "loopback")
    assert np.isfinite(heard.linear).all() and np.isfinite(heard.gated).all()
    assert removed_db(captured, heard) > 18


def test_it_learns_a_new_room():
    captured = blocks(11)[:300] + blocks(11, rir=synthetic_room(9, reverb_db=0), delay_ms=23)[300:]
    assert removed_db(captured, clean(DEFAULT, captured, "loopback")) > 18


# AEC3, which the default uses here, suppresses the "s" and lets the vowel through.
@pytest.mark.parametrize(("canceller", "within_s"), [("kalman", 0.15), ("auto", 0.25)])
def test_what_a_board_leaves_of_the_echo_is_gated_and_a_user_is_not(canceller, within_s):
    flutter = 1 + 0.8 * np.sin(np.arange(6 * RATE // BLOCK) / 3, dtype=np.float32)
    speech = user("stop it", 5, 6).reshape(-1, BLOCK)
    residue = blocks(6, reference="software", echo_db=-46, noise_db=-70)
    captured = [
        replace(block, microphone=block.microphone * factor + words)
        for block, factor, words in zip(residue, flutter, speech, strict=True)
    ]
    heard = clean(EchoSettings(canceller), captured, "none")
    assert max(map(level_db, heard.gated[: 5 * RATE // BLOCK * BLOCK].reshape(-1, BLOCK))) < -60
    assert any(5 < alarm / RATE < 5 + within_s for alarm in heard.alarms())


@pytest.mark.parametrize("canceller", ["speex", "aec3"])
def test_the_other_cancellers_remove_echo_and_let_a_user_be_noticed(canceller):
    captured = blocks(7, user("wait a moment", 6, 7))
    heard = clean(EchoSettings(canceller), captured, "loopback")
    assert level_db(heard.linear[4 * RATE : 6 * RATE]) < -26 - 12
    assert 6 < heard.alarms()[0] / RATE < 6.4


def test_a_real_devices_echo_is_no_user(corpus):
    assert on_a_device(corpus, DEFAULT).onsets() == 0


def doubts(captured):
    """For each block: whether a voice got past, and whether it was doubted."""
    front_end = FrontEnd(DEFAULT)
    cleaned = [front_end.process(block, "software") for block in captured]
    return np.array([((block.near_voice or 0) >= 0.6, block.doubted) for block in cleaned]).T


def slipped(slip_s, slips_at, **acoustics):
    captured = blocks(10, reference="software", **acoustics)
    reference = np.roll(np.concatenate([block.reference for block in captured]), -round(slip_s * RATE))
    captured[slips_at:] = [
        replace(block, reference=reference[at * BLOCK :][:BLOCK], realign=at == slips_at)
        for at, block in enumerate(captured[slips_at:], slips_at)
    ]
    return captured


def above_the_echo(captured):
    """For each block in which a voice got past."""
    front_end = FrontEnd(DEFAULT)
    cleaned = [front_end.process(block, "software") for block in captured]
    return np.array([not block.like_echo for block in cleaned if (block.near_voice or 0) >= 0.6])


@pytest.mark.parametrize("echo_db", [-36, -16])
@pytest.mark.parametrize("slip_s", [-0.04, -0.03])
def test_what_gets_past_a_reference_that_comes_after_its_echo_is_no_louder_than_echo(slip_s, echo_db):
    above = above_the_echo(slipped(slip_s, 300, delay_ms=0, echo_db=echo_db))
    assert len(above) > 10
    assert above.mean() < 0.1


@pytest.mark.parametrize(("echo_db", "realigned"), [(-26, True), (-16, False)])
def test_a_user_need_be_above_the_ducked_echo_only_while_the_canceller_settles(echo_db, realigned):
    volume = np.where(np.arange(3 * RATE) < 1.15 * RATE, 1, gain(-15)).astype(np.float32)
    captured = blocks(3, user("stop", 1, 3), volume=volume, reference="software", echo_db=echo_db)
    captured[40] = replace(captured[40], realign=realigned)
    assert above_the_echo(captured).sum() >= 5


@pytest.mark.parametrize("slip_s", [-0.2, -0.1, 0.1, 0.24])
def test_its_own_voice_is_doubted_when_it_gets_past_a_reference_that_has_slipped(slip_s):
    slips_at = 300
    leaks, doubted = doubts(slipped(slip_s, slips_at))
    assert leaks[slips_at:].any()
    # An echo that comes before its reference is doubted only once that has come.
    assert all(doubted[at : at + 16].any() for at in np.flatnonzero(leaks))


@pytest.mark.parametrize("echo_db", [-26, -80])
def test_a_user_is_not_doubted_once_the_reference_has_proved_right(echo_db):
    captured = blocks(7, user("what time is it", 5, 7), reference="software", echo_db=echo_db)
    captured[200] = replace(captured[200], realign=True)
    leaks, doubted = doubts(captured)
    assert leaks.any()
    assert not doubted[200:].any()


@pytest.mark.parametrize("acoustics", [{}, {"reference": "software", "drift_ppm": 100, "delay_ms": 150}])
def test_two_loudspeakers_that_play_different_things_are_both_cancelled(acoustics):
    left, right = (0.3 * np.resize(voice, 10 * RATE) for voice in (reply(), espeak(REPLY, "en-us+m3")[RATE:]))
    mixer, room = Mixer(), Acoustics(right_rir=np.pad(synthetic_room(7), (40, 0)), **acoustics)
    card = RoomCard(room, silence(0), left, 1, record=False)
    card.open(mixer)
    mixer.music.set_level(1, stereo=True, held=False)
    mixer.music.add(np.stack([left, right], axis=1), 0)
    captured = [card.read() for _ in range(9 * RATE // BLOCK)]
    assert removed_db(captured, clean(DEFAULT, captured, room.reference), 5) > 18
    sum_only = [replace(block, side=None) for block in captured]
    assert removed_db(captured, clean(DEFAULT, sum_only, room.reference), 5) < 10
