"""Faults other than the sound card's, injected into the real daemon. Each time it must say what happened,
recover by itself, and still have the list and the timer that it had acknowledged."""

import json
import resource
import signal
import socket
import sqlite3
import subprocess
from contextlib import ExitStack, closing, contextmanager, suppress
from datetime import UTC, datetime, timedelta

import pytest

from heedful.config.places import socket_path
from heedful.config.settings import Settings
from heedful.errors import HeedfulError
from heedful.models.catalogue import directory
from heedful.service.control import MAX_CLIENTS
from heedful.store.database import FILE_NAME
from tests.fakes.servers import STALL, ChatServer
from tests.rig.service import Daemon, Sabotaged, user_saying
from tests.rig.virtual_card import NO_ECHO_DB, VirtualCard
from tests.rig.waiting import wait_for
from tests.service.live import on_read_only_disk, with_broken_loop

pytestmark = pytest.mark.realtime


@pytest.fixture(scope="module")
def card():
    with VirtualCard(NO_ECHO_DB) as card:
        yield card


@pytest.fixture(scope="module")
def llm():
    with ChatServer([STALL]) as server:
        yield server


@pytest.fixture(scope="module")
def running(card, llm, tmp_path_factory):
    config = f'[llm]\nurl = "{llm.url}"\ntimeout_s = 100\nwarm_up = false\nunaddressed = "never"'
    with Sabotaged(card, tmp_path_factory.mktemp("daemon"), config, TZ="UTC") as daemon:
        daemon.wait_until("idle")
        daemon.ask("add milk to the shopping list")
        daemon.ask("set a bread timer for ten hours and thirty minutes")
        yield daemon


@pytest.fixture
def daemon(running):
    hush(running)
    yield running
    assert "milk" in running.ask("read the shopping list")
    assert "bread timer has 10 hours" in running.ask("how long is left on the bread timer")


def hush(daemon):
    daemon.call("stop")
    daemon.wait_until("idle")


def speaks(daemon):
    hush(daemon)
    mark = daemon.mark()
    daemon.call("say", text="Yes.")
    return daemon.wait_for_note("reply_finished", mark)


@contextmanager
def restarted(daemon):
    daemon.stop()
    try:
        yield daemon.state / FILE_NAME
    finally:
        daemon.start()
        daemon.wait_until("idle")


@contextmanager
def full_disk(daemon):
    """The kernel lets none of its files grow."""
    hard = resource.prlimit(daemon.process.pid, resource.RLIMIT_FSIZE)[1]
    before = resource.prlimit(daemon.process.pid, resource.RLIMIT_FSIZE, (1, hard))
    try:
        yield
    finally:
        resource.prlimit(daemon.process.pid, resource.RLIMIT_FSIZE, before)


@contextmanager
def locked(daemon):
    with closing(sqlite3.connect(daemon.state / FILE_NAME, timeout=60, isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        yield


@pytest.mark.parametrize(
    ("fault", "cause"),
    [(full_disk, "full"), (locked, "locked"), (lambda daemon: daemon.fault("read_only"), "read-only")],
)
def test_a_database_that_cannot_be_written(daemon, fault, cause):
    item = f"{cause} jam"
    with fault(daemon):
        refusal = daemon.ask(f"add {item} to the packing list")
        assert refusal.startswith("Sorry, I can't do that now")
        assert cause in refusal
        assert "milk" in daemon.ask("read the shopping list")
    assert "I added" in daemon.ask(f"add {item} to the packing list")


def test_started_on_a_read_only_disk_it_rings_and_then_recovers(card, tmp_path):
    if subprocess.run([*on_read_only_disk.UNSHARE, "mount", "--bind", tmp_path, tmp_path]).returncode:
        pytest.skip("a mount namespace cannot be had here")
    daemon = Daemon(card, tmp_path, module=on_read_only_disk.__name__)
    daemon.run("ask", "add milk to the shopping list")
    daemon.run("ask", "set a timer for one second")
    with daemon:
        wait_for(lambda: daemon.process.poll() or "ring_started" in daemon.log(), "the ring")
        assert "(Read-only file system); commands will not reach the speaker" in daemon.log()
        inside = [
            "nsenter",
            "--target",
            str(daemon.process.pid),
            "--user",
            "--mount",
            "--preserve-credentials",
        ]
        subprocess.run([*inside, "mount", "-o", "remount,bind,rw", daemon.state], check=True)
        daemon.wait_until("ringing")
        wait_for(lambda: "I added" in daemon.ask("add jam to the shopping list"), "it to save again")
        assert daemon.run("lists").split() == ["shopping", "-", "milk", "-", "jam"]


def test_a_damaged_database_is_set_aside(daemon):
    with restarted(daemon) as path:
        with closing(sqlite3.connect(path)) as connection:
            (page,) = connection.execute("SELECT rootpage FROM sqlite_master WHERE name = 'turns'").fetchone()
        with path.open("r+b") as file:
            file.seek((page - 1) * 4096)
            file.write(b"\xff" * 4096)
    wait_for(lambda: "set it aside" in daemon.ask("what time is it"), "word of the damage")
    assert len(list(daemon.state.glob("*.damaged-*[0-9]"))) == 1


def test_a_database_from_a_newer_version_is_left_until_it_can_be_read(daemon):
    def set_version(change):
        with closing(sqlite3.connect(path, timeout=60)) as connection:
            (version,) = connection.execute("PRAGMA user_version").fetchone()
            connection.execute(f"PRAGMA user_version = {version + change}")

    with restarted(daemon) as path:
        set_version(+1)
        before = path.read_bytes()
    assert "newer version" in daemon.ask("set a timer for a minute")
    assert path.read_bytes() == before
    with restarted(daemon):
        set_version(-1)


def test_a_clock_that_jumps_either_way(daemon):
    mark = daemon.mark()
    assert "Alarm set" in daemon.ask(f"set an alarm for {datetime.now(UTC) + timedelta(hours=3):%I:%M %p}")
    with daemon.fault("clock", -86_400):
        wait_for(lambda: "the clock has jumped" in daemon.log(), "word of the jump")
        assert "Your alarm is set" in daemon.ask("what alarms do I have")
    hush(daemon)
    with daemon.fault("clock", 3.5 * 3600):
        wait_for(lambda: daemon.run("alarms", "--json").strip() == "[]", "the alarm to pass")
        wait_for(lambda: any("missed your alarm" in turn["text"] for turn in daemon.history()), "word of it")
    assert daemon.notes("ring_started", mark) == []


def test_an_alarm_rings_while_the_llm_is_silent(daemon, llm):
    daemon.ask(f"set an alarm for {datetime.now(UTC) + timedelta(minutes=3):%I:%M %p}")
    mark = daemon.mark()
    with subprocess.Popen([*daemon.command, "ask", "why do owls hoot"], env=daemon.environment):
        wait_for(lambda: llm.requests, "the request")
        with daemon.fault("clock", 180):
            daemon.wait_for_note("ring_started", mark)
            still_waiting = not llm.hung_up.is_set()
            wait_for(lambda: daemon.call("stop")["phase"] == "idle", "silence")
    assert still_waiting


def test_it_hears_and_answers_while_the_llm_is_silent(card, daemon, llm):
    asked, mark = len(llm.requests), daemon.mark()
    with subprocess.Popen([*daemon.command, "ask", "why do cats purr"], env=daemon.environment):
        wait_for(lambda: len(llm.requests) > asked, "the request")
        card.say(user_saying("Hey Jarvis, what time is it?"))
        assert daemon.wait_for_note("reply_finished", mark)["words"][0][0] == "It's"


@pytest.mark.parametrize("fault", ["raise", "hang"])
def test_a_voice_that_fails(daemon, fault):
    said = "the voice failed" if fault == "raise" else "the synthesis worker has hung"
    with daemon.fault("synthesis", fault):
        daemon.call("say", text="Dinner is ready.")
        wait_for(lambda: said in daemon.log(), "word of the fault")
    assert speaks(daemon)


@pytest.mark.parametrize("fault", ["raise", "hang"])
def test_a_recogniser_that_fails(card, daemon, fault):
    said = "the recogniser failed" if fault == "raise" else "the recogniser worker has hung"
    with daemon.fault("recogniser", fault):
        card.say(user_saying("Hey Jarvis, what time is it?")).wait()
        wait_for(lambda: said in daemon.log(), "word of the fault")
    hush(daemon)
    mark = daemon.mark()
    card.say(user_saying("Hey Jarvis, what time is it?"))
    assert "time" in daemon.wait_for_note("request", mark)["text"]


def test_a_responder_that_raises_costs_one_apology(daemon):
    with daemon.fault("reply", "raise"):
        assert daemon.ask("what time is it") == "Sorry, something went wrong."
    assert "the responder failed" in daemon.log()


def test_a_responder_that_hangs_ends_the_process_for_its_manager_to_restart(daemon):
    with daemon.fault("reply", "hang"):
        with suppress(HeedfulError):
            daemon.ask("what time is it")
        assert daemon.process.wait(60) == 1
    assert "stopped making progress" in daemon.log()
    daemon.start()
    daemon.wait_until("idle")


@pytest.mark.parametrize("fault", [signal.SIGUSR1, signal.SIGUSR2], ids=["capture hangs", "core raises"])
def test_a_broken_loop_ends_the_process_for_its_manager_to_restart(card, tmp_path, fault):
    with Daemon(card, tmp_path, module=with_broken_loop.__name__) as daemon:
        daemon.wait_until("idle")
        daemon.ask("add milk to the shopping list")
        daemon.process.send_signal(fault)
        assert daemon.process.wait(60) == 1
        assert "stopped making progress" in daemon.log()
        assert "milk" in daemon.run("lists")


@pytest.mark.parametrize(
    ("setting", "cause"),
    [
        ("wake.word = computer", "text needs quotes"),
        ('wake.word = "toaster"', "does not know 'toaster'"),
        ('skills.folders = "gone"', "skills.folders: cannot read"),
        ('commands = [{sentences = "open (the", run = "true"}]', "not closed"),
    ],
)
def test_a_bad_reload_leaves_the_old_configuration_running(daemon, setting, cause):
    good, before = daemon.config.read_text(), len(daemon.log())
    daemon.config.write_text(f"{setting}\n{good}")
    try:
        daemon.process.send_signal(signal.SIGHUP)
        wait_for(lambda: cause in daemon.log()[before:], "the cause")
    finally:
        daemon.config.write_text(good)
    assert "keeping the old configuration" in daemon.log()[before:]


@pytest.mark.parametrize("socket_name", ["", "other.sock"])
def test_a_second_daemon_is_turned_away(daemon, socket_name):
    environment = daemon.environment | {"HEEDFUL_SOCKET": socket_name and str(daemon.state / socket_name)}
    command = [*daemon.command, "run"]
    second = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=60)
    assert (second.returncode, second.stderr) == (
        1,
        "heedful: heedful is running already; see `heedful status`\n",
    )


def test_rude_clients_hold_up_nobody(daemon, monkeypatch):
    monkeypatch.setenv("HEEDFUL_STATE_DIR", str(daemon.state))
    path = socket_path()

    def client(data):
        connection = stack.enter_context(socket.socket(socket.AF_UNIX))
        connection.connect(str(path))
        with suppress(ConnectionError):
            connection.sendall(data)
        return connection

    with ExitStack() as stack:
        for data in (
            b"\xff\x00\n",
            b"x" * 1_000_000,
            b'{"command": "say", "text": 5}\n',
            b'{"command": "ask", "text": "%s"}\n' % (b"a" * 5000),
            b'{"command": "decide", "id": "\\ud800"}\n',
        ):
            assert "error" in json.loads(client(data).makefile("rb").readline())
        for number in range(2 * MAX_CLIENTS + 4):
            client(b'{"command": "notes"}\n' if number % 2 else b"{")  # never reads, or never finishes
        assert speaks(daemon)
    path.unlink()
    daemon.wait_until("idle")


@pytest.mark.parametrize(
    ("pattern", "damage"),
    [
        ("silero-vad/*.onnx", "missing"),
        ("moonshine-tiny-en/encoder*", "zeros"),
        ("moonshine-tiny-en/tokenizer.bin", "zeros"),
        ("*ljspeech*/*.sound.onnx", "zeros"),
    ],
)
def test_a_missing_or_corrupt_model_is_named_with_its_fix(card, tmp_path, pattern, damage):
    real, models = directory(Settings().models), tmp_path / "models"
    (victim,) = real.glob(pattern)
    for file in real.glob("*/*"):
        (link := models / file.relative_to(real)).parent.mkdir(parents=True, exist_ok=True)
        if file != victim:
            link.symlink_to(file)
        elif damage == "zeros":
            with link.open("wb") as blank:
                blank.truncate(file.stat().st_size)
    with Daemon(card, tmp_path, HEEDFUL_MODELS_DIR=str(models)) as daemon:
        assert daemon.process.wait(60) == 1  # not 78, so the service tries again until it is mended
        assert victim.parent.name in daemon.log()
        assert "heedful models fetch" in daemon.log()
        assert "Traceback" not in daemon.log()
