import json
import shutil
from itertools import count, pairwise
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import onnxruntime
import pytest

from heedful.audio.samples import active_level_db, level_db
from heedful.config.settings import Settings
from heedful.config.voice import ModelSettings, VoiceSettings
from heedful.conversation.heard import written
from heedful.errors import HeedfulError
from heedful.models.catalogue import locate
from heedful.models.voice_halves import half_paths
from heedful.speaking import piece
from heedful.speaking.network import Network
from heedful.speaking.piper_voice import load_voice
from heedful.speaking.speech import joined

NAME = "en_US-ljspeech-medium"


@pytest.fixture(scope="module")
def voice():
    return load_voice(Settings(voice=VoiceSettings(cache_s=0)), steady=True)


@pytest.fixture
def voice_file():
    return locate(NAME, ModelSettings()) / f"{NAME}.onnx"


@pytest.mark.parametrize("text", ["Yes.", "Dr. Rao is in the app at 7 P.M., for $4.50."])
def test_speech_starts_at_once_at_one_level_with_every_word_timed(voice, text):
    speech = voice.speak(text)
    assert active_level_db(speech.audio, speech.rate) == pytest.approx(-16, abs=1)
    assert np.abs(speech.audio).max() < 1
    assert level_db(speech.audio[: speech.rate // 25]) > -60
    assert written(speech.words) == text
    assert all(word.end - word.start > 0.03 for word in speech.words)
    assert all(a.start < b.start and a.end < b.end for a, b in pairwise(speech.words))
    after_last_word = speech.audio[int(speech.words[-1].end * speech.rate) :]
    assert len(after_last_word) > 0.2 * speech.rate
    assert level_db(after_last_word) < -50


def test_a_steady_voice_repeats_itself_and_rate_changes_the_length(voice):
    speech = voice.speak("Your order is on its way.")
    assert np.array_equal(speech.audio, voice.speak("Your order is on its way.").audio)
    assert voice.speak("Your order is on its way.", rate=1.5).duration_s < 0.85 * speech.duration_s


@pytest.mark.parametrize("text", ["", " ", "...", "[[]]", "\0"])
def test_text_with_nothing_to_say_is_a_pause(voice, text):
    speech = voice.speak(text)
    assert len(speech.audio)
    assert not speech.audio.any()
    assert written(speech.words) == text.strip()


def test_double_brackets_are_not_taken_for_phonemes(voice):
    assert np.array_equal(voice.speak("[[cat]]").audio, voice.speak("cat").audio)


def test_stretches_join_into_what_the_whole_network_gives(voice_file):
    ids = [1, 0, *[20, 0, 14, 0, 31, 0, 21, 0] * 22, 2]
    sounding = Network(voice_file, threads=1).begin(ids, [0, 1, 0], speaker=0)
    sounding.make(1.0)
    audio, ends = sounding.audio, sounding.ends
    inputs = {"input": [ids], "input_lengths": [len(ids)], "scales": np.array([0, 1, 0], np.float32)}
    whole = onnxruntime.InferenceSession(voice_file).run(None, inputs)[0].ravel()
    assert ends[-1] == len(whole) > 192 * 256
    assert np.abs(audio - whole).max() < 1e-3


def test_the_cache_keeps_only_the_newest_phrases():
    voice = load_voice(Settings(voice=VoiceSettings(cache_s=2)))
    first = voice.speak("Okay.")
    assert voice.speak("Okay.") is first
    voice.speak("Goodbye.")
    voice.speak("Hello there.")
    assert voice.speak("Okay.") is not first


def test_an_owners_own_voice_file_gives_the_same_speech(voice, voice_file, tmp_path):
    for suffix in ("", ".json"):
        shutil.copy(f"{voice_file}{suffix}", tmp_path / f"mine.onnx{suffix}")
    own = load_voice(Settings(voice=VoiceSettings(file=tmp_path / "mine.onnx")), steady=True)
    assert own.speak("Good morning.").words == voice.speak("Good morning.").words


def test_bad_voices_are_refused_with_the_fix(voice_file, tmp_path):
    (tmp_path / "bad.onnx").write_bytes(b"not a model")
    shutil.copy(f"{voice_file}.json", tmp_path / "bad.onnx.json")
    for settings, message in [
        (Settings(voice=VoiceSettings(file=tmp_path / "bad.onnx")), "cannot be loaded.*check voice.file"),
        (Settings(voice=VoiceSettings(model="en_US-ljspeech")), f"closest is {NAME}"),
        (Settings(voice=VoiceSettings(model="silero-vad")), "not a voice"),
        (Settings(language="xx"), "no voice for language 'xx'"),
        (Settings(models=ModelSettings(tmp_path)), f"heedful models fetch {NAME}"),
    ]:
        with pytest.raises(HeedfulError, match=message):
            load_voice(settings)


@pytest.mark.parametrize(
    ("language", "text"), [("cmn", "你好，现在是7点。"), ("ko", "안녕하세요, 지금 7시입니다.")]
)
def test_other_scripts_get_word_times(voice_file, tmp_path, language, text):
    """The English network stands in for the voice, with the language's own phonemes."""
    for half in half_paths(voice_file):
        (tmp_path / half.name).symlink_to(half)
    config = json.loads(Path(f"{voice_file}.json").read_text()) | {"espeak": {"voice": language}}
    (tmp_path / f"{voice_file.name}.json").write_text(json.dumps(config))
    words = load_voice(Settings(voice=VoiceSettings(file=tmp_path / voice_file.name))).speak(text).words
    assert written(words) == text
    assert len(words) >= 3
    assert all(word.end - word.start > 0.03 for word in words)


@pytest.fixture
def quick_machine(monkeypatch):
    """The opening's length goes by the clock."""
    monkeypatch.setattr(piece, "time", SimpleNamespace(monotonic=lambda: 0.0))


LONG = "Your order of 12 apples will arrive on Friday."


def test_an_opening_comes_first_and_the_rest_follows_without_a_seam(quick_machine):
    voice = load_voice(Settings())
    opening, rest = voice.speak_promptly(LONG)
    assert opening.duration_s < 0.4 * rest.duration_s
    assert f"{written(opening.words)} {opening.rest}".strip() == LONG
    assert all(word.end <= opening.duration_s for word in opening.words)
    whole = joined([opening, rest])
    assert written(whole.words) == LONG
    assert all(a.end < b.end for a, b in pairwise(whole.words))
    # The level is set from the opening alone, and this voice varies from one time to the next.
    assert active_level_db(whole.audio, whole.rate) == pytest.approx(-16, abs=3)
    seam = len(opening.audio)
    bends = np.abs(np.diff(whole.audio[seam - 200 : seam + 200], 2))
    assert bends[198:200].max() <= 2 * np.delete(bends, [198, 199]).max()


def test_a_phrase_that_came_in_parts_is_cached_whole(quick_machine):
    voice = load_voice(Settings())
    parts = list(voice.speak_promptly("It is on its way."))
    (again,) = voice.speak_promptly("It is on its way.")
    assert np.array_equal(again.audio, joined(parts).audio)


def test_a_machine_too_slow_to_keep_ahead_gets_the_piece_whole(monkeypatch):
    voice = load_voice(Settings())
    monkeypatch.setattr(piece, "time", SimpleNamespace(monotonic=count(step=5).__next__))
    (speech,) = voice.speak_promptly(LONG)
    assert written(speech.words) == LONG
