import shutil

import numpy as np
import pytest

from heedful.errors import HeedfulError
from heedful.media import jukebox, library
from heedful.media.jukebox import Surroundings
from heedful.media.noise import NOISES, make_noise
from tests.media.deck import RATE, pitch, until, write_song


@pytest.mark.parametrize(
    ("said", "hertz"),
    [
        ("yellow", 300),
        ("the song trouble by cold play", 400),
        ("stand by me", 500),
        ("some beyonce", 600),
        ("halo", 600),
        ("a c d c", 600),
        ("king", 500),
        ("the album four", 600),
        ("led zeplin", 700),
        ("cashmere", 700),
        ("beetles", 800),
        ("soul music", 500),
        ("parachutes", 300),
        ("morning walk", 900),
        ("my road trip playlist", 700),
    ],
)
def test_every_format_plays_by_a_name_as_a_recogniser_spells_it(deck, music, said, hertz):
    deck = deck(folders=(music,))
    deck.jukebox.command("play", said)
    assert deck.pitch() == hertz


@pytest.mark.parametrize("said", ["metallica", "yellow by queen", "the album five", "help", "passwd"])
def test_a_name_that_is_not_there_plays_nothing_else(deck, music, said):
    with pytest.raises(HeedfulError, match="no song"):
        deck(folders=(music,)).jukebox.command("play", said)


def test_an_album_plays_in_order_with_no_gap_and_then_ends(deck, music):
    deck = deck(folders=(music,))
    deck.jukebox.command("play", "parachutes")
    audio = deck.hear(3.9)
    assert (pitch(audio[:RATE]), pitch(audio[-RATE:])) == (300, 400)
    assert np.abs(audio[RATE:]).reshape(-1, RATE // 200).max(axis=1).min() > 0.05
    deck.run_out()
    assert deck.jukebox.status().state == "idle"


def test_pause_keeps_the_place_and_seek_moves_it_and_neither_clicks(deck, tmp_path):
    write_song(tmp_path / "m/scale.mp3", [200, 300, 400, 500], 3)
    deck = deck(folders=(tmp_path / "m",))
    deck.jukebox.command("play")
    heard = [deck.hear(4)]
    deck.jukebox.command("pause")
    heard.append(deck.hear(1))
    assert not heard[-1][RATE // 10 :].any()
    for action, value, hertz in [
        ("play", None, 300),
        ("seek", "6", 500),
        ("seek", -3.5, 400),
        ("back", None, 200),
    ]:
        deck.jukebox.command(action, value)
        heard.append(deck.hear(0.3))
        assert pitch(heard[-1][RATE // 10 :]) == hertz
    steepest = 0.5 * 0.25 * 2 * np.pi * 500 / RATE
    assert np.abs(np.diff(np.concatenate(heard))).max() < 1.2 * steepest


def test_repeat_next_and_shuffle(deck, music):
    deck = deck(folders=(music,))
    deck.jukebox.command("play", "parachutes")
    deck.jukebox.command("repeat", "one")
    assert pitch(deck.hear(3)[-RATE // 2 :]) == 300
    deck.jukebox.command("repeat", "ALL")
    for hertz in (400, 300):
        deck.jukebox.command("next")
        assert deck.pitch() == hertz
    deck.jukebox.command("play", "some music")
    titles = {deck.jukebox.status().title}
    while deck.player.skip(1):
        titles.add(deck.jukebox.status().title)
    assert len(titles) == 7


def test_strange_tags_and_file_names_do_no_harm(deck, tmp_path):
    write_song(tmp_path / "m/a.flac", title="9" * 400, artist="\x1b[2J{name}\n", album="...", track="x/y")
    write_song(tmp_path / "m/b.flac", 500, 2, title="七里香").rename(tmp_path / "m/concat:\udcff.flac")
    (tmp_path / "m/loop").symlink_to(tmp_path / "m")
    deck = deck(folders=(tmp_path / "m",))
    assert {song.artist for song in deck.jukebox.library.catalogue.songs} == {"[2J{name}", ""}
    deck.jukebox.command("play", "七里香")
    assert deck.pitch() == 500


def test_a_damaged_file_is_skipped_with_a_word(deck, tmp_path):
    write_song(tmp_path / "m/Mix/2 good.flac", 500, 2)
    (tmp_path / "m/Mix/1 bad.mp3").write_bytes(np.random.default_rng(0).bytes(20_000))
    deck = deck(folders=(tmp_path / "m",))
    deck.player.play(deck.jukebox.library.catalogue.songs)
    assert deck.pitch() == 500
    assert [(each.what, each.track.title) for each in deck.player.troubles] == [("skipped", "bad")]


def test_a_pulled_stick_costs_one_word_and_its_songs_come_back_with_it(deck, music, tmp_path, monkeypatch):
    monkeypatch.setattr(library, "_LOOK_EVERY_S", 0.01)
    stick = shutil.copytree(music, tmp_path / "usb/stick")
    deck = deck(folders=(tmp_path / "usb",))
    choice = deck.jukebox.choose("music")
    stick.rename(tmp_path / "pocket")
    deck.jukebox.play(choice)
    until(lambda: not deck.player.playing and not deck.jukebox.choose("kashmir"))
    assert [each.what for each in deck.player.troubles] == ["gave_up"]
    (tmp_path / "pocket").rename(stick)
    until(lambda: deck.jukebox.choose("kashmir"))


def test_the_volume_and_the_index_outlast_a_restart_and_damage_to_them_does_no_harm(deck, music, tmp_path):
    first = deck(folders=(music,))
    first.jukebox.command("volume", "80%")
    first.jukebox.close()
    assert deck(folders=(music,)).jukebox.volume == 80
    for name in ("media.json", "music-index.jsonl"):
        (tmp_path / "state" / name).write_text('[1, {"volume": "x"}]')
    again = deck(folders=(music,)).jukebox
    assert (again.volume, len(again.library.catalogue.songs)) == (50, 7)


def test_a_duck_lowers_it_by_the_setting_and_the_speakers_own_volume_does_not(deck):
    deck = deck(ducked_db=20)
    deck.jukebox.command("play", "white noise")
    deck.mixer.set_volume(0.1)
    full = deck.hear(1).std()
    deck.jukebox.surround(Surroundings(ducked=True))
    assert deck.hear(1)[RATE // 5 :].std() == pytest.approx(full / 10, rel=0.1)
    deck.jukebox.surround(Surroundings())
    assert deck.hear(2)[RATE:].std() == pytest.approx(full, rel=0.1) == pytest.approx(0.025, rel=0.2)


def test_the_sleep_timer_fades_and_then_stops(deck, monkeypatch):
    now = [0.0]
    monkeypatch.setattr(
        jukebox, "time", type("Time", (), {"monotonic": lambda: now[0], "sleep": lambda s: None})
    )
    deck = deck()
    deck.jukebox.command("play", "pink noise")
    full = deck.hear(1).std()
    deck.jukebox.command("sleep", "10")
    now[0] = 585
    until(lambda: deck.hear(0.5).std() < full / 3)
    assert deck.hear(0.5).std() > full / 6
    now[0] = 600
    until(lambda: deck.jukebox.status().state == "paused" and not deck.jukebox.status().sleep_s)


@pytest.mark.parametrize("name", NOISES)
def test_a_sleep_sound_never_repeats_and_never_clips(name):
    sound = make_noise(name)
    audio = np.concatenate([next(sound)[0] for _ in range(100)])[:, 0]
    assert 0.04 < audio.std() < 0.15
    assert np.abs(audio).max() < 1
    likeness = np.fft.irfft(np.abs(np.fft.rfft(np.diff(audio))) ** 2)
    assert likeness[3200 : len(audio) // 2].max() < 0.05 * likeness[0]


@pytest.mark.parametrize(("name", "fall_db"), [("white", 0), ("pink", 9), ("brown", 18)])
def test_noise_has_its_colour(name, fall_db):
    sound = make_noise(name)
    audio = np.concatenate([next(sound)[0] for _ in range(40)])[:, 0]
    power, hertz = np.abs(np.fft.rfft(audio)) ** 2, np.fft.rfftfreq(len(audio), 1 / 32_000)
    low, high = (power[(hertz > at) & (hertz < 2 * at)].mean() for at in (250, 2000))
    assert 10 * np.log10(low / high) == pytest.approx(fall_db, abs=1)


@pytest.mark.parametrize(
    ("action", "value"),
    [
        ("volume", "nan"),
        ("volume", 101),
        ("sleep", "soon"),
        ("repeat", "x"),
        ("play", "file:///x"),
        ("next", None),
    ],
)
def test_a_bad_command_is_refused(deck, action, value):
    with pytest.raises(HeedfulError):
        deck().jukebox.command(action, value)
