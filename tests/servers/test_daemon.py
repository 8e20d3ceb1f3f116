"""`heedful run` on the virtual card, joined to real servers, with its secrets in systemd's manner."""

import os
import signal
from contextlib import suppress
from pathlib import Path

import pytest

from tests.rig.service import Daemon, user_saying
from tests.rig.virtual_card import VirtualCard
from tests.rig.waiting import wait_for

pytestmark = [pytest.mark.long, pytest.mark.realtime]


def listening_ports(pid):
    sockets = set()
    for descriptor in Path(f"/proc/{pid}/fd").iterdir():
        with suppress(OSError):
            sockets.add(os.fspath(descriptor.readlink()))
    rows = [
        (table, line.split())
        for table in ("tcp", "tcp6", "udp", "udp6")
        if (path := Path(f"/proc/{pid}/net/{table}")).exists()
        for line in path.read_text().splitlines()[1:]
    ]
    return [
        row[1]
        for table, row in rows
        if f"socket:[{row[9]}]" in sockets and ("udp" in table or row[3] == "0A")
    ]


def test_the_whole_speaker_in_a_smart_home(tmp_path, llama, home, broker):
    def state(entity):
        return home.api(f"states/{entity}").get("state")

    token = home.token_file.read_text().strip()
    secrets = {"home_assistant.token": token, "llm.key": "hunter2", "mqtt.password": "hunter3"}
    for name, secret in secrets.items():
        (tmp_path / f"heedful.{name}").write_text(secret)
    config = f"""
        llm = {{url = "{llama.url}", max_tokens = 3000, timeout_s = 300, options.ignore_eos = true}}
        home_assistant.url = "{home.url}"
        mqtt = {{url = "{broker.url}", name = "Lounge", username = "me"}}
    """
    with VirtualCard() as card, Daemon(card, tmp_path, config, CREDENTIALS_DIRECTORY=str(tmp_path)) as daemon:
        daemon.wait_until("idle")
        wait_for(lambda: state("sensor.lounge_state") == "idle")
        for _ in range(3):  # as anyone who is misheard would
            mark = daemon.mark()
            card.say(user_saying("Hey Jarvis, turn off the kitchen light."))
            heard = daemon.wait_for_note("request", mark)["text"]
            daemon.wait_for_note("reply_started", mark)
            daemon.call("stop")
            daemon.wait_until("idle")
            if "off the kitchen light" in heard:
                break
        assert home.take_calls() == [("light.turn_off", "light.kitchen")], heard

        mark = daemon.mark()
        card.say(user_saying("Hey Jarvis, tell me a story about a rabbit."))
        daemon.wait_for_note("reply_started", mark)
        assert llama.busy()  # it speaks while the rest is generated
        wait_for(lambda: state("sensor.lounge_state") == "speaking")
        home.api("services/button/press", {"entity_id": "button.lounge_stop"})
        daemon.wait_for_note("stopped", mark)
        wait_for(lambda: not llama.busy())

        daemon.process.send_signal(signal.SIGHUP)
        wait_for(lambda: daemon.log().count("connected to the MQTT broker") == 2)
        daemon.wait_until("idle")
        daemon.run("ask", "set a timer for one second")
        wait_for(lambda: home.api("states/event.lounge_timer")["attributes"].get("event_type") == "timer")
        home.api("services/button/press", {"entity_id": "button.lounge_stop"})
        home.api("services/switch/turn_on", {"entity_id": "switch.lounge_mute"})
        daemon.wait_until("muted")

        assert listening_ports(daemon.process.pid) == []
        assert listening_ports(llama.process.pid) != []
        shown = daemon.run("status", "--json") + daemon.run("doctor", check=False) + daemon.run("history")
        daemon.stop()
        assert not any(secret in shown + daemon.log() for secret in secrets.values())
        wait_for(lambda: state("sensor.lounge_state") == "unavailable")
