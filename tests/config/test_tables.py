import re
from pathlib import Path

import pytest

from heedful.config.settings import Settings, load_settings
from heedful.config.tables import dotted_keys
from heedful.errors import ConfigError


def load(tmp_path, text, encoding="utf-8"):
    path = tmp_path / "heedful.toml"
    path.write_bytes(text.encode(encoding))
    return load_settings(path)


def test_every_problem_is_named_with_the_file_and_the_nearest_key(tmp_path):
    with pytest.raises(ConfigError) as caught:
        load(
            tmp_path, 'duck_db = 3\n[audio]\ninptu = "x"\n[wake]\nsensitivity = 7\nchime = "no"\nengine = "x"'
        )
    assert str(caught.value).splitlines() == [
        f"{tmp_path}/heedful.toml: 5 problems",
        "  duck_db: no such setting; the closest is conversation.duck_db",
        "  audio.inptu: no such setting; the closest is audio.input",
        "  wake.sensitivity: 7 is out of range; use 0 to 1",
        "  wake.chime: 'no' must be true or false, with no quotes",
        "  wake.engine: 'x' is not a choice; use one of auto, porcupine, microwakeword",
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_as_people_save_it(tmp_path, encoding):
    text = 'Language = "EN-us"\r\n[Conversation]\r\nbarge-in = "Patient"\r\n'
    text += 'duck_db =\u00a06\r\nwords = "é.toml"\r\n'
    settings = load(tmp_path, text, encoding)
    conversation = settings.conversation
    assert (settings.language, conversation.barge_in, conversation.duck_db) == ("en", "patient", 6.0)
    assert conversation.words == (tmp_path / "é.toml",)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[audio", "not valid TOML"),
        ("audio = 3", "must be a table"),
        ("[wake]\nsensitivity = nan", "out of range"),
        ("[wake]\nword = “computer”\n", "line 2.*straight quotes"),
        ("[wake]\nword = computer", "text needs quotes"),
        ("[wake]\nchime = False  # too loud\n", "in lower case"),
        ("[wake]\nsensitivity = 0,5\n", "decimal point"),
        ("[conversation]\nhold_s = 12s\n", "no unit"),
        ("[quiet_hours]\nstart = 10pm\n", "a time needs quotes"),
        ('voice.file = "voices\\en.onnx"\n', "backslash"),
        ("wake:\n  word: computer\n", "must be `key = value`"),
        ("```toml\n[wake]\n```\n", "must be `key = value`"),
        ("[wake]\n[panel]\n[wake]\n", "line 3.*merge the two"),
        ('[panel]\nlanguage = "ko"', "wrong heading; it needs to come before the first one"),
        ('[panel]\nwake.word = "computer"', r"wrong heading; it needs a heading of its own, \[wake\]"),
        ('skills.confirm = "timer.cancel, list.*"', "write it as a list"),
        ("#" * 1_000_001, "larger than the limit"),
    ],
    ids=lambda text: text[:30],
)
def test_a_broken_file_is_refused_with_its_cause(tmp_path, text, message):
    with pytest.raises(ConfigError, match=message):
        load(tmp_path, text)


def test_a_secret_pasted_into_the_file_is_not_repeated(tmp_path):
    with pytest.raises(ConfigError) as caught:
        load(tmp_path, "[mqtt]\npassword = hunter2\n")
    assert "hunter2" not in str(caught.value)


def test_a_path_left_empty_is_not_set(tmp_path):
    assert load(tmp_path, 'voice.file = ""\nmodels.directory = ""') == Settings()


def test_a_named_file_must_exist(tmp_path):
    with pytest.raises(ConfigError, match=r"nowhere\.toml: cannot be read"):
        load_settings(tmp_path / "nowhere.toml")


def test_every_key_is_in_the_reference():
    reference = (Path(__file__).parents[2] / "docs" / "configuration.md").read_text()
    keys = dotted_keys(Settings)
    settable = {key for key in keys if not any(other.startswith(f"{key}.") for other in keys)}
    assert settable - set(re.findall(r"`([a-z_.]+)`", reference)) == set()


def test_a_no_break_space_is_a_space_except_in_the_name_of_a_file(tmp_path):
    text = """# it's~pasted
    wake.word~=~"hey~jarvis"
    voice.file~=~'my~voice.onnx'~# "
    [[commands]]
    sentences~=~[~"say~\\"it\\"",~'''don't~go'''~]
    run = ["mpv", "a~b.mp3"]
    """
    settings = load(tmp_path, text.replace("~", "\u00a0"))
    assert (settings.wake.word, settings.commands[0].sentences) == ("hey jarvis", ('say "it"', "don't go"))
    assert (settings.voice.file.name, settings.commands[0].run[1]) == ("my\u00a0voice.onnx", "a\u00a0b.mp3")
