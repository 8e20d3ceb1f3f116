"""What the page and the satellite cost, and what a crowd does to the sound. For the figures:

scripts/test tests/service/live/test_crowd.py -m long -s
"""

import json
import os
import socket
import statistics
import threading
import time
from contextlib import ExitStack, closing, contextmanager, suppress

import pytest

from heedful.bench.speed.process import CpuMeter, memory_mb
from heedful.store.store import Store
from heedful.system_clock import SystemClock
from tests.fakes.servers import free_port
from tests.rig.phone import Client
from tests.rig.service import Daemon, user_saying
from tests.rig.virtual_card import VirtualCard
from tests.rig.waiting import wait_for

pytestmark = [pytest.mark.long, pytest.mark.realtime]

STORY = "The parcel will come at seven this evening, and the driver will ring the bell twice. " * 40


@pytest.fixture(scope="module")
def card():
    with VirtualCard() as card:
        yield card


@pytest.fixture(scope="module")
def reachable(card, tmp_path_factory):
    ports = free_port(), free_port()
    config = f'web.listen = "127.0.0.1:{ports[0]}"\nsatellite.listen = "127.0.0.1:{ports[1]}"'
    with Daemon(card, tmp_path_factory.mktemp("crowd"), config) as daemon:
        daemon.wait_until("idle")
        link = json.loads(daemon.run("pair", "--json"))["link"]
        yield daemon, Client(ports[0]).pair(link=link.partition("#pair=")[2]), ports


@contextmanager
def crowd(ports):
    """Fifty clients on loopback. Half send a byte a second, and half send rubbish without pause."""
    leaving = threading.Event()

    def visit(number):
        slow, source = number % 2, (f"127.0.0.{2 + number % 10}", 0)
        while not leaving.wait(0.01):
            with (
                suppress(OSError),
                socket.create_connection(("127.0.0.1", ports[number % 5 == 0]), 2, source) as client,
            ):
                if slow:
                    while client.send(b"G") and not leaving.wait(1):
                        pass
                else:
                    client.sendall(
                        os.urandom(4000) if number % 4 else b"GET / HTTP/1.1\r\nHost: localhost\r\n\r\n"
                    )
                    client.recv(100)

    with ExitStack() as stack:
        for number in range(50):
            (thread := threading.Thread(target=visit, args=[number])).start()
            stack.callback(thread.join)
        stack.callback(leaving.set)
        yield


def test_the_cost_at_rest(card, reachable, tmp_path):
    daemon, phone, _ = reachable
    events = phone.events()
    next(event for event in events if "lists" in event)
    with Daemon(card, tmp_path) as plain:
        plain.wait_until("idle")
        meter = CpuMeter(daemon.process.pid)
        time.sleep(40)
        meter.stop()
        added_mb = memory_mb(daemon.process.pid) - memory_mb(plain.process.pid)
    print(f"\nat rest: {added_mb:.0f} MB, {meter.percent(('web', 'satellite')):.2f} % of a core")
    assert any(event == {} for event in events)


def test_how_soon_a_spoken_change_is_pushed(card, reachable):
    daemon, phone, _ = reachable
    events, waits_ms = phone.events(), []
    for item in ("milk", "bread", "apples", "cheese", "coffee", "butter", "rice", "onions"):
        card.say(user_saying(f"Hey Jarvis, add {item} to my shopping list."))
        next(event for event in events if item in str(event.get("lists", "")).lower())
        arrived = time.time()
        with closing(Store(daemon.state, SystemClock(), only_reading=True)) as store:
            stored_at = max(entry.at for entry in store.history.recent(2) if entry.turn.role == "user")
        waits_ms.append(1000 * (arrived - stored_at))
        daemon.call("stop")
        daemon.wait_until("idle")
    print(
        f"\nfrom request to event: median {statistics.median(waits_ms):.0f} ms, most {max(waits_ms):.0f} ms"
    )


def test_a_crowd_costs_no_sound(card, reachable):
    daemon, phone, ports = reachable

    def duck_ms():
        mark = daemon.mark()
        card.say(user_saying("Okay, yes.")).wait()
        took_s = daemon.wait_for_note("ducked", mark)["t"] - daemon.wait_for_note("speech_started", mark)["t"]
        time.sleep(2.5)
        return 1000 * took_s

    def lost():
        return sum(map(daemon.status()["card"].get, ("overruns", "underruns")))

    mark = daemon.mark()
    daemon.call("say", text=STORY)
    daemon.wait_for_note("reply_started", mark)
    time.sleep(5)
    for name, company in (("alone", ExitStack()), ("in a crowd", crowd(ports))):
        before, meter = lost(), CpuMeter(daemon.process.pid)
        with company:
            ducks = [duck_ms() for _ in range(6)]
            assert wait_for(phone.state)["status"]
        meter.stop()
        print(
            f"\n{name}: duck median {statistics.median(ducks):.0f} ms, most {max(ducks):.0f} ms; "
            f"{lost() - before} gaps; {meter.percent(('web', 'satellite')):.1f} % of a core"
        )
    assert lost() == before and "Traceback" not in daemon.log()
