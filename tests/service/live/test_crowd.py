"""What the page and the satellite cost, and what a crowd does to the sound. For the figures:

sudo HEEDFUL_REAL_TIME=1 scripts/test tests/service/live/test_crowd.py -m long -s

That takes under four minutes, and gives the sound's threads the priority that the installed service has.
"""

import asyncio
import json
import socket
import statistics
import time
from contextlib import ExitStack, closing, nullcontext
from dataclasses import dataclass, field

import pytest
from aioesphomeapi import APIClient

from heedful.bench.speed.process import CpuMeter, memory_mb
from heedful.service.web.server import MAX_CONNECTIONS_A_HOST
from heedful.store.store import Store
from heedful.system_clock import SystemClock
from tests.fakes.servers import free_port
from tests.rig.busy_machine import pauses_of_the_machine
from tests.rig.crowd import crowd, crowd_elsewhere
from tests.rig.phone import Client
from tests.rig.service import Daemon, user_saying
from tests.rig.virtual_card import REAL_TIME, VirtualCard

pytestmark = [pytest.mark.long, pytest.mark.realtime]

STORY = "The parcel will come at seven this evening, and the driver will ring the bell twice. " * 40
ROUNDS = 2


@dataclass
class Trial:
    gaps: int = 0
    stops: int = 0
    pauses: int = 0
    ducks_ms: list = field(default_factory=list)
    cpu: list = field(default_factory=list)
    answers_ms: list = field(default_factory=list)
    refusals_ms: list = field(default_factory=list)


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


def test_the_cost_at_rest(card, reachable, tmp_path):
    daemon, phone, (_, satellite) = reachable
    events = phone.events()
    next(event for event in events if "lists" in event)
    key = json.loads(daemon.run("pair", "--home-assistant", "--json"))["key"]

    async def with_home_assistants_client():
        client, states = APIClient("127.0.0.1", satellite, None, noise_psk=key), []
        await client.connect(login=True)
        client.subscribe_states(states.append)
        await asyncio.sleep(1)
        meter = CpuMeter(daemon.process.pid)
        await asyncio.sleep(30)
        meter.stop()
        await client.disconnect()
        assert states
        return meter

    with Daemon(card, tmp_path) as plain:
        plain.wait_until("idle")
        meter = asyncio.run(with_home_assistants_client())
        added_mb = memory_mb(daemon.process.pid) - memory_mb(plain.process.pid)
    print(f"\nat rest: {added_mb:.0f} MB, {meter.percent(('web', 'satellite')):.2f} % of a core")
    assert any(event == {} for event in events)


def spread(times_ms):
    return f"median {statistics.median(times_ms):.0f} ms, most {max(times_ms):.0f} ms" if times_ms else "none"


def ms_taken(errand):
    began = time.monotonic()
    errand()
    return 1000 * (time.monotonic() - began)


def refusal_ms(port):
    """For the first connection past one address's limit."""

    def connect():
        return stack.enter_context(socket.create_connection(("127.0.0.1", port), 30, ("127.0.0.99", 0)))

    def be_refused():
        assert b" 503 " in connect().recv(100)

    with ExitStack() as stack:
        for _ in range(MAX_CONNECTIONS_A_HOST):
            connect()
        time.sleep(0.6)  # or it would queue behind those
        return ms_taken(be_refused)


def test_a_crowd_costs_no_sound(card, reachable):
    """The three kinds of company take turns, so that a bad spell of the machine's hits them alike."""
    daemon, phone, ports = reachable
    companies = {"alone": ExitStack, "crowd at a decoy": crowd_elsewhere, "crowd": lambda: crowd(*ports)}
    trials = {name: Trial() for name in companies}

    def duck_ms():
        """None if it had stopped talking, or was ducked already."""
        mark = daemon.mark()
        card.say(user_saying("Okay, yes.")).wait()
        time.sleep(2.5)
        ducks, starts = daemon.notes("ducked", mark), daemon.notes("speech_started", mark)
        return 1000 * (ducks[0]["t"] - starts[0]["t"]) if ducks and starts else None

    def lost():
        return sum(map(daemon.status()["card"].get, ("overruns", "underruns")))

    user_saying("Okay, yes.")
    for name in [*companies] * ROUNDS:
        daemon.call("stop")
        mark, trial = daemon.mark(), trials[name]
        daemon.call("say", text=STORY)
        daemon.wait_for_note("reply_started", mark)
        with companies[name](), pauses_of_the_machine(0.02) if REAL_TIME else nullcontext([]) as pauses:
            time.sleep(3)
            before, meter = lost(), CpuMeter(daemon.process.pid)
            trial.ducks_ms += [took for _ in range(3) if (took := duck_ms()) is not None]
            trial.answers_ms += [ms_taken(phone.state) for _ in range(3)]
            trial.refusals_ms.append(refusal_ms(ports[0]))
            meter.stop()
            trial.gaps += lost() - before
        trial.pauses += len(pauses)
        trial.stops += sum(note["reason"] != "command" for note in daemon.notes("stopped", mark))
        trial.cpu.append(meter.percent(("web", "satellite")))
    for name, trial in trials.items():
        print(
            f"\n{name}: {trial.gaps} gaps, {trial.stops} stops; "
            f"{len(trial.ducks_ms)} ducks of {3 * ROUNDS}, {spread(trial.ducks_ms)}; "
            f"a paired phone's answer {spread(trial.answers_ms)}; a refusal {spread(trial.refusals_ms)}; "
            f"{statistics.mean(trial.cpu):.1f} % of a core"
            + (f"; a core stood still {trial.pauses} times for over 20 ms" if REAL_TIME else "")
        )
    assert "Traceback" not in daemon.log()
    assert trials["crowd"].gaps <= trials["crowd at a decoy"].gaps + trials["crowd"].pauses


def test_how_soon_a_spoken_change_is_pushed(card, reachable):
    daemon, phone, _ = reachable
    events, waits_ms = phone.events(), []
    next(event for event in events if "lists" in event)
    daemon.call("stop")
    daemon.wait_until("idle")
    for item in ("milk", "bread", "apples", "cheese", "coffee", "butter", "rice", "onions"):
        card.say(user_saying(f"Hey Jarvis, add {item} to my shopping list."))
        deadline = time.monotonic() + 8  # a request that is misheard changes nothing
        if "lists" in next(event for event in events if "lists" in event or time.monotonic() > deadline):
            arrived = time.time()
            with closing(Store(daemon.state, SystemClock(), only_reading=True)) as store:
                stored_at = max(entry.at for entry in store.history.recent(2) if entry.turn.role == "user")
            waits_ms.append(1000 * (arrived - stored_at))
        daemon.call("stop")
        daemon.wait_until("idle")
    print(f"\nfrom request to event, {len(waits_ms)} times: {spread(waits_ms)}")
