import subprocess
import sys

import numpy as np
import pytest

from heedful.audio.files import read_audio
from heedful.audio.samples import RATE, silence
from heedful.bench.replay import Replayer
from heedful.bench.scene import Scene, Sound, set_stage
from heedful.bench.user import User
from heedful.config.hearing import HearingSettings
from heedful.config.settings import Settings
from heedful.config.voice import ModelSettings
from heedful.conversation.exchange import Strain
from heedful.conversation.tokens import tokens
from heedful.errors import HeedfulError
from heedful.hearing.recognisers import for_requests, load_recogniser
from heedful.hearing.second_hearing import best_hearing
from heedful.hearing.whisper import believed
from heedful.hearing.whisper_network import Guess, WhisperNetwork
from heedful.languages.speech import speech_facts
from heedful.service.engines import load_engines
from heedful.service.scheduler import STEADY


@pytest.fixture(scope="module")
def mandarin():
    return load_recogniser(Settings("zh", hearing=HearingSettings("whisper")))


@pytest.mark.parametrize(
    ("guess", "text"),
    [
        (Guess("停。", -0.2, 2, 0.05, True), "停。"),
        (Guess("停。", -0.6, 2, 0.8, True), ""),  # a cough
        (Guess("停。停。", -1.0, 4, 0.1, True), "停。停。"),
        (Guess("停。停。停。停。停。停", -3.7, 11, 0.1, False), ""),  # a cough
        (Guess("停。停。", -2.1, 4, 0.1, True), ""),
        (Guess("听。", -1.2, 2, 0.1, True), "听。"),
        (Guess("歌。", -1.2, 2, 0.1, True), ""),  # a word of its prompt
        (Guess("对。", -2.1, 2, 0.1, True), ""),  # a hum
        (Guess("明天早上叫我起床。", -1.0, 9, 0.5, True), "明天早上叫我起床。"),  # over loud noise
        (Guess("明天早上叫我起床。", -9.0, 9, 0.5, True), ""),
        (Guess("取消计时器。", -1.0, 7, 0.5, True), ""),  # its prompt, copied
        (Guess("取消计时器。", -1.0, 7, 0.01, True), "取消计时器。"),
        (Guess("谢谢观看!", -1.0, 4, 0.1, True), ""),
        (Guess("不要删。不要删。不要删。不", -2.4, 13, 0.05, False), "不要删。"),
        (Guess("定时1000000000", -2.4, 13, 0.05, False), ""),
        (Guess("拨打88888888。", -1.0, 9, 0.0, True), "拨打88888888。"),
        (Guess("……", -0.1, 1, 0.0, True), ""),
    ],
)
def test_what_is_believed(guess, text):
    facts = speech_facts("zh")
    assert believed(guess, facts.request_prompt, facts.inventions) == text


def test_silence_noise_and_a_click_have_no_words(mandarin):
    noise = 0.02 * np.random.default_rng(0).standard_normal(2 * RATE, np.float32)
    click = np.concatenate([silence(RATE // 4), 20 * noise[:80], silence(RATE // 4)])
    for recogniser in (mandarin, for_requests(mandarin)):
        for audio in (silence(0), silence(RATE), noise, click):
            assert recogniser.transcribe(None, audio, True) == ""
            assert recogniser.other_hearings(audio, 5.0) == []


def test_real_mandarin_and_its_rival_hearings(mandarin, corpus):
    audio, hearer = read_audio(corpus / "request" / "zh-001.flac"), for_requests(mandarin)
    assert "没有发生过一些" in hearer.transcribe(None, audio, True)
    behind = [behind for _, behind in hearer.other_hearings(audio, 5.0)]
    assert len(behind) > 1 and behind == sorted(behind)


def test_a_request_is_heard_without_its_wake_word():
    settings = Settings(hearing=HearingSettings("whisper"))
    scene = Scene(5.0, sound=(Sound(1.0, say="Hey Jarvis, what time is it?"),))
    result = Replayer(settings, load_engines(settings, True)).run(
        set_stage(scene, lambda: User(settings)), STEADY
    )
    assert [tokens(note.fields["text"]) for note in result.notes if note.type == "request"] == [
        tokens("what time is it")
    ]


@pytest.mark.parametrize(
    ("first", "rival"), [("不要删购物清单", "我要删购物清单"), ("알람 끄지 마", "알람 끄지 뭐")]
)
def test_a_rival_never_loses_a_negation(first, rival):
    def strain(text):
        return Strain(2.0 if text == first else 0.0)

    assert best_hearing(first, lambda reach: [(rival, 0.1)], strain, hurry=False) == first
    assert best_hearing(first, lambda reach: [(f"{first}요", 0.1)], strain, hurry=False) != first


def test_what_is_missing_or_damaged_is_named_with_its_fix(tmp_path):
    with pytest.raises(HeedfulError, match="not installed; run `heedful models fetch whisper-base`"):
        load_recogniser(Settings("zh", models=ModelSettings(tmp_path)))
    (tmp_path / "model.bin").write_bytes(b"")
    with pytest.raises(HeedfulError, match="cannot be loaded; run `heedful models fetch"):
        WhisperNetwork(tmp_path, "zh", 1)


def test_english_loads_none_of_it():
    code = "import sys, heedful.service.engines; sys.exit(bool({'ctranslate2', 'jieba'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
