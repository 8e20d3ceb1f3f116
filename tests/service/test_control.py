import json
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing

import pytest

from heedful.errors import HeedfulError
from heedful.service import control
from heedful.service.client import NotRunning, call
from heedful.service.control import MAX_CLIENTS, MAX_REQUEST_BYTES, ControlServer


def answer(request):
    if request.get("command") == "break":
        raise KeyError("secret detail")
    return "x" * 1_000_000 if request.get("command") == "flood" else request


@pytest.fixture
def place(tmp_path_factory, monkeypatch):
    path = tmp_path_factory.mktemp("s") / "s"
    monkeypatch.setenv("HEEDFUL_SOCKET", str(path))
    return path


@pytest.fixture
def path(place):
    with socket.socket(socket.AF_UNIX) as killed_daemon:
        killed_daemon.bind(str(place))
    with closing(ControlServer(place, answer)):
        yield place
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


@pytest.mark.parametrize("data", [b"{", b'{"command": "flood"}\n'], ids=["never finish", "never read"])
def test_more_dawdling_clients_than_places_keep_no_other_out(path, monkeypatch, data):
    monkeypatch.setattr(control, "_CLIENT_PATIENCE_S", 3600)
    with ExitStack() as stack:
        for _ in range(MAX_CLIENTS + 5):
            stack.enter_context(connect(path)).sendall(data)
        assert call("status", timeout_s=60) == {"command": "status"}


def test_a_command_under_way_keeps_its_place_and_one_too_many_is_told_so(place):
    begun, finish = threading.Semaphore(0), threading.Event()
    server = ControlServer(place, lambda request: begun.release() or finish.wait(60))
    with closing(server), ThreadPoolExecutor(MAX_CLIENTS) as pool:
        answers = [pool.submit(call, "ask", 60) for _ in range(MAX_CLIENTS)]
        assert all(begun.acquire(timeout=60) for _ in answers)
        with pytest.raises(HeedfulError, match="under way already"):
            call("status", timeout_s=60)
        finish.set()
        assert all(each.result() for each in answers)


def test_neither_another_daemons_socket_nor_a_file_is_replaced(path):
    (notes := path.with_name("notes")).write_text("mine")
    for taken in (path, notes):
        with pytest.raises(HeedfulError, match="already in use"):
            ControlServer(taken, lambda request: "usurper")
    assert (call("status"), notes.read_text()) == ({"command": "status"}, "mine")


def test_a_socket_that_is_deleted_comes_back(place):
    with closing(ControlServer(place, answer)) as server:
        place.unlink()
        server.mend()
        assert call("status") == {"command": "status"}


def test_a_failing_command_is_reported_without_its_details(path):
    with pytest.raises(HeedfulError, match=r"^the command failed; see the daemon's log$"):
        call("break")
