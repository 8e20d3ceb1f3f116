"""The whole daemon in the simulated room, with music playing."""

from dataclasses import replace

import numpy as np
import pytest

from heedful.audio.samples import RATE, resample, silence
from heedful.bench.music.session import session
from heedful.bench.replay import Stage
from heedful.bench.scene import at_level, lay
from heedful.config.media import MediaSettings
from heedful.config.settings import Settings
from heedful.conversation.events import Pressed, Silence
from heedful.conversation.exchange import Announcement
from heedful.media.noise import make_noise
from heedful.service.engines import load_engines
from tests.media.deck import until, write_song
from tests.rig.service import user_saying

PLAIN = Settings()


@pytest.fixture(scope="module")
def engines():
    return load_engines(PLAIN, steady=True)


def tune(seconds=12):
    noise = make_noise("pink")
    audio = resample(np.concatenate([next(noise)[0][:, 0] for _ in range(4 * seconds)]), 32_000, RATE)
    return at_level(audio, -14)


def scene(engines, said=None, settings=PLAIN, music=None):
    sounds = silence(30 * RATE)
    for at_s, text in (said or {}).items():
        lay(sounds, user_saying(text), at_s)
    return session(settings, engines, Stage(30, sounds=sounds), tune() if music is None else music)


def level(playing, seconds=0.3):
    """Of what leaves the loudspeaker next, against the music at its full level."""
    card, heard = playing.run.card, []
    read = card.read
    card.read = lambda: (heard.append(block := read()), block)[1]
    playing.until(card.now() + seconds)
    del card.read
    return np.concatenate([block.reference for block in heard]).std() / 0.05


def commands(notes):
    return [note.fields["command"] for note in notes if note.type == "music_command"]


def test_commands_need_no_wake_word_and_other_talk_neither_ducks_nor_stops_it(engines):
    said = {2: "Stop tickling your brother, please.", 6: "Volume down.", 8.5: "Next.", 11: "Stop."}
    with scene(engines, said) as playing:
        playing.until(2.5)
        assert level(playing, 1.5) > 0.85
        assert commands(playing.until(13)) == ["quieter", "next", "stop"]
        assert playing.jukebox.volume == 40
        assert level(playing) == 0


def test_a_setting_turns_that_off_but_the_wake_word_still_ducks_it_and_stops_it(engines):
    settings = Settings(media=MediaSettings(bare_commands=False), wake=replace(PLAIN.wake, chime=False))
    with scene(engines, {1.5: "Stop.", 4: "Hey Jarvis.", 6.2: "Stop."}, settings) as playing:
        assert not commands(playing.until(5.7))
        assert 0.05 < level(playing) < 0.15
        assert commands(playing.until(8.5)) == ["stop"]


def test_a_spoken_request_starts_its_sound_as_the_reply_ends_and_a_silent_control_gives_it_back(engines):
    with scene(engines, {1: "Hey Jarvis, play white noise.", 12: "Hey Jarvis, next."}) as playing:
        jukebox = playing.jukebox
        while jukebox.status().title != "white noise":
            assert playing.run.card.now() < 10
            playing.until(playing.run.card.now() + 0.1)
        while playing.run.speaker.state.reply:
            assert jukebox.status().position_s < 0.1
            playing.until(playing.run.card.now() + 0.1)
        assert level(playing) > 0.25
        playing.until(16)
        assert jukebox.status().title == "pink noise"
        assert level(playing) > 0.35


def test_the_singer_is_never_a_user(engines):
    song = np.concatenate(
        [part for text in ("Stop.", "Next.") for part in (silence(RATE), user_saying(text))]
    )
    with scene(engines, music=at_level(song, -8)) as playing:
        assert not commands(playing.until(7))


def test_a_programme_that_says_the_wake_word_wakes_nothing_even_uncancelled(engines):
    call, other = user_saying("Hey Jarvis."), user_saying("And now the weather.")
    programme = np.concatenate([silence(RATE), call, silence(RATE), other, silence(5 * RATE)])
    sounds = silence(30 * RATE)
    lay(sounds, call, 1.2)  # as when the reference has slipped
    lay(sounds, call, 6)
    with session(PLAIN, engines, Stage(30, sounds=sounds), at_level(programme, -14)) as playing:
        assert not [note for note in playing.until(6) if note.type == "woke"]
        assert [note for note in playing.until(8) if note.type == "woke"]


def test_stop_ends_the_ring_then_the_reply_then_the_music_which_a_cut_does_not_flush(engines):
    with scene(engines) as playing:
        speaker, player = playing.run.speaker, playing.jukebox.player
        playing.run.card.flush = None
        speaker.handle(Announcement("Tea.", "timer-1", ring_s=60))
        playing.until(1)
        speaker.handle(Pressed())
        assert (speaker.state.ring, player.playing) == (None, True)
        playing.run.recite("This reply goes on for a good while, so that there is time to cut it.")
        playing.until(2.5)
        speaker.handle(Silence())
        assert (speaker.state.reply, player.playing) == (None, True)
        playing.until(3.3)
        assert level(playing) > 0.85
        speaker.handle(Pressed())
        assert (speaker.state.phase, player.playing) == ("idle", False)


@pytest.mark.parametrize(("file", "rings"), [("tone.aac", False), ("hush.aac", True), ("none", True)])
def test_an_alarm_wakes_with_its_station_and_rings_if_that_is_silent(engines, site, file, rings):
    write_song(site.folder / "tone.aac", 500, 14)
    write_song(site.folder / "hush.aac", 0, 14)
    media = MediaSettings(stations={"One": f"{site.url}/{file}"}, alarm_station="one")
    with scene(engines, settings=Settings(media=media)) as playing:
        speaker, rung = playing.run.speaker, []
        speaker.mixer.ring = rung.append
        speaker.handle(Announcement("Wake up.", "alarm-1", ring_s=60, minimum_volume=50))
        until(lambda: not playing.jukebox.player.playing or speaker.mixer.music.queued_s > 1)
        playing.until(7)
        assert (rung[-1], playing.jukebox.player.playing) == (rings, not rings)
        speaker.handle(Silence())
        assert (rung[-1], playing.jukebox.status().state) == (False, "idle")
