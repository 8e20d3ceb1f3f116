"""Two real wake words, each with its own recogniser and voice, in the simulated room."""

import importlib.util
import json
import re
from dataclasses import replace

import numpy as np
import pytest

from heedful.audio.files import write_audio
from heedful.audio.samples import RATE, resample, silence
from heedful.bench.music.session import session
from heedful.bench.replay import Stage
from heedful.bench.scene import at_level, lay, spoken
from heedful.bench.user import User
from heedful.cli.main import main
from heedful.config.hearing import HearingSettings, WakeSettings
from heedful.config.languages import LanguageSettings
from heedful.config.settings import Settings
from heedful.config.voice import ModelSettings, VoiceSettings
from heedful.models.catalogue import installed
from heedful.service.engines import load_engines, reload_engines
from heedful.speaking.espeak_voice import Espeak
from tests.media.test_in_the_room import commands, tune

needs_mandarin = pytest.mark.skipif(
    not (installed("kokoro-zh", ModelSettings()) and importlib.util.find_spec("misaki")),
    reason="needs the Mandarin test speaker: scripts/setup --mandarin-speaker",
)


def language_of(text):
    (code,) = (
        c for c, script in (("en", "[a-z]"), ("ko", "[가-힣]"), ("zh", "[一-鿿]")) if re.search(script, text)
    )
    return code


def replay(folder, config, duration_s, sounds):
    """The events, and the history."""
    (folder / "defaults.toml").write_text(f'hearing.recogniser = "moonshine"\n{config}')
    tables = "".join(f"[[sound]]\nat_s = {at_s}\nlevel_db = -26\n{sound}\n" for at_s, sound in sounds.items())
    (folder / "scene.toml").write_text(f"duration_s = {duration_s}\n{tables}")
    assert main(["replay", str(folder / "scene.toml"), "--out", str(folder), "--steady"]) == 0
    events = [json.loads(line) for line in (folder / "scene" / "events.jsonl").open()]
    return events, json.loads((folder / "scene" / "history.json").read_text())


def fields(events, kind, name):
    return [event[name] for event in events if event["type"] == kind]


def test_the_other_wake_word_cuts_a_reply_and_a_timer_rings_in_its_own_language(tmp_path):
    """No recogniser understands espeak-ng's Korean, so this shows only who hears it and who answers."""
    korean = Espeak("ko", "ko").speak("지금 몇 시야?")
    call = spoken(User(Settings()), "Computer,")
    write_audio(tmp_path / "korean.wav", np.concatenate([call, resample(korean.audio, korean.rate, RATE)]))
    events, history = replay(
        tmp_path,
        'wake.languages.computer = "ko"',
        20,
        {
            0.5: 'say = "Hey Jarvis, start a twelve second timer."',
            4: 'file = "korean.wav"',
            17.5: 'say = "Stop."',
        },
    )
    assert fields(events, "woke", "word") == ["hey jarvis", "computer"]
    turns = [(turn["role"], language_of(turn["text"] + turn.get("unheard", ""))) for turn in history]
    assert turns[:4] == [(role, language) for language in ("en", "ko") for role in ("user", "assistant")]
    assert set(turns[4:]) == {("assistant", "en")}  # the cut reply, if that was an aside, and the ring
    assert history[1]["interrupted"]
    assert fields(events, "ring_ended", "why") == ["dismissed"]


@needs_mandarin
def test_a_timer_set_in_mandarin_is_read_in_english_and_rings_and_ends_in_mandarin(tmp_path):
    events, history = replay(
        tmp_path,
        'wake.languages.computer = "zh"',
        31,
        {
            0.5: 'say = "Computer, 设置一个二十秒的计时器。"',
            8.5: 'say = "现在几点了？"',
            15: 'say = "Hey Jarvis, how long is left on the timer?"',
            28: 'say = "好了，知道了。"',
        },
    )
    assert [(turn["role"], language_of(turn["text"])) for turn in history] == [
        *((role, language) for language in ("zh", "zh", "en") for role in ("user", "assistant")),
        ("assistant", "zh"),
    ]
    assert "20 second timer" in history[5]["text"]
    assert fields(events, "ring_ended", "why") == ["dismissed"]


@needs_mandarin
def test_commands_over_music_are_obeyed_in_either_language():
    settings = Settings(hearing=HearingSettings("moonshine"), wake=WakeSettings(languages={"computer": "zh"}))
    sounds, user = silence(12 * RATE), User(settings)
    for at_s, text in {2: "Volume down.", 5: "下一首。", 8: "暂停。"}.items():
        lay(sounds, at_level(spoken(user, text), -26), at_s)
    with session(settings, load_engines(settings, steady=True), Stage(12, sounds=sounds), tune()) as playing:
        notes = playing.until(11)
    assert commands(notes) == ["quieter", "next", "stop"]


def test_a_reload_loads_only_what_has_changed_and_lets_a_language_go():
    english = Settings(hearing=HearingSettings("moonshine"))
    both = replace(english, wake=WakeSettings(languages={"computer": "ko"}))
    engines = load_engines(both)
    assert (list(engines.others), engines.of("ko").wake_word) == (["ko"], engines.wake_word)

    changed = replace(both, languages={"ko": LanguageSettings(VoiceSettings(cache_s=0))})
    again = reload_engines(engines, both, changed)
    assert again.recogniser is engines.recogniser and again.voice.own is engines.voice.own
    assert again.of("ko").voice.own is not engines.of("ko").voice.own
    assert reload_engines(again, changed, english).others == {}
