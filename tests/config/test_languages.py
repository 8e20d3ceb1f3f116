"""The settings of a house with two languages."""

import pytest

from heedful.cli.main import main
from heedful.config.settings import load_settings
from heedful.errors import ConfigError
from heedful.models import fetch

KOREAN = '[wake.languages]\ncomputer = "ko"\n'


@pytest.fixture
def configure(tmp_path):
    def configure(text):
        (tmp_path / "defaults.toml").write_text(text)
        return load_settings()

    return configure


def test_each_language_has_its_own_voice_models_words_and_routines(configure, tmp_path):
    settings = configure(
        'voice = { model = "en_US-john-medium", threads = 2 }\nhearing.vosk_model = "english"\n'
        'conversation.words = "mine.toml"\n[wake.languages]\nComputer = "KO-kr"\n'
        '[languages.ko_KR]\nvoice.file = "korean.onnx"\n'
        '[[routines]]\nphrases = "잘 자"\nrequests = []\nlanguage = "ko"\n'
        '[[routines]]\nphrases = "bedtime"\nrequests = []\n'
    )
    english, korean = settings.each_language()
    assert english is settings
    assert (korean.language, korean.wake.word, korean.spoken) == ("ko", "Computer", ("ko", "en"))
    assert (korean.voice.model, korean.voice.file, korean.voice.threads) == ("", tmp_path / "korean.onnx", 2)
    assert (korean.hearing.vosk_model, korean.conversation.words) == (None, ())
    assert [routine.phrases for routine in korean.routines] == [("잘 자",)]
    for own in (english, korean):
        assert [own.language_of(word) for word in ("hey jarvis", "computer")] == ["en", "ko"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('[wake.languages]\nko = "computer"', "wake.languages.ko: 'computer' is no language code; write the"),
        ('[wake.languages]\ncomputer = ""', "is no language code"),
        (KOREAN + 'Computer = "zh"', "is given two languages"),
        ("[languages.ko]", "languages.ko: no wake word opens this language"),
        ("[languages.en]", "languages.en: is the main language"),
        (KOREAN + "[languages.ko]\n[languages.KO]", "two tables for one language"),
        (KOREAN + '[languages.ko]\nvoice.modle = "x"', "the closest is languages.ko.voice.model"),
        (
            '[[routines]]\nat = "07:00"\nrequests = []\nlanguage = "zh"',
            r"routines\[1\].language: no wake word",
        ),
    ],
)
def test_a_slip_is_named_with_its_fix(configure, text, message):
    with pytest.raises(ConfigError, match=message):
        configure(text)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            '[wake.languages]\ncomputer = "kr"',
            "[languages.kr]: no word lists for 'kr'; use one of en, ko, zh",
        ),
        ('[wake.languages]\nbanana = "ko"', "wake.languages: microWakeWord does not know 'banana'"),
        (KOREAN + '[languages.ko]\nvoice.model = "kss"', "[languages.ko]: voice.model: 'kss' is not a voice"),
        (KOREAN + '[languages.ko]\nhearing.vosk_model = "gone"', "[languages.ko]: hearing.vosk_model:"),
    ],
)
def test_the_doctor_checks_every_language(configure, capsys, text, message):
    configure(text)
    assert main(["doctor", "--only", "config"]) == 1
    assert message in capsys.readouterr().out


@pytest.mark.parametrize(("text", "wanted"), [("", False), (KOREAN, True)])
def test_models_are_fetched_and_missed_only_for_configured_languages(
    configure, monkeypatch, capsys, text, wanted
):
    configure(f'models.directory = "none"\n{text}')
    fetched = []
    monkeypatch.setattr(fetch, "fetch", lambda name, *_: fetched.append(name))
    assert main(["models", "fetch"]) == 0
    assert len(fetched) == len(set(fetched)) and "moonshine-tiny-en" in fetched
    assert [name in fetched for name in ("whisper-base", "vosk-ko", "ko_KR-kss-medium")] == [wanted] * 3
    assert not any("zh" in name for name in fetched)
    capsys.readouterr()
    assert main(["doctor", "--only", "models"]) == 1
    assert ("heedful models fetch whisper-base" in capsys.readouterr().out) == wanted


@pytest.mark.parametrize("options", [[], ["--dry-run"]])
def test_asking_in_a_language_that_it_lacks_is_refused(configure, capsys, options):
    configure(KOREAN)
    assert main(["ask", *options, "--language", "zh", "现在几点"]) != 0
    assert "'zh' is not a language of this speaker, which has en, ko" in capsys.readouterr().err
