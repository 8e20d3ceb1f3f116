import subprocess
import sys

import pytest

from heedful import extras
from heedful.config.secrets import read_secret
from heedful.config.settings import load_settings
from heedful.errors import ConfigError
from heedful.replies.integrations import open_integrations


@pytest.fixture
def load(tmp_path):
    def load(text):
        (tmp_path / "heedful.toml").write_text(text)
        return load_settings(tmp_path / "heedful.toml")

    return load


@pytest.mark.parametrize(
    ("section", "url", "place", "path"),
    [
        ("llm", "http://pi:8080/v1", "pi:8080", "/v1/chat/completions"),
        ("llm", " HTTP://Pi:8080/ ", "pi:8080", "/v1/chat/completions"),
        ("llm", "https://[::1]/ai/v1/chat/completions", "[::1]:443", "/ai/v1/chat/completions"),
        ("home_assistant", "http://ha:8123/", "ha:8123", "/api/websocket"),
        ("home_assistant", "wss://ha/api/websocket", "ha:443", "/api/websocket"),
        ("mqtt", "mqtts://ha", "ha:8883", ""),
        ("wyoming", "tcp://nas:10300", "nas:10300", ""),
    ],
)
def test_urls_as_people_write_them(load, section, url, place, path):
    address = getattr(load(f'[{section}]\nurl = "{url}"'), section).address()
    assert (str(address), address.path) == (place, path)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('llm.url = "localhost:8080"', "llm.url: must start with http://"),
        ('llm.url = "http://pi:99999/v1"', "no valid host and port"),
        ('llm.url = "http://p i/v1"', "no valid host"),
        ('llm.model = "qwen"', "llm.url: missing"),
        ('llm = {url = "http://pi", options.stream = false}', "llm.options.stream"),
        ('wyoming.url = "tcp://nas"', "needs a port"),
        ('mqtt = {url = "mqtt://ha", id = "a/#"}', "mqtt.id"),
        ('mqtt = {url = "mqtt://ha", password_file = "p"}', "mqtt.username"),
        ('mqtt.url = "mqtt://me:hunter2@ha"', "no user name, password"),
        ('llm.url = "http://pi/v1?key=hunter2"', "no user name, password"),
        ('home_assistant.token = "hunter2"', "home_assistant.token_file"),
    ],
)
def test_a_bad_setting_is_named_and_no_secret_is_echoed(load, text, message):
    with pytest.raises(ConfigError, match=message) as raised:
        load(text)
    assert "hunter2" not in str(raised.value)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_secret_as_editors_save_it(tmp_path, encoding):
    (tmp_path / "key").write_bytes("hunter2\r\n".encode(encoding))
    assert read_secret("llm.key_file", tmp_path / "key") == "hunter2"


def test_systemd_credentials_stand_in_for_a_file(tmp_path, monkeypatch):
    monkeypatch.setenv("CREDENTIALS_DIRECTORY", str(tmp_path))
    (tmp_path / "heedful.home_assistant.token").write_text("hunter2")
    assert read_secret("home_assistant.token_file", None) == "hunter2"
    assert read_secret("llm.key_file", None) is None


@pytest.mark.parametrize("content", [None, "", "hunter2\nHost: elsewhere", "hunter2" * 2000])
def test_an_unusable_secret_is_not_echoed_even_when_pasted_as_the_path(tmp_path, content):
    if content is not None:
        (tmp_path / "hunter2").write_text(content)
    with pytest.raises(ConfigError, match=r"llm\.key_file") as raised:
        read_secret("llm.key_file", tmp_path / "hunter2")
    assert "hunter2" not in str(raised.value)


def test_a_missing_library_says_how_to_get_it(load, monkeypatch):
    monkeypatch.setattr(extras, "find_spec", lambda name: None)
    with pytest.raises(ConfigError, match=r"websockets.*\[home\]"):
        open_integrations(load('home_assistant.url = "http://ha"'))


def test_by_default_there_is_no_integration_and_no_library_is_loaded():
    program = """
import sys
from heedful.config.settings import Settings
from heedful.hearing.remote import load_remote
from heedful.replies.integrations import open_integrations
from heedful.service.mqtt.attachment import attach_mqtt
plain = Settings()
assert not (open_integrations(plain).fallbacks or load_remote(plain) or attach_mqtt(None, plain))
assert not {"paho", "websockets", "ssl"} & sys.modules.keys()
"""
    subprocess.run([sys.executable, "-c", program], check=True)
