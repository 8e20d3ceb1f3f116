"""The whole daemon, with real models, in the simulated room."""

import csv
import functools
import itertools
import json
import zlib
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
import soundfile

from heedful.audio.room import Acoustics
from heedful.audio.samples import RATE, active_level_db
from heedful.bench.replay import Replayer, Stage
from heedful.bench.scene import Button, Scene, Sound, set_stage
from heedful.cli.main import main
from heedful.config.hearing import HearingSettings
from heedful.config.settings import Settings
from heedful.models.catalogue import SCENE_VOICE
from heedful.service.engines import load_engines
from heedful.service.scheduler import STEADY
from heedful.speaking.piper_voice import load_voice

SETTINGS = Settings(hearing=HearingSettings("moonshine"))
REPLY = "Your order will arrive at 7 PM. The delivery partner is Ravi. You can track the order in the app."


@pytest.fixture(scope="module")
def replayer():
    return Replayer(SETTINGS, load_engines(SETTINGS, steady=True))


@pytest.fixture(scope="module")
def play(replayer):
    voice = load_voice(SETTINGS, SCENE_VOICE, steady=True)

    def play(duration_s, *sounds, **more):
        return replayer.run(set_stage(Scene(duration_s, sound=sounds, **more), lambda: voice), STEADY)

    return play


@pytest.fixture
def moonshine_config(tmp_path):
    (tmp_path / "defaults.toml").write_text('hearing.recogniser = "moonshine"')


def of_type(result, kind):
    return [note for note in result.notes if note.type == kind]


def some_clips(corpus, kind, text=None, count=5):
    with (corpus / "manifest.csv").open(encoding="utf-8") as manifest:
        rows = [
            row for row in csv.DictReader(manifest) if row["kind"] == kind and row["language"] in ("en", "")
        ]
    paths = sorted(
        (row["path"] for row in rows if text in (None, row["text"])), key=lambda p: zlib.crc32(p.encode())
    )
    return [corpus / path for path in paths[:count]]


def test_the_command_writes_the_three_formats(tmp_path, moonshine_config):
    (tmp_path / "wait.toml").write_text(
        f'duration_s = 6\nreply = "{REPLY}"\n[room]\necho_db = -20\n'
        '[[sound]]\nat_s = 2\nsay = "Wait, what time is it?"'
    )
    (tmp_path / "empty.toml").write_text("duration_s = 1")
    scenes = [str(tmp_path / name) for name in ("wait.toml", "empty.toml")]
    assert main(["replay", *scenes, "--out", str(tmp_path / "out"), "--steady"]) == 0

    folder = tmp_path / "out" / "wait"
    events = {
        event["type"]: event
        for event in reversed([json.loads(line) for line in (folder / "events.jsonl").open()])
    }
    history = json.loads((folder / "history.json").read_text())
    speaker, rate = soundfile.read(folder / "speaker.wav", dtype="float32")
    microphone, _ = soundfile.read(folder / "microphone.wav", dtype="float32")
    assert (rate, len(speaker), len(microphone)) == (RATE, 6 * RATE, 6 * RATE)
    assert active_level_db(microphone[: 2 * RATE]) == pytest.approx(-20, abs=2.5)
    assert 2 < events["ducked"]["t"] < events["stopped"]["t"] < events["request"]["t"]
    assert not speaker[round(events["stopped"]["t"] * RATE) + 16 : round(events["request"]["t"] * RATE)].any()
    assert [turn["role"] for turn in history] == ["assistant", "user", "assistant"]
    assert " ".join(history[0][part] for part in ("text", "talked_over", "unheard")).split() == REPLY.split()
    assert history[0]["interrupted"] and "Ravi" in history[0]["unheard"]
    assert "time is it" in history[1]["text"]
    assert json.loads((tmp_path / "out" / "empty" / "history.json").read_text()) == []


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("duration = 3", "the closest is duration_s"),
        ("duration_s = 99999", "out of range"),
        ('duration_s = 3\n[[sound]]\nfile = "gone.wav"', "there is no file"),
        ("duration_s = 3\n[[sound]]\nat_s = 1", "either `file` or `say`"),
        ('duration_s = 3\n[[sound]]\nat_s = 4\nsay = "hi"', "past the scene's end"),
    ],
)
def test_a_bad_scene_is_refused_with_the_cause(tmp_path, capsys, text, message):
    (tmp_path / "bad.toml").write_text(text)
    assert main(["replay", str(tmp_path / "bad.toml"), "--out", str(tmp_path / "out")]) != 0
    assert message in capsys.readouterr().err


def test_the_demo_gives_the_unheard_total_as_news(tmp_path, moonshine_config):
    assert main(["demo", "--out", str(tmp_path / "demo")]) == 0
    history = json.loads((tmp_path / "demo" / "history.json").read_text())
    assert [turn["role"] for turn in history] == ["user", "assistant"] * 3
    assert history[1]["text"].startswith("Your order will arrive at 7 PM. The delivery partner is Ravi.")
    assert history[1]["unheard"].endswith("Your total is 450 rupees.")
    assert "address" in history[3]["text"]
    assert history[5]["text"] == "Your total is 450 rupees."
    assert soundfile.info(tmp_path / "demo" / "demo.wav").duration > 15


@pytest.mark.parametrize("reply", ["", REPLY])
def test_wake_word_and_request_in_one_breath(play, reply):
    result = play(5.5, Sound(1.5, say="Hey Jarvis what time is it?"), reply=reply)
    assert [note.fields["text"].lower().strip(".?") for note in of_type(result, "request")] == [
        "what time is it"
    ]
    assert len(of_type(result, "stopped")) == bool(reply)


def test_go_on_after_a_hold_starts_at_the_broken_clause(play):
    result = play(11.5, Sound(3.6, say="Hold on."), Sound(6, say="Okay, go on."), reply=REPLY)
    assert result.history[-1]["text"].startswith("The delivery partner is Ravi.")


def test_side_talk_heals_and_is_not_stored(play):
    result = play(9, Sound(3.3, say="Did the plumber ever call you back?"), reply=REPLY)
    assert len(of_type(result, "resumed")) == 1
    assert [turn["role"] for turn in result.history] == ["assistant", "assistant"]
    assert result.history[1]["text"].startswith("The delivery")


def test_the_button_stops_a_reply_and_a_long_press_mutes(play):
    result = play(7, Sound(4.5, say="Hey Jarvis."), reply=REPLY, button=(Button(1.5), Button(2, 2)))
    assert [note.fields["reason"] for note in of_type(result, "stopped")] == ["button"]
    assert not result.speaker[round(1.55 * RATE) : 2 * RATE].any()
    assert [note.fields.get("by") for note in of_type(result, "woke")] == ["button"]
    assert not result.speaker[round(2.3 * RATE) :].any()  # the second press only chimes
    assert of_type(result, "status")[-1].fields["phase"] == "muted"


def test_real_wake_words_wake_it(play, corpus):
    woke = [
        bool(of_type(play(3, Sound(0.5, clip, level_db=-26)), "woke"))
        for clip in some_clips(corpus, "wake", "jarvis")
    ]
    assert sum(woke) >= 4


@pytest.mark.parametrize(
    ("kind", "text", "stops"),
    [
        ("command", "stop", True),
        ("request", None, True),
        ("backchannel", None, False),
        ("nonspeech", "[cough]", False),
    ],
)
def test_real_recordings_over_a_reply(play, corpus, kind, text, stops):
    results = [
        play(3.5, Sound(1.2, clip, level_db=-26), reply=REPLY, user_level_db=-26)
        for clip in some_clips(corpus, kind, text)
    ]
    assert [bool(of_type(result, "stopped")) for result in results] == [stops] * 5


def test_a_wake_word_found_in_echo_alone_is_ignored(replayer):
    """It is found early, before the hush in which the engine would not even listen."""
    blocks = itertools.count()
    jumpy = SimpleNamespace(name="jumpy", reset=lambda: None, hear=lambda audio: next(blocks) == 40)
    engines = replace(replayer.engines, wake_word=jumpy)
    assert of_type(Replayer(SETTINGS, engines).run(Stage(2.5, reply=REPLY), STEADY), "woke") == []
    blocks = itertools.count()
    assert len(of_type(Replayer(SETTINGS, engines).run(Stage(2.5), STEADY), "woke")) == 1


def test_five_minutes_of_its_own_voice_stop_nothing(replayer):
    own = f"Stop. Wait, hold on. To wake me, say hey Jarvis. No, that's enough. {REPLY} " * 40
    voice = SimpleNamespace(speak=functools.cache(replayer.engines.voice.speak))
    voice.speak_promptly = lambda text, rate: [voice.speak(text, rate)]
    result = Replayer(SETTINGS, replace(replayer.engines, voice=voice)).run(
        Stage(300, Acoustics(echo_db=-16), reply=own, user_level_db=-26), STEADY
    )
    assert np.abs(result.speaker[-3 * RATE :]).max() > 0.1
    assert [note.type for note in result.notes if note.type in ("stopped", "woke", "request")] == []


def test_a_reply_is_steered_by_voice_and_the_history_keeps_the_order_heard(play):
    result = play(9, Sound(1.2, say="Skip that."), Sound(4.6, say="Start again."), reply=REPLY)
    assert [turn["role"] for turn in result.history] == ["assistant", "user"] * 2 + ["assistant"]
    assert [turn["text"].split()[0] for turn in result.history[::2]] == ["Your", "The", "Your"]
