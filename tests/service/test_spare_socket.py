import errno
import socket
from contextlib import closing

import pytest

from heedful.config.places import socket_path, spare_socket_path, state_directory
from heedful.service.client import NotRunning, call
from heedful.service.control import ControlServer


def test_commands_reach_a_daemon_that_started_on_a_read_only_disk(tmp_path_factory, monkeypatch):
    read_only = [True]

    def bind(listener, path, real=socket.socket.bind):
        if read_only and path.startswith(str(state_directory())):
            raise OSError(errno.EROFS, "Read-only file system")
        real(listener, path)

    monkeypatch.setenv("HEEDFUL_STATE_DIR", str(tmp_path_factory.mktemp("s")))
    monkeypatch.setenv("XDG_RUNTIME_DIR", str(tmp_path_factory.mktemp("r")))
    monkeypatch.setattr(socket.socket, "bind", bind)
    with closing(
        ControlServer(socket_path(), lambda request: request["text"], spare_socket_path())
    ) as server:
        assert call("say", text="half \ud83d") == "half \ufffd"
        server.mend()
        assert call("say", text="still") == "still"
        read_only.clear()
        server.mend()
        assert socket_path().is_socket() and not spare_socket_path().exists()
        assert call("say", text="back") == "back"
    with pytest.raises(NotRunning, match="not running"):
        call("status")
