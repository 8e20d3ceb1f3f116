"""`heedful run` as a satellite of a real Home Assistant, which finds it by mDNS on loopback."""

import json
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest
import soundfile

from heedful.audio.samples import RATE
from heedful.config.settings import Settings
from heedful.hearing.recognisers import for_requests, load_recogniser
from tests.fakes.music_assistant import flow
from tests.fakes.servers import free_port
from tests.rig.service import Daemon, user_saying
from tests.rig.virtual_card import VirtualCard
from tests.rig.waiting import wait_for

pytestmark = [pytest.mark.long, pytest.mark.realtime]

SATELLITE = {"entity_id": "assist_satellite.kitchen_assist_satellite"}
PLAYER = {"entity_id": "media_player.kitchen_player"}
NEWS = (
    "The washing is done. It has been in the machine for an hour, and rain is expected later this afternoon."
)


def state(home, entity):
    return home.api(f"states/{entity['entity_id']}")


def shows(home, entity, value):
    wait_for(lambda: state(home, entity).get("state") == value, f"{entity} to be {value}")


@pytest.fixture(scope="module")
def card():
    with VirtualCard() as card:
        yield card


@pytest.fixture(scope="module")
def adopted(card, voice_home, tmp_path_factory):
    config = f"""
        satellite = {{listen = "127.0.0.1:{free_port()}", name = "Kitchen"}}
        home_assistant = {{url = "{voice_home.url}", token_file = "{voice_home.token_file}"}}
    """
    with Daemon(card, tmp_path_factory.mktemp("satellite"), config) as daemon:
        daemon.wait_until("idle")
        key = json.loads(daemon.run("pair", "--home-assistant", "--json"))["key"]
        flow = voice_home.ask("test.adopt", key=key)
        assert flow["source"] == "zeroconf" and "encryption_key" in flow["steps"]
        yield daemon
        assert key not in daemon.log() and "Traceback" not in daemon.log()


@pytest.fixture
def daemon(adopted, voice_home):
    shows(voice_home, SATELLITE, "idle")
    adopted.call("stop")
    adopted.wait_until("idle")
    return adopted


@pytest.fixture(scope="module")
def sounds(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sounds")
    soundfile.write(folder / "tone.flac", 0.1 * np.sin(np.arange(60 * RATE) * 2 * np.pi * 440 / RATE), RATE)
    streams = {
        "/flow.mp3": flow([300, 440, 440, 440, 440, 440], 6),
        "/skipped.flac": flow([600], 30, "flac", "chunked"),
        "/announcement.mp3": flow([900], 2),
    }

    class Handler(SimpleHTTPRequestHandler):
        def do_GET(self):
            with suppress(OSError):
                streams.get(self.path, SimpleHTTPRequestHandler.do_GET)(self)

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def sent_words(home):
    audio = np.fromfile(home.folder / "answer.pcm", np.int16).astype(np.float32) / 32768
    return for_requests(load_recogniser(Settings())).transcribe(None, audio, final=True).lower()


def tone_is_playing(card, hertz=440):
    sound = card.played(card.position() - 0.5)[: RATE // 4]
    return np.abs(sound).max() > 1e-3 and abs(np.abs(np.fft.rfft(sound)).argmax() * 4 - hertz) < 8


def test_an_announcement_is_spoken_and_can_be_interrupted(daemon, card, voice_home):
    mark = daemon.mark()
    voice_home.act("assist_satellite.announce", message="The door is open.", **SATELLITE)
    assert daemon.notes("reply_finished", mark)  # Home Assistant waited for its end
    mark = daemon.mark()
    with ThreadPoolExecutor() as pool:
        pool.submit(voice_home.act, "assist_satellite.announce", message=NEWS, **SATELLITE)
        daemon.wait_for_note("reply_started", mark)
        card.say(user_saying("Stop.")).wait()
    assert "afternoon" in daemon.wait_for_note("stopped", mark)["text"]["unheard"]


def test_a_question_gets_the_answer_and_nothing_is_done_here(daemon, card, voice_home):
    with ThreadPoolExecutor() as pool:
        asking = pool.submit(
            voice_home.ask,
            "assist_satellite.ask_question",
            question="Dinner is in the oven now. What shall I do next?",
            **SATELLITE,
        )
        daemon.wait_until("waiting")
        card.say(user_saying("Set a timer for ten minutes."))
        assert asking.result()["sentence"] == "what it was sent"
    heard = sent_words(voice_home)
    assert heard.startswith("set a timer") and "minutes" in heard
    assert json.loads(daemon.run("timers", "--json")) == []


def test_no_thanks_is_an_answer(daemon, card, voice_home):
    with ThreadPoolExecutor() as pool:
        question = "The film is about to start. Shall I dim the lights?"
        asking = pool.submit(voice_home.ask, "assist_satellite.ask_question", question=question, **SATELLITE)
        daemon.wait_until("waiting")
        card.say(user_saying("No thanks."))
        assert asking.result()["sentence"] == "what it was sent"
    assert "no" in sent_words(voice_home)


def test_silence_or_a_command_ends_a_question_and_sends_no_sound(daemon, card, voice_home):
    answer = voice_home.folder / "answer.pcm"
    answer.write_bytes(b"")
    token = (voice_home.folder / "admin-token").read_text().strip()
    path = "/api/services/assist_satellite/ask_question?return_response"
    assert "service_response" not in voice_home.text(
        path, {"question": "The kitchen light is still on. Is anyone there?", **SATELLITE}, token
    )
    assert answer.read_bytes() == b""
    with ThreadPoolExecutor() as pool:
        pool.submit(
            voice_home.text,
            path,
            {"question": "The kitchen light is still on. Is anyone there?", **SATELLITE},
            token,
        )
        daemon.wait_until("waiting")
        card.say(user_saying("Hey Jarvis, what time is it?"))
    wait_for(lambda: daemon.history()[-1]["text"].startswith("It's"))
    assert answer.read_bytes() == b""


class Conversation:
    """One that an automation starts with Home Assistant's agent."""

    OPENING = "Somebody is at the door. What shall I do?"

    def __init__(self, daemon, card, home):
        self.daemon, self.card, self.home = daemon, card, home
        self.sent = home.folder / "answer.pcm"
        self.sent.write_bytes(b"")
        home.take_calls()

    def start(self, answer):
        with ThreadPoolExecutor() as pool:
            pool.submit(
                self.home.act, "assist_satellite.start_conversation", start_message=self.OPENING, **SATELLITE
            )
            self.answer(self.OPENING, answer)

    def hear(self, words):
        def played():
            turn = self.daemon.history()[-1]
            return f"{turn['text']} {turn.get('talked_over')}"

        wait_for(lambda: words in played(), f"it to say {words!r}")

    def answer(self, question, answer):
        self.daemon.wait_until("waiting")
        self.hear(question)
        self.card.say(user_saying(answer)).wait()
        self.daemon.wait_until("thinking", "speaking", "idle")


@pytest.fixture
def conversation(daemon, card, voice_home):
    return Conversation(daemon, card, voice_home)


def test_a_command_in_a_conversation_keeps_its_dry_run_and_its_question(conversation, voice_home):
    conversation.start("Unlock the front door.")
    conversation.hear("Unlock the front door?")
    assert voice_home.take_calls() == []
    conversation.answer("Unlock the front door?", "Yes please.")
    assert wait_for(voice_home.take_calls) == [("lock.unlock", "lock.front_door")]
    assert conversation.sent.read_bytes() == b""


def test_a_plain_yes_reaches_the_agent_at_once(conversation, voice_home):
    conversation.start("Yes please.")
    conversation.hear("The agent has seen to it.")
    assert voice_home.take_calls() == [("agent", Conversation.OPENING)]


@pytest.mark.parametrize(("consent", "reply"), [("No thanks.", "Okay."), ("Yes please.", "The agent has")])
def test_other_words_reach_the_agent_only_after_a_yes(conversation, voice_home, consent, reply):
    conversation.start("Let the visitor come inside.")
    conversation.hear("Tell Home Assistant")
    assert conversation.sent.read_bytes() == b""
    conversation.answer("Tell Home Assistant", consent)
    conversation.hear(reply)
    shows(voice_home, SATELLITE, "idle")
    assert voice_home.take_calls() == [("agent", Conversation.OPENING)] * consent.startswith("Yes")


def test_its_timers_are_copied_and_ring(daemon, voice_home):
    def run(intent, **slots):
        voice_home.act("test.intent", intent=intent, slots=slots)

    def timers():
        return [(timer["name"], timer["paused"]) for timer in json.loads(daemon.run("timers", "--json"))]

    run("HassStartTimer", name="tea", minutes=5)
    run("HassPauseTimer", name="tea")
    wait_for(lambda: timers() == [("tea", True)])
    run("HassCancelTimer", name="tea")
    mark = daemon.mark()
    run("HassStartTimer", name="egg", seconds=1)
    daemon.wait_until("ringing")
    daemon.call("stop")
    wait_for(lambda: timers() == [])
    assert len(daemon.notes("ring_started", mark)) == 1


def test_a_recording_is_announced_and_can_be_interrupted(daemon, card, voice_home, sounds):
    mark = daemon.mark()
    media = {"media_content_id": f"{sounds}/tone.flac", "media_content_type": "music"}
    voice_home.act("media_player.play_media", announce=True, **media, **PLAYER)
    wait_for(lambda: tone_is_playing(card))
    card.say(user_saying("Hey Jarvis, stop.")).wait()
    assert daemon.wait_for_note("stopped", mark)["played_s"] < 30
    daemon.wait_until("idle")
    voice_home.act(
        "assist_satellite.announce", media_id={**media, "media_content_id": f"{sounds}/none"}, **SATELLITE
    )
    assert "cannot be played" in daemon.log()


def test_the_media_player(daemon, card, voice_home, sounds):
    media = {"media_content_id": f"{sounds}/tone.flac", "media_content_type": "music"}
    voice_home.act("media_player.play_media", **media, **PLAYER)
    shows(voice_home, PLAYER, "playing")
    wait_for(lambda: tone_is_playing(card))
    voice_home.act("media_player.volume_set", volume_level=0.6, **PLAYER)
    wait_for(lambda: daemon.status()["volume"] == daemon.call("media", action="status")["volume"] == 60)
    for muted in (True, False):
        voice_home.act("media_player.volume_mute", is_volume_muted=muted, **PLAYER)
        wait_for(lambda muted=muted: tone_is_playing(card) != muted)
        shown = state(voice_home, PLAYER)["attributes"]
        assert (shown["is_volume_muted"], shown["volume_level"]) == (muted, 0.6)
    card.say(user_saying("Hey Jarvis, pause the music."))
    shows(voice_home, PLAYER, "paused")
    voice_home.act("media_player.media_play", **PLAYER)
    shows(voice_home, PLAYER, "playing")
    voice_home.act("media_player.media_stop", **PLAYER)
    shows(voice_home, PLAYER, "idle")
    daemon.call("volume", volume=45)
    wait_for(lambda: state(voice_home, PLAYER)["attributes"]["volume_level"] == 0.45)


def test_the_calls_that_music_assistant_makes(daemon, card, voice_home, sounds):
    def play(name, **more):
        media = {"media_content_id": f"{sounds}/{name}", "media_content_type": "music"}
        voice_home.act("media_player.play_media", **media, **more, **PLAYER)

    play("flow.mp3", enqueue="replace", extra={"bypass_proxy": True, "metadata": {"title": "A song"}})
    shows(voice_home, PLAYER, "playing")
    wait_for(lambda: tone_is_playing(card, 300))
    wait_for(lambda: tone_is_playing(card))
    voice_home.act("media_player.media_pause", **PLAYER)
    shows(voice_home, PLAYER, "paused")
    wait_for(lambda: not tone_is_playing(card))
    voice_home.act("media_player.media_play", **PLAYER)
    assert wait_for(lambda: [hertz for hertz in (300, 440) if tone_is_playing(card, hertz)]) == [440]
    play("announcement.mp3", announce=True)
    wait_for(lambda: tone_is_playing(card, 900))
    assert state(voice_home, PLAYER)["state"] == "playing"
    wait_for(lambda: tone_is_playing(card))
    shows(voice_home, PLAYER, "idle")  # at the end of the queue


def test_music_assistant_skips_by_starting_another_stream(daemon, card, voice_home, sounds):
    def play(name):
        media = {"media_content_id": f"{sounds}/{name}", "media_content_type": "music"}
        voice_home.act(
            "media_player.play_media", enqueue="replace", extra={"bypass_proxy": True}, **media, **PLAYER
        )

    play("tone.flac")
    wait_for(lambda: tone_is_playing(card))
    voice_home.act("media_player.media_stop", **PLAYER)  # and it doesn't wait for that
    play("skipped.flac")
    wait_for(lambda: tone_is_playing(card, 600))
    voice_home.act("media_player.media_pause", **PLAYER)
    shows(voice_home, PLAYER, "paused")
    play("tone.flac")  # from a pause it sends no stop
    wait_for(lambda: tone_is_playing(card))
    shows(voice_home, PLAYER, "playing")
    voice_home.act("media_player.media_stop", **PLAYER)
    shows(voice_home, PLAYER, "idle")


def test_the_wake_word_is_chosen_there(daemon, voice_home):
    choice = {"entity_id": "select.kitchen_wake_word"}
    shows(voice_home, choice, "Hey Jarvis")
    voice_home.act("select.select_option", option="Alexa", **choice)
    wait_for(lambda: daemon.status().get("wake_word") == "alexa")
    daemon.wait_until("idle")
    daemon.call("volume", volume=55)
    wait_for(lambda: state(voice_home, PLAYER)["attributes"].get("volume_level") == 0.55)
    shows(voice_home, choice, "Alexa")
