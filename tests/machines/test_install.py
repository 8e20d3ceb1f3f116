"""install.sh from nothing to removal, under real systemd. Run by scripts/test-install; the order matters."""

import json
import os
import re

import pytest

from tests.fakes.servers import free_port
from tests.machines.container import CACHE, INSTALL, Container
from tests.rig.phone import Client
from tests.rig.service import user_saying
from tests.rig.virtual_card import VirtualCard
from tests.rig.waiting import wait_for

pytestmark = pytest.mark.long

SUITE = os.environ.get("HEEDFUL_SUITE", "bookworm")
BROKEN_RUN = """
import sqlite3
def add_arguments(parser): pass
def run(arguments):
    with sqlite3.connect("/var/lib/heedful/heedful.db") as database:
        database.execute("PRAGMA user_version = 999")
    raise RuntimeError("this version migrates the database and then fails")
"""


@pytest.fixture(scope="module")
def card():
    with VirtualCard() as card:
        card.folder.chmod(0o755)
        yield card


@pytest.fixture(scope="module")
def machine(card):
    with Container(CACHE / SUITE, CACHE / "installing", binds=[f"{card.folder}:/srv/card"]) as machine:
        yield machine
        print(machine.run("journalctl -u heedful -n 60", "root", check=False))


def wait_until_listening(machine, unlike_pid=""):
    """Gives the daemon's process id."""

    def listening():
        pid = machine.unit("MainPID")
        return pid not in ("0", unlike_pid) and machine.unit("SubState") == "running" and pid

    return wait_for(listening, "the service", timeout_s=180)


def test_a_dry_run_changes_nothing(machine):
    listing = "find /etc /opt /usr/local /var/lib -printf '%p %T@\\n' | sha256sum"
    before = machine.run(listing, "root")
    assert "would: " in machine.run("~/heedful/install.sh --dry-run")
    assert machine.run(listing, "root") == before


def test_with_no_card_it_installs_and_says_why_it_cannot_hear(machine):
    said = machine.run(INSTALL)
    print(said)
    assert "It cannot hear yet" in said
    assert "missing for user heedful" in said
    assert re.search(r"speed +recogniser", said)
    assert "Time zone:" in said
    assert (machine.unit("ActiveState"), machine.unit("NRestarts")) == ("activating", "0")


def test_the_boot_does_not_wait_for_a_missing_card_and_a_late_one_is_found(machine, card):
    machine.reboot()
    wait_for(lambda: "missing" in machine.unit("StatusText"), "the status line")
    machine.run("apt-get install -qq --no-install-recommends libasound2-plugins", "root")
    devices = (card.folder / "asound.conf").read_text().replace("pcm.default", "pcm.!default")
    devices = devices.replace("type pulse;", 'type pulse; server "unix:/srv/card/socket";')
    (machine.root / "etc/asound.conf").write_text(devices)
    wait_until_listening(machine)
    assert "hey jarvis" in machine.unit("StatusText")


def test_it_answers_aloud_and_its_owner_needs_no_sudo(machine, card):
    since = card.position()
    card.say(user_saying("Hey Jarvis, what time is it?")).wait()
    wait_for(lambda: len(json.loads(machine.run("heedful history --json"))) >= 2, "the answer")
    assert abs(card.played(since)).max() > 0.01
    machine.run("heedful ask add marmalade to the shopping list && heedful status && heedful doctor")
    nobody = "runuser -u nobody -- ls /var/lib/heedful /etc/heedful"
    assert machine.run(nobody, "root", check=False).count("Permission denied") == 2


def test_saturated_processors_cause_no_false_stop(machine):
    def underruns():
        return json.loads(machine.run("heedful status --json"))["card"]["underruns"]

    before = underruns()
    said = machine.run("""
        for n in $(seq $((2 * $(nproc)))); do timeout 120 sh -c 'while :; do :; done' >/dev/null 2>&1 & done
        heedful say "One potato, two potato, three potato, four. Five potato, six potato, seven potato, more."
        until heedful history | grep potato; do sleep 1; done
        kill $(jobs -p)""")
    print("underruns:", underruns() - before)
    assert "seven potato, more." in said
    assert "interrupted" not in said


def test_the_journal_has_fields_and_no_transcripts(machine):
    journal = machine.run("journalctl -u heedful -o json --all", "root").lower()
    assert '"heedful_event"' in journal
    assert '"message":"ready: say' in journal
    assert "marmalade" not in journal
    assert "what time" not in journal


def test_it_runs_unprivileged_in_a_sandbox(machine):
    assert machine.run(f"ps -o user= {machine.unit('MainPID')}") == "heedful"
    print(machine.run("systemd-analyze security --threshold=25 heedful", "root").splitlines()[-1])


@pytest.mark.parametrize("signal", ["KILL", "STOP"])
def test_it_comes_back_after_a_kill_and_after_a_hang(machine, signal):
    pid = wait_until_listening(machine)
    machine.run(f"kill -{signal} {pid}", "root")
    wait_until_listening(machine, unlike_pid=pid)
    assert signal == "KILL" or "Watchdog timeout" in machine.run("journalctl -u heedful", "root")


def test_a_bad_config_fails_a_reload_and_causes_no_restart_loop(machine):
    config = machine.root / "etc/heedful/heedful.toml"
    good, pid = config.read_text(), machine.unit("MainPID")
    config.write_text(good + "brightnes = 10\n")
    assert "failed" in machine.run("sudo systemctl reload heedful", check=False)
    assert machine.unit("MainPID") == pid
    machine.run("sudo systemctl restart heedful", check=False)
    assert (machine.unit("SubState"), machine.unit("ExecMainStatus")) == ("failed", "78")

    config.write_text(good)
    machine.run("sudo systemctl start heedful")
    pid = machine.unit("MainPID")
    config.write_text(good.replace('# word = "hey jarvis"', 'word = "computer"'))
    machine.run("sudo systemctl reload heedful")
    wait_for(lambda: "computer" in machine.unit("StatusText"), "the new wake word")
    assert machine.unit("MainPID") == pid


def test_a_failed_upgrade_leaves_the_old_version_and_its_database_working(machine):
    (machine.copy_source("broken") / "daemon/heedful/cli/run.py").write_text(BROKEN_RUN)
    release = machine.run("readlink /opt/heedful/current")
    said = machine.run(f"{INSTALL.replace('/heedful/', '/broken/')}; echo exit $?")
    assert "migrates the database and then fails" in said
    assert said.endswith("as they were.\nexit 1")
    wait_until_listening(machine)
    assert machine.run("echo /opt/heedful/releases/*") == release
    assert "marmalade" in machine.run("heedful lists && heedful history")


def test_an_upgrade_keeps_config_and_data_and_speaks_the_wake_word(machine, card):
    version = machine.root / "home/owner/heedful/daemon/heedful/__init__.py"
    version.write_text(re.sub(r'__version__ = ".*"', '__version__ = "99.0"', version.read_text()))
    since = card.position()
    said = machine.run(INSTALL)
    print(said)
    assert 'It is listening. Say "computer"' in said
    assert json.loads(machine.run("heedful status --json"))["version"] == "99.0"
    assert "marmalade" in machine.run("heedful lists")
    assert len(machine.run("ls /opt/heedful/releases").split()) == 1
    wait_for(lambda: abs(card.played(since)).max() > 0.01, "it to speak")


def test_it_listens_after_a_reboot(machine):
    machine.reboot()
    wait_until_listening(machine)
    machine.run("heedful status")


def test_the_page_and_the_satellite_work_in_the_sandbox(machine):
    page, satellite = free_port(), free_port()
    with (machine.root / "etc/heedful/heedful.toml").open("a") as config:
        config.write(f'[web]\nlisten = "127.0.0.1:{page}"\n[satellite]\nlisten = "127.0.0.1:{satellite}"\n')
    machine.run("sudo systemctl reload heedful")
    wait_for(lambda: "satellite listens" in machine.run("journalctl -u heedful", "root"), "the ports")
    # Not by a link: the container gives its shells another boot id than its sandboxed services.
    phone = Client(page).pair(code=machine.run("heedful ask pair my phone").partition(".")[0])
    assert "marmalade" in phone.ask("what is on my shopping list")
    for path in ("/", "/main.js", "/api/explain", "/api/backup"):
        assert phone.status("GET", path) == 200, path
    assert [each for each in phone.call("GET", "doctor") if each["verdict"] == "fault"] == []
    assert json.loads(machine.run("heedful pair --home-assistant --json"))["key"]
    phone.call("PATCH", "settings", {"wake.word": "alexa"})
    wait_for(lambda: "alexa" in machine.unit("StatusText"), "the new wake word")
    assert "Traceback" not in machine.run("journalctl -b -u heedful", "root")


@pytest.mark.parametrize(
    ("language", "request_"), [("zh", "六乘以七等于多少"), ("ko", "6 곱하기 7은 얼마야")]
)
def test_the_package_holds_each_language(machine, language, request_):
    machine.run(f"echo 'language = \"{language}\"' >other.toml")
    alone = "HEEDFUL_STATE_DIR=$(mktemp -d) /opt/heedful/current/venv/bin/heedful --config other.toml"
    assert "42" in machine.run(f"{alone} ask '{request_}'")


def test_removal_keeps_the_data_unless_purged(machine):
    machine.run("sudo ~/heedful/install.sh --uninstall")
    assert machine.unit("LoadState") == "not-found"
    assert machine.run("ls /opt /usr/local/bin -A").split() == ["/opt:", "/usr/local/bin:"]
    assert (machine.root / "var/lib/heedful/heedful.db").exists()
    machine.run("sudo ~/heedful/install.sh --purge")
    assert (
        machine.run(
            "find /etc /var/lib /opt -name '*heedful*'; grep heedful /etc/{passwd,group}", "root", False
        )
        == ""
    )
