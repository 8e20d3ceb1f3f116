"""Streams that another player sends, which start over if they are opened again."""

import pytest

from heedful.media import player
from tests.fakes.music_assistant import ENCODINGS, PROFILES, flow
from tests.media.deck import RATE, pitch, until


def cast(deck, site, *songs, **how):
    site.special["/flow"] = flow(*songs, **how)
    deck = deck()
    deck.jukebox.play_address(f"{site.url}/flow", cast=True)
    return deck


@pytest.mark.parametrize(
    ("kind", "profile"), [*((kind, PROFILES[0]) for kind in ENCODINGS), *(("mp3", p) for p in PROFILES[1:])]
)
def test_a_queue_goes_on_from_its_pause_and_ends_once(deck, site, kind, profile):
    deck = cast(deck, site, [300, 400, 500, 500], 2, kind=kind, profile=profile)
    assert pitch(deck.hear(2.5)[:RATE]) == 300
    deck.jukebox.command("pause")
    assert not deck.hear(3)[RATE // 10 :].any() and deck.jukebox.status().state == "paused"
    deck.jukebox.command("play")
    assert deck.pitch() == 400
    deck.run_out()
    assert (deck.jukebox.status().state, site.asked, list(deck.player.troubles)) == ("idle", ["/flow"], [])


def test_its_titles_are_shown(deck, site):
    deck = cast(deck, site, [300], 8, title="Nina Simone - Sinnerman")
    assert (deck.pitch(), deck.jukebox.status().title) == (300, "Nina Simone - Sinnerman")


def test_a_long_pause_becomes_a_stop(deck, site, monkeypatch):
    monkeypatch.setattr(player, "HOLD_S", 0.05)
    deck = cast(deck, site, [300], 8)
    deck.hear(0.5)
    deck.jukebox.command("pause")
    until(lambda: deck.jukebox.status().state == "idle")
    assert not deck.hear(0.5)[RATE // 10 :].any()


def test_other_music_takes_the_place_of_a_paused_one(deck, site):
    deck = cast(deck, site, [300], 8)
    deck.hear(0.5)
    deck.jukebox.command("pause")
    site.special["/other"] = flow([600], 3)
    deck.jukebox.play_address(f"{site.url}/other", cast=True)
    assert deck.pitch() == 600


def test_one_that_fails_is_reported_and_leaves_the_player_idle(deck, site):
    deck = deck()
    deck.jukebox.play_address(f"{site.url}/none", cast=True)
    until(lambda: deck.player.troubles and deck.jukebox.status().state == "idle")
