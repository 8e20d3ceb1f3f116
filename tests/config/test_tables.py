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
        "  wake.chime: 'no' must be true or false",
        "  wake.engine: 'x' is not a choice; use one of auto, porcupine, microwakeword",
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_as_people_save_it(tmp_path, encoding):
    text = (
        'Language = "EN-us"\r\n[Conversation]\r\nbarge-in = "Patient"\r\nduck_db = 6\r\nwords = "é.toml"\r\n'
    )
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
    ],
)
def test_broken_files(tmp_path, text, message):
    with pytest.raises(ConfigError, match=message):
        load(tmp_path, text)


def test_a_named_file_must_exist(tmp_path):
    with pytest.raises(ConfigError, match=r"nowhere\.toml: cannot be read"):
        load_settings(tmp_path / "nowhere.toml")


def test_every_key_is_in_the_reference():
    reference = (Path(__file__).parents[2] / "docs" / "configuration.md").read_text()
    keys = dotted_keys(Settings)
    settable = {key for key in keys if not any(other.startswith(f"{key}.") for other in keys)}
    assert settable - set(re.findall(r"`([a-z_.]+)`", reference)) == set()
