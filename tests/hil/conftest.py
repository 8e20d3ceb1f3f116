"""The bench: a running speaker, a second loudspeaker that plays the user, and two jumpers.

With HEEDFUL_HIL_SPEAKER set, these are the installed service and real wires. Otherwise they are virtual.
"""

import json
import os
import subprocess
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from unittest import mock

import pytest

from heedful.audio.samples import RATE, to_pcm16
from heedful_hardware.gpio import open_pins
from tests.rig import fake_gpio
from tests.rig.service import Daemon, Service
from tests.rig.virtual_card import VirtualCard

REAL_SPEAKER = os.environ.get("HEEDFUL_HIL_SPEAKER")
VIRTUAL_CARDS = {
    "plain": "",
    "rotated-loopback": 'audio.board = "6-mic-circular"\naudio.input = "eight_rotated"\n',
}


@dataclass
class Bench:
    service: Service
    say: Callable
    reference: str | None  # what it must turn out to be, where that is known beforehand
    button_pin: str | None
    led_pin: str | None
    chip: Path | None = None


def _say_aloud(audio):
    command = ["aplay", "-q", "-D", REAL_SPEAKER, "-t", "raw", "-f", "S16_LE", "-r", str(RATE)]
    subprocess.run(command, input=to_pcm16(audio).tobytes(), check=True)


@pytest.fixture(scope="module", params=["board"] if REAL_SPEAKER else VIRTUAL_CARDS)
def bench(request, tmp_path_factory):
    if REAL_SPEAKER:
        pins = (os.environ.get(f"HEEDFUL_HIL_{name}_PIN") for name in ("BUTTON", "LED"))
        yield Bench(Service(), _say_aloud, None, *pins)
        return
    folder = tmp_path_factory.mktemp("hil")
    chip = fake_gpio.make_chip(folder / "chip", jumpers=[(23, 17), (24, 25)])
    config = VIRTUAL_CARDS[request.param] + f'[panel]\nbutton_pin = 17\nled_pin = 25\ngpio_chip = "{chip}"'
    with (
        VirtualCard() as card,
        Daemon(card, folder, config, module="tests.rig.fake_gpio") as daemon,
        mock.patch("gpiod.request_lines", fake_gpio.Request),
    ):
        reference = "software" if request.param == "plain" else "loopback"
        yield Bench(daemon, lambda audio: card.say(audio).wait(), reference, "23", "24", chip)


@pytest.fixture
def speaker(bench):
    """Idle and not muted, whatever the test before left."""
    bench.service.wait_until("idle", "listening", "thinking", "speaking", "waiting", "muted")
    bench.service.call("mute", muted=False)
    bench.service.call("stop")
    bench.service.wait_until("idle")
    return bench.service


@pytest.fixture
def button(bench):
    if not bench.button_pin:
        pytest.skip("needs a jumper to the button's pin, and --button-pin")
    with closing(open_pins("gpiod", bench.chip).output(int(bench.button_pin))) as line:
        line.set(True)
        yield line
        line.set(True)


@pytest.fixture
def led(bench):
    if not bench.led_pin:
        pytest.skip("needs a jumper from the LED's pin, and --led-pin")
    with closing(open_pins("gpiod", bench.chip).input(int(bench.led_pin))) as line:
        yield line


@pytest.fixture(scope="module")
def measured(bench):
    """What `heedful doctor --acoustic` finds, by topic. It needs the card to itself."""
    bench.service.wait_until("idle", "listening", "thinking", "speaking", "waiting", "muted")
    bench.service.stop()
    try:
        findings = json.loads(bench.service.run("doctor", "--only", "config", "--acoustic", "--json"))
    finally:
        bench.service.start()
    return {finding["topic"]: finding for finding in findings}
