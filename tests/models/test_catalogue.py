import re

import pytest

from heedful.config.hearing import HearingSettings
from heedful.config.settings import Settings
from heedful.config.voice import ModelSettings
from heedful.errors import HeedfulError
from heedful.models.catalogue import catalogue, default_for, directory, locate
from heedful.models.fetch import essential, helpful


@pytest.mark.parametrize("name", catalogue())
def test_every_download_has_one_source_and_a_hash(name):
    for download in catalogue()[name].download:
        assert re.fullmatch("[0-9a-f]{64}", download.sha256)
        assert bool(download.wheel) + bool(download.npm) + download.url.startswith("https://") == 1


def test_each_language_gets_its_own_models_and_never_the_test_copy(tmp_path):
    assert essential(Settings(language="en-GB")) == [
        "silero-vad",
        "moonshine-tiny-en",
        "en_US-ljspeech-medium",
    ]
    for language, voice in (("ko", "ko_KR-kss-medium"), ("zh_CN", "zh_CN-huayan-medium")):
        settings = Settings(language, models=ModelSettings(tmp_path))
        assert essential(settings) == ["silero-vad", "whisper-base"]
        assert list(helpful(settings)) == ["resemblyzer", f"vosk-{language[:2]}", voice]
    assert default_for("vosk", "xx") is None


def test_vosk_is_essential_when_it_is_chosen_and_not_when_the_owner_has_their_own(tmp_path):
    assert "vosk-en" in essential(Settings(hearing=HearingSettings("vosk")))
    assert "vosk-ko" not in essential(Settings(language="ko", hearing=HearingSettings(vosk_model=tmp_path)))


def test_what_only_helps_is_never_essential():
    assert list(helpful(Settings())) == ["resemblyzer", "vosk-en"]
    assert not helpful(Settings(hearing=HearingSettings("moonshine", tell_voices_apart=False)))


def test_whisper_is_needed_only_without_vosk_or_when_it_is_named(tmp_path):
    def korean(**hearing):
        return Settings("ko", hearing=HearingSettings(vosk_model=tmp_path, **hearing))

    assert essential(korean()) == ["silero-vad"]
    assert "whisper-base" in helpful(korean())
    assert "whisper-base" not in helpful(korean(recogniser="vosk"))
    assert "whisper-small" in essential(korean(whisper_model="whisper-small"))
    with pytest.raises(HeedfulError, match="vosk-ko is not a Whisper"):
        essential(korean(whisper_model="vosk-ko"))


def test_the_configuration_outranks_the_environment(tmp_path, monkeypatch):
    monkeypatch.setenv("HEEDFUL_MODELS_DIR", str(tmp_path / "environment"))
    assert directory(ModelSettings()) == tmp_path / "environment"
    assert directory(ModelSettings(tmp_path)) == tmp_path


def test_a_folder_filled_by_hand_counts_once_it_is_complete(tmp_path):
    for file in ("am/final.mdl", "conf/model.conf"):
        (tmp_path / "vosk-en" / file).parent.mkdir(parents=True)
        with pytest.raises(HeedfulError, match=f"{file} is missing"):
            locate("vosk-en", ModelSettings(tmp_path))
        (tmp_path / "vosk-en" / file).touch()
    assert locate("vosk-en", ModelSettings(tmp_path)) == tmp_path / "vosk-en"
