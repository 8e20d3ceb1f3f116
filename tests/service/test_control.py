import json
import socket
from contextlib import ExitStack

import pytest

from heedful.errors import HeedfulError
from heedful.service.client import NotRunning, call
from heedful.service.control import MAX_REQUEST_BYTES, ControlServer


def answer(request):
    if request.get("command") == "break":
        raise KeyError("secret detail")
    return "x" * 5_000_000 if request.get("command") == "flood" else request


@pytest.fixture
def path(tmp_path_factory, monkeypatch):
    path = tmp_path_factory.mktemp("s") / "s"
    path.touch()  # left by a daemon that was killed
    monkeypatch.setenv("HEEDFUL_SOCKET", str(path))
    server = ControlServer(path, answer)
    yield path
    server.close()
    with pytest.raises(NotRunning):
        call("status")


def connect(path):
    client = socket.socket(socket.AF_UNIX)
    client.connect(str(path))
    return client


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"\xff\x00rubbish\n", "one line of JSON"),
        (b"[1]\n", "one line of JSON"),
        (b"[" * 50_000 + b"\n", "one line of JSON"),
        (b"x" * (MAX_REQUEST_BYTES + 1), "longer than the limit"),
    ],
    ids=["bytes", "list", "nested", "long"],
)
def test_rubbish_gets_an_error_and_harms_nothing(path, data, message):
    with connect(path) as client:
        client.sendall(data)
        assert message in json.loads(client.makefile("rb").readline())["error"]
    assert call("status", text="né\n") == {"command": "status", "text": "né\n"}


def test_clients_that_never_write_or_never_read_hold_up_no_other(path):
    with ExitStack() as stack:
        for number in range(10):
            stack.enter_context(connect(path)).sendall(b'{"command": "flood"}\n' if number % 2 else b"{")
        assert call("status") == {"command": "status"}


def test_a_failing_command_is_reported_without_its_details(path):
    with pytest.raises(HeedfulError, match=r"^the command failed; see the daemon's log$"):
        call("break")
