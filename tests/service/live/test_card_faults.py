"""Faults of the sound card, injected into the real daemon. Its timer must outlive each of them."""

import contextlib
import signal
import socket
import threading
import time

import pytest

from heedful.audio.alsa.card import STALL_S
from heedful.audio.alsa.portaudio import user_name
from heedful.conversation.announcing import MAX_WAITING
from heedful.errors import HeedfulError
from tests.rig.busy_machine import every_core_busy, pauses_of_the_machine
from tests.rig.service import Daemon, user_saying
from tests.rig.virtual_card import REAL_TIME, VirtualCard
from tests.rig.waiting import wait_for

pytestmark = pytest.mark.realtime

LONG = "One potato, two potato, three potato, four, five potato, six potato, seven potato, more. " * 3


@contextlib.contextmanager
def systemd_at(address):
    """The lines sent to NOTIFY_SOCKET. They are read as they come, since a full queue blocks the sender."""
    told = []
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as listener:
        listener.bind(address)

        def listen():
            while message := listener.recv(4096):
                told.extend(message.decode().splitlines())

        thread = threading.Thread(target=listen, daemon=True)
        thread.start()
        yield told
        listener.sendto(b"", address)
        thread.join()


@pytest.fixture(scope="module")
def card():
    with VirtualCard() as card:
        yield card


@pytest.fixture(scope="module")
def running(card, tmp_path_factory):
    with Daemon(card, tmp_path_factory.mktemp("daemon")) as daemon:
        daemon.wait_until("idle")
        daemon.ask("set a bread timer for ten hours and thirty minutes")
        yield daemon


@pytest.fixture
def daemon(running):
    wait_for(lambda: not running.status()["fault"], "it to hear")
    running.call("stop")
    running.wait_until("idle")
    yield running
    assert "Traceback" not in running.log()
    assert "bread timer has 10 hours" in running.ask("how long is left on the bread timer")


def speaks(daemon, card):
    mark, since = daemon.mark(), card.position()
    daemon.call("say", text="Yes.")
    daemon.wait_for_note("reply_finished", mark)
    return abs(card.played(since)).max() > 0.01


def hears(daemon, card):
    daemon.call("stop")
    daemon.wait_until("idle")
    mark = daemon.mark()
    card.say(user_saying("Hey Jarvis, what time is it?"))
    return "time" in daemon.wait_for_note("request", mark)["text"]


def test_unplugged_mid_reply_it_stores_the_cut_and_comes_back(card, daemon):
    mark, before = daemon.mark(), len(daemon.cut_replies())
    daemon.call("say", text=LONG)
    daemon.wait_for_note("reply_started", mark)
    time.sleep(1.0)
    card.unplug()
    try:
        assert "sound" in daemon.wait_until("fault")["fault"]
        wait_for(lambda: any("potato" in cut["unheard"] for cut in daemon.cut_replies()[before:]), "the cut")
    finally:
        card.plug()
    wait_for(lambda: not daemon.status()["fault"], "it to hear again")
    assert "cannot hear" in daemon.log()
    assert hears(daemon, card)


def test_a_card_that_stalls_without_an_error_is_noticed_and_reopened(card, daemon):
    reopened = daemon.status()["card"]["reopened"]
    with card.stalled():
        assert "stopped delivering" in daemon.wait_until("fault")["fault"]
    assert daemon.wait_until("idle")["card"]["reopened"] > reopened
    assert speaks(daemon, card)


def test_a_microphone_that_gives_only_zeros_is_reported_until_it_recovers(card, daemon):
    card.give_zeros(True)
    try:
        assert "only zeros" in wait_for(lambda: daemon.status()["card"]["warnings"], "the warning")[0]
    finally:
        card.give_zeros(False)
    wait_for(lambda: not daemon.status()["card"]["warnings"], "the warning to go")
    assert daemon.log().count("only zeros") == 1


def test_twenty_replies_cut_short_never_close_the_card(card, daemon):
    reopened = daemon.status()["card"]["reopened"]
    for _ in range(20):
        mark = daemon.mark()
        daemon.call("say", text="One potato, two potato, three potato, four.")
        daemon.wait_for_note("reply_started", mark)
        daemon.call("stop")
        daemon.wait_until("idle")
    assert speaks(daemon, card)
    assert daemon.status()["card"]["reopened"] == reopened


def card_after_a_freeze(daemon, seconds):
    daemon.process.send_signal(signal.SIGSTOP)
    time.sleep(seconds)
    daemon.process.send_signal(signal.SIGCONT)
    time.sleep(0.25)
    return daemon.status()["card"]


def test_a_pause_of_the_whole_process_is_not_blamed_on_the_card(card, daemon):
    reopened = daemon.status()["card"]["reopened"]
    card_after_a_freeze(daemon, STALL_S + 1)
    assert hears(daemon, card)
    assert daemon.status()["card"]["reopened"] == reopened


def test_an_overrun_is_counted_and_it_hears_on(card, tmp_path):
    # The server keeps 4 MB for a client that has stopped, which is 3.6 s of this.
    config = 'audio = { input = "six", channels = 6, input_rate = 48000, buffer_ms = 200 }'
    with Daemon(card, tmp_path, config) as daemon:
        before = daemon.wait_until("idle")["card"]["overruns"]
        card_after_a_freeze(daemon, 5)
        wait_for(lambda: daemon.status()["card"]["overruns"] > before, "an overrun")
        wait_for(lambda: "sound was lost" in daemon.log(), "the warning")
        assert "sound was lost" in daemon.run("doctor", "--only", "sound")
        assert hears(daemon, card)


def test_underruns_are_counted_and_repeated_ones_lengthen_the_buffer(card, daemon):
    before = daemon.status()["card"]

    def starved_enough():
        if daemon.status()["card"].get("output_asleep"):  # then it cannot run dry
            daemon.call("say", text="Yes.")
        now = card_after_a_freeze(daemon, 0.25)
        return now["underruns"] > before["underruns"] and now["buffer_ms"] > 30

    wait_for(starved_enough, "a longer buffer")
    assert "keeps running dry" in daemon.log()
    daemon.wait_until("idle")
    assert speaks(daemon, card)


def test_the_output_sleeps_while_nobody_speaks_and_wakes_to_a_whole_reply(card, daemon):
    wait_for(lambda: daemon.status()["card"]["output_asleep"], "the output to sleep")
    mark = daemon.mark()
    assert speaks(daemon, card)
    assert daemon.notes("stopped", mark) == []


def test_a_server_lost_while_the_output_sleeps_is_noticed(card, daemon):
    wait_for(lambda: daemon.status()["card"]["output_asleep"], "the output to sleep")
    card.unplug()
    try:
        assert "sound" in daemon.wait_until("fault")["fault"]
    finally:
        card.plug()
    daemon.wait_until("idle")
    assert speaks(daemon, card)
    wait_for(lambda: daemon.status()["card"]["output_asleep"], "the output to sleep again")


@pytest.mark.skipif(not REAL_TIME, reason="needs real-time priority; as root, set HEEDFUL_REAL_TIME=1")
def test_with_every_core_busy_a_reply_neither_stops_nor_stutters(tmp_path):
    # Only the streams' threads are ahead of the other work. A busy host pauses a virtual machine for 0.1 s.
    with VirtualCard() as card, Daemon(card, tmp_path, "audio.buffer_ms = 200") as daemon:
        daemon.wait_until("idle")
        with pauses_of_the_machine(longer_than_s=0.13) as pauses, every_core_busy():
            before = daemon.status()["card"]["underruns"]
            daemon.call("say", text="One potato, two potato, three potato, four. " * 2)
            wait_for(lambda: daemon.notes("reply_finished") or daemon.notes("stopped"), "the reply's end")
            underruns = daemon.status()["card"]["underruns"] - before
        assert daemon.notes("stopped") == []
        assert underruns <= len(pauses)


def test_what_it_accepted_with_no_card_outlives_a_reload_and_a_kill(tmp_path):
    def waiting():
        with contextlib.suppress(HeedfulError):  # it may be asked just as it lets go of the socket
            return daemon.call("status")["announcements_waiting"]

    card = VirtualCard()
    with Daemon(card, tmp_path) as daemon:
        daemon.wait_until("fault")
        assert "once the sound card is back" in daemon.run("say", "Dinner.")
        for _ in range(MAX_WAITING - 1):
            daemon.call("say", text="Hi.")
        wait_for(lambda: waiting() == MAX_WAITING, "a full queue")
        with pytest.raises(HeedfulError, match="waiting already"):
            daemon.call("say", text="One too many.")

        daemon.process.send_signal(signal.SIGHUP)
        wait_for(lambda: daemon.log().count("wake engine") == 2 and waiting() == MAX_WAITING, "the reload")
        daemon.process.kill()
        daemon.process.wait()
        daemon.start()
        wait_for(lambda: waiting() == MAX_WAITING, "the queue after the restart")
        with card:
            assert daemon.wait_for_note("reply_finished")["words"][0][0] == "Dinner."


def test_a_timer_that_ends_while_the_card_is_away_rings_when_it_is_back(card, daemon):
    mark = daemon.mark()
    card.unplug()
    try:
        daemon.wait_until("fault")
        assert "set for 1 second" in daemon.ask("set an egg timer for one second")
        wait_for(lambda: daemon.status()["announcements_waiting"], "the timer's end")
    finally:
        card.plug()
    daemon.wait_for_note("ring_started", mark)
    wait_for(lambda: abs(card.played()).max() > 0.01, "its sound")


def test_a_service_waits_for_its_card_then_reloads_mutes_and_stops_cleanly(tmp_path):
    card = VirtualCard()
    address = card.folder.name
    environment = {"NOTIFY_SOCKET": f"@{address}", "WATCHDOG_USEC": "2000000"}
    with (
        systemd_at(f"\0{address}") as told,
        Daemon(card, tmp_path, 'audio.input = "microphone"', **environment) as daemon,
    ):
        fault = wait_for(lambda: [line for line in told if "missing" in line], "the reason")[0]
        assert fault.startswith("STATUS=cannot hear")
        assert f"'microphone' is missing for user {user_name()}. The inputs that exist: none" in fault
        assert "is missing" in daemon.run("doctor", "--only", "sound", check=False)
        assert "READY=1" not in told
        assert daemon.log().count("cannot hear:") == 1

        with card:
            wait_for(lambda: "READY=1" in told, "readiness")
            daemon.config.write_text(daemon.config.read_text().replace("microphone", "six"))
            daemon.process.send_signal(signal.SIGHUP)
            wait_for(lambda: told.count("READY=1") == 2, "the reload")
            assert daemon.status()["card"]["input"] == "six"
            assert "STOPPING=1" not in told

            daemon.run("mute")
            daemon.call("say", text=LONG)
            daemon.wait_for_note("reply_started")
            time.sleep(1.0)
            daemon.stop()
            wait_for(lambda: "STOPPING=1" in told, "word of the stop")
            assert daemon.cut_replies()[0]["unheard"].endswith("more.")

            daemon.start()
            daemon.wait_until("muted")
            card.say(user_saying("Hey Jarvis, what time is it?")).wait()
            assert daemon.notes("woke") + daemon.notes("speech_started") == []
            daemon.run("mute", "off")
            daemon.wait_until("idle")
