"""Mandarin from end to end, spoken by Kokoro. Run by `scripts/test-mandarin`."""

from dataclasses import replace

import pytest

from heedful.audio.samples import RATE, resample
from heedful.bench.demo import Actor
from heedful.bench.replay import Replayer
from heedful.bench.scene import Scene, Sound, set_stage
from heedful.bench.user import User
from heedful.config.settings import Settings
from heedful.config.voice import VoiceSettings
from heedful.hearing.recognisers import for_requests
from heedful.languages.demo import DemoLine, Story, story_in
from heedful.languages.zh.tokens import words_of
from heedful.service.engines import load_engines
from heedful.service.scheduler import STEADY
from heedful.speaking.piper_voice import load_voice

pytestmark = pytest.mark.long

SETTINGS = Settings("zh")
REPLY = story_in("zh").opening


@pytest.fixture(scope="module")
def replayer():
    return Replayer(SETTINGS, load_engines(SETTINGS, steady=True))


@pytest.fixture(scope="module")
def user():
    return User(SETTINGS)


def over_the_reply(replayer, user, text, speaker):
    scene = Scene(5.5, reply=REPLY, user_level_db=-26, sound=(Sound(2.0, say=text, speaker=speaker),))
    result = replayer.run(set_stage(scene, lambda: user), STEADY)
    return [note.type for note in result.notes], result.history[0]


@pytest.mark.parametrize("speaker", [2, 5])
@pytest.mark.parametrize("text", ["嗯", "对对对", "好的"])
def test_a_backchannel_is_talked_through(replayer, user, text, speaker):
    types, _ = over_the_reply(replayer, user, text, speaker)
    assert "ducked" in types and "restored" in types
    assert "stopped" not in types and "request" not in types


@pytest.mark.parametrize("speaker", [2, 5])
@pytest.mark.parametrize("text", ["等一下", "停", "别说了"])
def test_a_stop_word_cuts_the_reply_between_two_characters(replayer, user, text, speaker):
    types, turn = over_the_reply(replayer, user, text, speaker)
    assert "stopped" in types
    assert 4 <= len(turn["text"]) <= 10  # in 2 s
    assert (turn["text"] + turn["talked_over"] + turn["unheard"]).replace(" ", "") == REPLY


@pytest.mark.parametrize(
    ("answer", "kept"), [("确认", False), ("不要删", True), ("算了", True), ("嗯", True)]
)
def test_only_a_plain_yes_deletes(replayer, user, answer, kept):
    user.speaker = 2
    lines = ["Hey Jarvis, 把牛奶和鸡蛋加到购物清单。", "清空购物清单。", answer]
    actor = Actor(user, lambda *_: None, Story(tuple(map(DemoLine, lines))))
    items = []

    def watch(run):
        store = run._responder.store
        items[:] = [item for name in store.lists.names() for item in store.lists.items(name)]
        return actor.watch(run)

    result = replayer.run(replace(actor.stage, duration_s=28), STEADY, watch)
    assert result.history[3]["text"].endswith("？")
    assert bool(items) == kept


def test_the_sound_up_to_a_characters_end_holds_that_character_and_not_the_next(replayer):
    """Whisper listens to the cut sound, and knows nothing of the word times."""
    voice = load_voice(replace(SETTINGS, voice=VoiceSettings("kokoro-zh", speaker=2)))
    speech = voice.speak("明天上午北京天气晴朗，最高温度比今天更高。")
    cuts, right = range(4, len(speech.words), 2), 0
    for count in cuts:
        audio = resample(speech.audio[: round(speech.words[count - 1].end * speech.rate)], speech.rate, RATE)
        heard = for_requests(replayer.engines.recogniser).transcribe(None, audio, True)
        right += len(words_of(heard)) == count
    assert right >= len(cuts) - 1  # it may guess the end of a phrase
