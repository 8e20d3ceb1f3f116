import os
from pathlib import Path

import pytest

from heedful.config.chosen import chosen_path
from heedful.config.places import state_directory
from heedful.config.settings import load_settings, propose_settings
from heedful.errors import ConfigError
from heedful.store.backup.restoring import restore_backup
from heedful.store.backup.writing import write_backup
from heedful.store.database import Database


@pytest.fixture
def config():
    Database(state_directory()).close()
    path = Path(os.environ["HEEDFUL_CONFIG"])
    path.write_text('[Wake]\nWord = "computer"\nchime = false\n[quiet-hours]\nstart = 22:00:00\nend = "7:00"')
    return path


def choose(**changes):
    propose_settings(None, {key.replace("__", "."): value for key, value in changes.items()})[1]()


def test_the_later_of_a_choice_and_an_edit_wins(config):
    choose(wake__word="alexa", conversation__barge_in="eager")
    choose(quiet_hours__start=None, quiet_hours__end=None)
    settings = load_settings()
    assert (settings.wake.word, settings.wake.chime, settings.quiet_hours.start) == ("alexa", False, None)
    config.write_text(config.read_text().replace("computer", "bumblebee"))
    settings = load_settings()
    assert (settings.wake.word, settings.conversation.barge_in) == ("bumblebee", "eager")


def test_an_unfit_choice_names_its_key_and_no_file(config):
    with pytest.raises(ConfigError, match=r"^conversation.barge_in: 'rude' is not a choice"):
        choose(conversation__barge_in="rude")


@pytest.mark.parametrize(
    "text",
    [
        "{",
        "[1]",
        '{"language": {"value": 5, "over": "None"}}',
        '{"voice.file": {"value": "other.onnx", "over": "None"}}',
    ],
)
def test_a_bad_file_of_choices_leaves_the_configuration(config, text):
    before = load_settings()
    chosen_path().write_text(text)
    assert load_settings() == before


def test_a_backup_brings_the_choices_back(config, tmp_path):
    choose(wake__word="alexa")
    write_backup(tmp_path / "backup.zip", state_directory(), config)
    choose(wake__word="bumblebee")
    restore_backup(tmp_path / "backup.zip", state_directory(), config)
    assert load_settings().wake.word == "alexa"
