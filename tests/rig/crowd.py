"""Fifty ill-mannered clients on loopback, and a decoy for them to call on in the speaker's place.

Each is a process of its own, so that neither holds up the test that plays the room.
"""

import os
import socket
import subprocess
import sys
import threading
import time
from contextlib import contextmanager, suppress

from tests.fakes.servers import free_port
from tests.rig.service import ROOT

CLIENTS = 50


@contextmanager
def _running(*arguments):
    command = [sys.executable, "-m", __name__, *map(str, arguments)]
    with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE) as process:
        try:
            assert process.stdout.readline() == b"ready\n"
            yield
        finally:
            process.kill()


def crowd(page_port, satellite_port):
    """Half send a byte a second. The others send rubbish or fetch the page, and come straight back."""
    return _running("crowd", page_port, satellite_port)


@contextmanager
def crowd_elsewhere():
    """The same load on the machine, with none of it on the speaker."""
    ports = free_port(), free_port()
    with _running("decoy", *ports), crowd(*ports):
        yield


def _visit(number, ports):
    address, source = ("127.0.0.1", ports[number % 5 == 0]), (f"127.0.0.{2 + number % 10}", 0)
    while True:
        time.sleep(0.01)
        with suppress(OSError), socket.create_connection(address, 2, source) as client:
            while number % 2 and client.send(b"G"):
                time.sleep(1)
            client.sendall(os.urandom(4000) if number % 4 else b"GET / HTTP/1.1\r\nHost: localhost\r\n\r\n")
            client.recv(100)


def _turn_away(listener):
    while True:
        time.sleep(0.01)  # as often as the speaker accepts
        listener.accept()[0].close()


if __name__ == "__main__":
    ports = [int(port) for port in sys.argv[2:]]
    if sys.argv[1] == "crowd":
        jobs = [(_visit, number, ports) for number in range(CLIENTS)]
    else:
        jobs = [(_turn_away, socket.create_server(("127.0.0.1", port))) for port in ports]
    for job, *arguments in jobs:
        threading.Thread(target=job, args=arguments).start()
    print("ready", flush=True)
