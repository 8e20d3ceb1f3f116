import json
from itertools import pairwise
from pathlib import Path

import pytest

from heedful.config.settings import Settings
from heedful.config.voice import ModelSettings, VoiceSettings
from heedful.conversation.heard import split_reply, written
from heedful.errors import HeedfulError
from heedful.models.catalogue import locate
from heedful.models.voice_halves import half_paths
from heedful.speaking import piper_voice
from heedful.speaking.piper_voice import load_voice
from heedful.speaking.readings import read_aloud
from heedful.speaking.sentences import SentenceStream
from heedful.speaking.speech import joined
from heedful.speaking.word_times import word_spans


def pieces(text, size=1):
    stream = SentenceStream("zh")
    given_out = [piece for at in range(0, len(text), size) for piece in stream.feed(text[at : at + size])]
    return given_out + stream.finish()


@pytest.fixture
def espeak(tmp_path):
    return lambda language: load_voice(Settings(language, models=ModelSettings(tmp_path)))


@pytest.mark.parametrize("size", [1, 1000])
@pytest.mark.parametrize(
    "expected",
    [
        ["好的。", "要删除吗？", "真的！", "先关灯；", "再锁门"],
        ["太好了!", "还要吗?", "气温是3.5度。"],
        ["你的购物清单上有全脂牛奶、", "新鲜鸡蛋和咖啡。"],
        ["明天早上7：30的闹钟已经设好了，", "还有九个小时。"],
    ],
)
def test_chinese_is_cut_at_its_own_marks(expected, size):
    assert pieces("".join(expected), size) == expected


def test_a_number_keeps_its_sign_and_ends_at_a_mark():
    words = [reading.text for reading in read_aloud("7：30是-3°C，共¥45；3、4个。", "zh")]
    assert words == ["7：30", "是", "-3°C，", "共", "¥45；", "3、", "4", "个。"]


def test_pieces_join_with_no_space_in_chinese_and_with_one_in_korean(espeak):
    for language, parts, whole in (
        ("zh", ["好的。", "再见。"], "好的。再见。"),
        ("ko", ["네.", "안녕."], "네. 안녕."),
    ):
        assert written(joined([*map(espeak(language).speak, parts)]).words) == whole


@pytest.mark.parametrize(
    ("language", "parts"),
    [
        ("zh", ["今天，", "银行，", "不开门，", "请明天再来。"]),
        ("ko", ["오늘은, ", "은행이, ", "문을 닫아요."]),
    ],
)
def test_a_cut_in_a_pause_has_heard_all_before_it_and_nothing_after(espeak, language, parts):
    """The pauses are found in the sound, so they owe nothing to the word times."""
    speech = espeak(language).speak("".join(parts))
    step = speech.rate // 100
    quiet = [
        not abs(speech.audio[at : at + 12 * step]).max() > 0.003 for at in range(0, len(speech.audio), step)
    ]
    sound_resumes = [(at + 12) / 100 for at, (a, b) in enumerate(pairwise(quiet)) if a and not b]
    assert len(sound_resumes) == len(parts) - 1
    for count, at_s in enumerate(sound_resumes, 1):
        assert split_reply(speech.words, [], at_s + 0.02, at_s + 0.02)[0] == "".join(parts[:count]).strip()


def test_espeak_gives_each_character_a_syllable_of_time_and_follows_the_rate(espeak):
    voice = espeak("zh")
    speech = voice.speak("去银行大一点儿的地方")
    assert all(0.08 < word.end - word.start < 0.5 for word in speech.words)
    assert voice.speak("去银行大一点儿的地方", 1.5).duration_s < 0.8 * speech.duration_s
    assert not voice.speak("……").audio.any()


def test_piper_ends_each_character_with_its_own_syllable(tmp_path, monkeypatch):
    """The English network stands in for the voice. Alone, 行, 长 and 乐 are read otherwise than here."""
    voice_file = locate("en_US-ljspeech-medium", ModelSettings()) / "en_US-ljspeech-medium.onnx"
    for half in half_paths(voice_file):
        (tmp_path / half.name).symlink_to(half)
    config = json.loads(Path(f"{voice_file}.json").read_text()) | {"espeak": {"voice": "cmn"}}
    (tmp_path / f"{voice_file.name}.json").write_text(json.dumps(config))
    voice = load_voice(Settings("zh", voice=VoiceSettings(file=tmp_path / voice_file.name)))
    shares = []

    def spy(words, phonemes, edges):
        spans = word_spans(words, phonemes, edges)
        shares[:] = [
            "".join(p for p, at in zip(phonemes, edges, strict=False) if a <= at < b) for a, b in spans
        ]
        return spans

    monkeypatch.setattr(piper_voice, "word_spans", spy)
    text = "你好，银行行长想听一点儿音乐，一个小时以后。"
    assert written(voice.speak(text).words) == text
    # espeak-ng gives every syllable one tone mark.
    assert [sum(map(share.count, "12ɜ45")) for share in shares] == [1] * 19
    assert "," in shares[1]


def test_espeak_stands_in_only_for_a_voice_that_was_neither_chosen_nor_damaged(tmp_path):
    chosen = Settings("zh", models=ModelSettings(tmp_path), voice=VoiceSettings("zh_CN-huayan-medium"))
    with pytest.raises(HeedfulError, match="not installed; run `heedful models fetch zh_CN-huayan-medium`"):
        load_voice(chosen)
    (tmp_path / "zh_CN-huayan-medium").mkdir()
    with pytest.raises(HeedfulError, match="is missing"):
        load_voice(Settings("zh", models=ModelSettings(tmp_path)))
