"""Runs inside the virtual machine, as root, against a real kernel and the installed service.

It has only what install.sh installs, hence unittest.
"""

import subprocess
import threading
import time
import unittest
from contextlib import closing, contextmanager
from pathlib import Path

from heedful.config.audio import AudioSettings
from heedful.config.settings import Settings
from heedful.doctor.probe import Probe
from heedful.errors import HeedfulError
from heedful.service.client import call
from heedful.service.sound import make_card

PINS = Path("/sys/bus/gpio/devices/gpiochip0")
DRIVER = Path("/sys/bus/platform/drivers/snd_aloop")
CABLE = {"input": "hw:Loopback,1", "output": "hw:Loopback,0"}
CONFIG = """
[audio]
input = "hw:Loopback,1"
output = "hw:Loopback,0"
input_rate = 16000
buffer_ms = 300
keep_awake = true
mixer = { "No Such Volume" = 1 }

[panel]
button_pin = 17
led_pin = 25
long_press_s = 4
gpio_chip = "/dev/gpiochip0"
"""


def shell(script):
    return subprocess.run(["sh", "-ec", script], check=True, stdout=subprocess.PIPE, text=True).stdout.strip()


def wait_for(condition, what):
    deadline = time.monotonic() + 600  # every instruction is emulated
    while not (value := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.2)
    return value


def setUpModule():
    shell("""modprobe -a snd-aloop configfs gpio-sim
        mountpoint -q /sys/kernel/config || mount -t configfs none /sys/kernel/config
        cd /sys/kernel/config/gpio-sim; mkdir -p pi/header; echo 28 >pi/header/num_lines; echo 1 >pi/live
        udevadm settle""")


@contextmanager
def card_held():
    command = ["arecord", "-q", "-f", "S16_LE", "/dev/null", "-D"]
    holders = [subprocess.Popen([*command, f"hw:Loopback,1,{subdevice}"]) for subdevice in range(8)]
    try:
        wait_for(lambda: shell("cat /proc/asound/Loopback/pcm1c/*/status").count("RUNNING") == 8, "arecord")
        yield
    finally:
        for holder in holders:
            holder.kill()
            holder.wait()


class Card(unittest.TestCase):
    def test_a_flush_drops_the_kernels_buffer(self):
        took = {}
        for flush in ("drop", "keep"):
            audio = AudioSettings(**CABLE, input_rate=16_000, buffer_ms=500, flush=flush)
            with closing(Probe(make_card(Settings(audio=audio)))) as probe:
                took[flush] = sorted(round(1000 * probe.time_flush(0)) for _ in range(5))
        print("\nmilliseconds from flush to silence:", took)
        self.assertLess(took["drop"][2], 50)
        self.assertGreater(took["keep"][2], 400)

    def test_a_busy_card_names_its_holder_and_zeros_cause_one_reopening(self):
        card = make_card(Settings(audio=AudioSettings(input="hw:Loopback,1", output="hw:Loopback,0")))
        with card_held(), self.assertRaisesRegex(HeedfulError, r"busy, held by arecord \(pid"):
            Probe(card)
        with closing(Probe(card)) as probe:
            with self.assertRaisesRegex(HeedfulError, "only zeros"):
                probe.listen(60)
            card.open(probe.mixer)
            probe.listen(12)
            self.assertIn("only zeros", card.describe()["warnings"][0])


def status():
    return call("status", timeout_s=120)


def lit():
    return (PINS / "sim_gpio25/value").read_text().strip() == "1"


def button(down):
    (PINS / "sim_gpio17/pull").write_text("pull-down" if down else "pull-up")


class Service(unittest.TestCase):
    """In its sandbox, as its own user. Only its time limits are lengthened."""

    @classmethod
    def setUpClass(cls):
        Path("/etc/heedful/heedful.toml").write_text(CONFIG)
        shell("""mkdir /etc/systemd/system/heedful.service.d; cd /etc/systemd/system/heedful.service.d
            printf '[Service]\nTimeoutStartSec=900\nWatchdogSec=300\n' >slow.conf
            systemctl daemon-reload""")
        with card_held():
            shell("systemctl start --no-block heedful")
            wait_for(lambda: "it is busy" in shell("systemctl show -p StatusText heedful"), "the complaint")
        shell("systemctl start heedful")

    @classmethod
    def tearDownClass(cls):
        print(shell("systemctl stop heedful; journalctl -b -u heedful -o cat"))
        assert not lit(), "the LED is still lit"

    def test_audio_threads_get_real_time_priority_and_a_bad_mixer_level_is_a_warning(self):
        classes = shell("ps -L -o cls= $(systemctl show --value -p MainPID heedful)").split()
        self.assertEqual(classes.count("RR"), 2)
        self.assertIn("No Such Volume", status()["card"]["warnings"][0])

    def test_devices_knows_who_holds_the_card(self):
        self.assertIn("the running speaker holds it: hw:Loopback,1", shell("heedful devices"))

    def test_button_and_led(self):
        self.assertFalse(lit())
        button(down=True)
        wait_for(lambda: status()["phase"] == "listening" and lit(), "listening")
        wait_for(lambda: status()["muted"], "the long press")
        button(down=False)
        call("mute", muted=False)
        wait_for(lambda: status()["phase"] == "idle" and not lit(), "idle")

    def test_unplugged_and_back_under_another_number(self):
        pid = shell("systemctl show --value -p MainPID heedful")
        # The kernel finishes unbinding only once the card has been closed.
        unplug = threading.Thread(target=(DRIVER / "unbind").write_text, args=("snd_aloop.0",), daemon=True)
        unplug.start()
        wait_for(lambda: "missing" in (status()["fault"] or ""), "the fault")
        unplug.join()
        shell("rmmod snd-aloop; modprobe snd-aloop index=3")
        self.assertTrue(Path("/proc/asound/card3").exists())
        wait_for(lambda: status()["phase"] == "idle", "it to hear again")
        self.assertEqual(shell("systemctl show --value -p MainPID heedful"), pid)


if __name__ == "__main__":
    unittest.main(verbosity=2)
