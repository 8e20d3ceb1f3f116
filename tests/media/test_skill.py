import pytest

from heedful.config.settings import Settings
from heedful.config.skills import Command
from heedful.replies.responder import open_responder
from tests.fakes.servers import closed_port
from tests.replies.talking import Talk


@pytest.fixture
def talk(deck, music, tmp_path):
    with closed_port() as port:
        url = f"http://127.0.0.1:{port}/"
        stations = {"Jazz FM": url, "Radio 4": url}
        made = deck(folders=(music,), stations=stations, podcasts={"In Our Time": url, "World News": url})
        talk = Talk(tmp_path / "talk", made.settings)
        talk.responder.close()
        talk.responder = open_responder(made.settings, talk.folder, talk.clock, jukebox=made.jukebox)
        talk.jukebox = made.jukebox
        yield talk
        talk.responder.close()


def test_what_is_asked_for_is_played(talk):
    expected = {
        "Play some music.": "Shuffling your music.",
        "Play the whole library.": "Shuffling your music.",
        "Put on some cold play, please.": "Playing songs by Coldplay.",
        "Play Stand by Me.": "Playing Stand by Me by Ben E. King.",
        "Play Yellow by Coldplay.": "Playing Yellow by Coldplay.",
        "Can you play the album Revolver?": "Playing the album Revolver by The Beatles.",
        "I want to listen to some rock.": "Playing some Rock.",
        "Shuffle my road trip playlist.": "Playing the playlist Road Trip.",
        "Turn on the radio.": "Playing Jazz FM.",
        "Play radio four.": "Playing Radio 4.",
        "Tune in to jazz FM.": "Playing Jazz FM.",
        "Play the latest episode of In Our Time.": "Here's the latest from In Our Time.",
        "Play the news.": "Here's the latest from World News.",
        "Play rain sounds for 30 minutes.": "Playing rain. It will fade out in 30 minutes.",
        "White noise.": "Playing white noise.",
        "Play Coldplay's Trouble.": "Playing Trouble by Coldplay.",
        "Play Yellow from Parachutes.": "Playing Yellow by Coldplay.",
        "Beatles.": "Playing songs by The Beatles.",
        "Play Kashmir on repeat.": "Playing Kashmir by Led Zeppelin. Repeating this one.",
        "Play something to help me sleep.": "Playing pink noise.",
        "Play Metallica.": "I couldn't find metallica.",
        "Play my road trip list.": "Playing the playlist Road Trip.",
        "I want to listen to the Bob and Tom show.": "I couldn't find bob and tom show.",
        "Play radio three.": "I have no station called three.",
        "Do you have any rock?": "Play Rock?",
    }
    assert {said: talk.say(said) for said in expected} == expected


def test_the_controls(talk):
    talk.say("play parachutes")
    for said, reply, field, value in [
        ("What's playing?", "This is Yellow by Coldplay.", "state", "playing"),
        ("Next.", "", "title", "Trouble"),
        ("Skip this song.", "There's nothing after this.", "title", "Trouble"),
        ("Play the previous song.", "", "title", "Yellow"),
        ("I don't like this song.", "", "title", "Trouble"),
        ("Play that album again.", "", "title", "Yellow"),
        ("Stop.", "", "state", "paused"),
        ("Play.", "", "state", "playing"),
        ("Pause the music.", "", "state", "paused"),
        ("Go on.", "", "state", "playing"),
        ("Louder.", "Music volume 60.", "volume", 60),
        ("Set the volume to 30.", "Music volume 30.", "volume", 30),
        ("Undo that.", "Music volume 60.", "volume", 60),
        ("Speak louder.", "Volume 80.", "volume", 60),
        ("Repeat this song.", "Repeating this one.", "repeat", "one"),
        ("Turn repeat off.", "Repeat is off.", "repeat", "off"),
        ("Shuffle.", "Shuffle is on.", "shuffle", True),
        ("Set a sleep timer for 20 minutes.", "It will fade out in 20 minutes.", "sleep_s", 1200),
        ("Cancel the sleep timer.", "The sleep timer is off.", "sleep_s", 0),
        ("Skip ahead one second.", "", "position_s", 1),
        ("Turn the music off.", "", "state", "paused"),
        ("Louder.", "Volume 90.", "volume", 60),
    ]:
        assert (said, talk.say(said)) == (said, reply)
        assert getattr(talk.jukebox.status(), field) == pytest.approx(value, abs=0.01), said


def test_it_says_what_there_is_to_play(talk):
    expected = {
        "Do I have any music by Coldplay?": "I found 2 songs for Coldplay.",
        "Have I got any songs by Metallica?": "I couldn't find metallica.",
        "How many songs do I have?": "You have 7 songs.",
        "Which stations do you have?": "You have Jazz FM and Radio 4.",
        "List my playlists.": "You have Road Trip.",
    }
    assert {said: talk.say(said) for said in expected} == expected
    assert talk.jukebox.status().state == "idle"


def test_a_song_is_named_with_its_year(talk):
    talk.say("Play Kashmir.")
    assert talk.say("When did this song come out?") == "This is Kashmir by Led Zeppelin, from 1975."


def test_the_wording_tells_a_podcast_from_a_song_of_the_same_name(talk):
    talk.jukebox.settings.podcasts["Parachutes"] = talk.jukebox.settings.podcasts["World News"]
    assert talk.say("Play Parachutes.") == "Playing the album Parachutes by Coldplay."
    assert talk.say("Play the audio book of Parachutes.") == "Here's the latest from Parachutes."


def test_a_bare_pause_is_for_the_music_even_just_after_a_timer(talk):
    talk.say("Play Parachutes.")
    talk.say("Set a timer for five minutes.")
    assert (talk.say("Pause."), talk.jukebox.status().state) == ("", "paused")


def test_my_podcast_is_the_one_heard_last(talk):
    for said in ("Play World News.", "Play Coldplay."):
        talk.say(said)
    assert talk.say("Resume my podcast.") == "Here's the latest from World News."


def test_songs_are_queued_in_the_order_asked_for(talk):
    assert talk.say("Add Parachutes to the queue.") == "Playing the album Parachutes by Coldplay."
    assert talk.say("Play Kashmir next.") == "I've queued Kashmir by Led Zeppelin."
    assert talk.say("After this song, play Halo.").startswith("I've queued Halo")
    titles = [talk.jukebox.status().title]
    while talk.jukebox.player.skip(1):
        titles.append(talk.jukebox.status().title)
    assert titles == ["Yellow", "Kashmir", "Halo (Live)", "Trouble"]


@pytest.mark.parametrize(
    ("said", "episode"), [("Play the previous episode.", 1), ("Restart the podcast.", 0)]
)
def test_a_request_about_an_episode_does_not_steer_a_song(talk, said, episode):
    talk.say("Play Parachutes.")
    assert "In Our Time" in talk.say(said)
    assert talk.jukebox.player.current()[0].episode == episode


def test_with_nothing_playing_other_skills_keep_their_words(talk):
    assert talk.say("Next song.") == "Nothing is playing."
    assert "timer" in talk.say("Set a sleep timer for 20 minutes.").lower()
    assert "paused" in talk.say("Pause it.").lower()
    talk.say("Shut up, no more music please.")
    assert talk.jukebox.status().state == "idle"
    assert talk.say("play with the dog", addressed=False) is None


def test_an_alarm_can_be_given_a_station(talk):
    reply = talk.say("Wake me up at seven with radio four.")
    assert "7" in reply
    assert reply.endswith("Your alarms will play Radio 4.")
    assert talk.jukebox.alarm_station == "Radio 4"
    assert talk.say("Wake me with the normal ring.") == "Your alarms will ring."
    assert talk.jukebox.alarm_station == ""


def test_an_owners_command_for_the_radio_still_wins(tmp_path):
    command = Command(("play the radio",), ("true",), reply="My own radio.")
    assert Talk(tmp_path, Settings(commands=(command,))).say("Play the radio.") == "My own radio."
