import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

from heedful.errors import ConfigError
from heedful.network import Address, Link, Untrusted
from tests.fakes.servers import PATIENCE_S, TcpServer, closed_port, self_signed
from tests.rig.waiting import wait_for

NEVER_S = 10 * PATIENCE_S  # a wait that only an abort can end in time


def at(port, secure=False):
    return Address("127.0.0.1", port, secure)


def assert_abort_ends(link, wait, begun):
    with ThreadPoolExecutor(1) as pool, link:
        waiting = pool.submit(wait)
        wait_for(begun)
        link.abort()
        assert isinstance(waiting.exception(PATIENCE_S), OSError | None)
        with pytest.raises(OSError):
            link.receive()


def test_abort_ends_a_wait_for_the_first_byte_and_the_server_sees_it():
    with TcpServer() as server:
        link = Link(NEVER_S)
        link.connect(at(server.port))
        assert_abort_ends(link, link.receive, lambda: server.connections)
        assert server.hung_up.wait(PATIENCE_S)


def test_abort_ends_a_tls_handshake():
    greeted = threading.Event()

    def serve(connection):
        while connection.recv(9999):
            greeted.set()

    with TcpServer(serve) as server:
        link = Link(NEVER_S)
        assert_abort_ends(link, lambda: link.connect(at(server.port, secure=True)), greeted.is_set)


def test_abort_ends_an_attempt_to_connect():
    with socket.create_server(("127.0.0.1", 0), backlog=0) as full, ExitStack() as stack:
        stack.enter_context(socket.create_connection(full.getsockname()))  # the next gets no answer
        link = Link(NEVER_S)
        assert_abort_ends(link, lambda: link.connect(at(full.getsockname()[1])), lambda: link._plug)


def test_a_silent_resolver_yields_to_abort_and_to_the_deadline(monkeypatch):
    asked, release = threading.Event(), threading.Event()
    monkeypatch.setattr(socket, "getaddrinfo", lambda *a, **k: (asked.set(), release.wait(), [])[2])
    away = Address("localhost", 1, False)
    try:
        link = Link(NEVER_S)
        assert_abort_ends(link, lambda: link.connect(away), asked.is_set)
        with pytest.raises(TimeoutError):
            Link(NEVER_S).connect(away, within_s=0.01)
    finally:
        release.set()


def test_an_aborted_link_never_connects():
    with TcpServer() as server:
        link = Link(NEVER_S)
        link.abort()
        with pytest.raises(ConnectionAbortedError):
            link.connect(at(server.port))
        assert server.connections == 0


def test_each_address_of_a_name_is_tried(monkeypatch):
    with closed_port() as closed, TcpServer(lambda c: c.sendall(b"hi")) as server, Link(PATIENCE_S) as link:
        answers = [(socket.AF_INET, 0, 0, "", ("127.0.0.1", port)) for port in (closed, server.port)]
        monkeypatch.setattr(socket, "getaddrinfo", lambda *a, **k: answers)
        link.connect(Address("localhost", 1, False))
        assert link.receive() == b"hi"


def test_a_trickle_does_not_outlast_the_deadline():
    def serve(connection):
        while True:
            connection.sendall(b".")

    with TcpServer(serve) as server, Link(PATIENCE_S) as link, pytest.raises(TimeoutError):
        link.connect(at(server.port))
        link.allow(0.05)
        link.reader().readline()


def test_tls_needs_a_trusted_certificate_for_that_host(tmp_path):
    certificate, _, context = self_signed(tmp_path)
    with TcpServer(lambda c: c.sendall(b"hi"), context) as server, Link(PATIENCE_S) as link:
        with pytest.raises(Untrusted):
            link.connect(at(server.port, True))
        with pytest.raises(Untrusted):
            link.connect(Address("localhost", server.port, True), certificate)
        with pytest.raises(ConfigError, match="PEM"):
            link.connect(at(server.port, True), tmp_path / "absent.pem")
        link.connect(at(server.port, True), certificate)
        assert link.receive() == b"hi"
