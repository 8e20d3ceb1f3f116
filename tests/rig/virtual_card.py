"""A sound card in a room, made of a private PulseAudio server that real ALSA and PortAudio talk to.

The room is one null sink with two channels: the air at the microphone, and the loudspeaker's own signal.
So there is one clock, and a recording of the room lines the user up with the speaker.

ALSA devices: `default` (`speaker` and `microphone`); `elsewhere`, a loudspeaker that no loopback sees;
and an input for each of `LAYOUTS`, where m is a microphone and l a loopback.
"""

import contextlib
import os
import shutil
import signal
import subprocess
import tempfile
from pathlib import Path

import numpy as np

from heedful.audio.samples import RATE, gain, to_pcm16
from tests.rig.waiting import wait_for

REAL_TIME = bool(os.environ.get("HEEDFUL_REAL_TIME"))
"""Only on request, since real-time threads can starve a machine whose kernel does not throttle them."""
NO_ECHO_DB = -70.0
"""For tests of other things. On a busy machine this card slips, and a leak of echo may then duck a reply."""
LAYOUTS = {
    "microphone": "m",
    "six": "mmmmml",
    "eight_rotated": "llmmmmmm",
}
_ROOM = {"m": "aux0", "l": "aux1"}
_ALSA_ORDER = [
    "front-left",
    "front-right",
    "rear-left",
    "rear-right",
    "front-center",
    "lfe",
    "side-left",
    "side-right",
]
_RAW = ["--raw", "--format=s16le", f"--rate={RATE}", "--no-remix"]


def _volume(decibels):
    return round(65536 * gain(decibels) ** (1 / 3))


def _put_ahead_of_other_work(process):
    if not REAL_TIME:
        return
    with contextlib.suppress(OSError):  # real hardware does not wait for a busy processor either
        for thread in Path(f"/proc/{process.pid}/task").iterdir():
            os.sched_setscheduler(int(thread.name), os.SCHED_FIFO, os.sched_param(20))


class VirtualCard:
    """Give `environment` to whatever should use the card."""

    def __init__(self, echo_db=-12.0, noise_db=-66.0):
        self.folder = Path(tempfile.mkdtemp(prefix="heedful-card-"))  # short, as a socket's path must be
        self._echo_db, self._noise_db = echo_db, noise_db
        self.echo_gain = gain(echo_db)
        self._processes = []
        self.environment = {
            "PULSE_SERVER": f"unix:{self.folder}/socket",
            "PULSE_COOKIE": f"{self.folder}/cookie",
            "ALSA_CONFIG_PATH": f"{self.folder}/asound.conf",
        }
        devices = [
            f"pcm.{name} {{ type pulse; device {name} }}" for name in ("speaker", "elsewhere", *LAYOUTS)
        ]
        devices.append("pcm.default { type asym; playback.pcm speaker; capture.pcm microphone }")
        (self.folder / "asound.conf").write_text("\n".join(devices) + "\n")

    def __enter__(self):
        self.plug()
        return self

    def __exit__(self, *_):
        self.unplug()
        shutil.rmtree(self.folder)

    def _start(self, *command, **options):
        private = dict.fromkeys(("HOME", "PULSE_RUNTIME_PATH", "PULSE_STATE_PATH"), f"{self.folder}/home")
        environment = os.environ | self.environment | private
        self._processes.append(subprocess.Popen(command, env=environment, **options))
        if command[0] in ("pacat", "parec"):
            _put_ahead_of_other_work(self._processes[-1])
        return self._processes[-1]

    def _control(self, *words):
        return self._start("pactl", *words, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL).wait() == 0

    def plug(self):
        remap = "module-remap-sink master=room remix=no"
        modules = [
            f"module-null-sink sink_name=room norewinds=1 rate={RATE} channels=2 channel_map=aux0,aux1",
            f"{remap} sink_name=speaker channels=2 channel_map=left,right master_channel_map=aux0,aux1",
            f"{remap} sink_name=elsewhere channels=1 channel_map=mono master_channel_map=aux0",
        ]
        for name, layout in LAYOUTS.items():
            own = ",".join(_ALSA_ORDER[: len(layout)]) if len(layout) > 1 else "mono"
            modules.append(
                f"module-remap-source master=room.monitor remix=no source_name={name} channels={len(layout)} "
                f"channel_map={own} master_channel_map={','.join(_ROOM[kind] for kind in layout)}"
            )
        modules.append(f"module-native-protocol-unix socket={self.folder}/socket auth-anonymous=1")
        (self.folder / "home").mkdir(0o700, exist_ok=True)
        options = "-n --daemonize=no --exit-idle-time=-1 --use-pid-file=no --disable-shm --realtime=no"
        self._server = self._start(
            "pulseaudio",
            *options.split(),
            "--high-priority=no",
            *(f"--load={module}" for module in modules),
            stderr=subprocess.DEVNULL,
        )
        wait_for(
            lambda: self._control("set-sink-volume", "speaker", str(_volume(self._echo_db)), "65536"),
            "PulseAudio",
        )
        _put_ahead_of_other_work(self._server)
        self._control("set-sink-volume", "elsewhere", str(_volume(self._echo_db)))
        # Random bytes are white noise at -4.8 dBFS.
        self._start("pacat", *self._into_air(), f"--volume={_volume(self._noise_db + 4.8)}", "/dev/urandom")
        with (self.folder / "room.raw").open("wb") as recording:
            channels = ("--channels=2", "--channel-map=aux0,aux1", "--latency-msec=8")
            self._start("parec", "-d", "room.monitor", *_RAW, *channels, stdout=recording)
        wait_for(lambda: self.position() and self.air(self.position() - 0.01).any(), "the room's noise")

    def unplug(self):
        for process in reversed(self._processes):
            process.kill()
            process.wait()
        self._processes.clear()
        (self.folder / "socket").unlink(missing_ok=True)

    @contextlib.contextmanager
    def stalled(self):
        """The card stays open but nothing moves."""
        self._server.send_signal(signal.SIGSTOP)
        try:
            yield
        finally:
            self._server.send_signal(signal.SIGCONT)

    def give_zeros(self, zeros, device="microphone"):
        assert self._control("set-source-mute", device, str(int(zeros)))

    def _into_air(self):
        return "-d", "room", *_RAW, "--channels=1", "--channel-map=aux0"

    def say(self, audio):
        """Starts playing samples at `RATE` as the user. `wait()` on the result for their end."""
        with tempfile.TemporaryFile() as sound:
            sound.write(to_pcm16(audio).tobytes())
            sound.seek(0)
            return self._start("pacat", *self._into_air(), stdin=sound)

    def position(self):
        """Seconds of the room recorded since the card was last plugged in."""
        return (self.folder / "room.raw").stat().st_size // 4 / RATE

    def _recorded(self, channel, since):
        samples = np.fromfile(self.folder / "room.raw", np.int16, offset=4 * max(round(since * RATE), 0))
        return (samples[channel : len(samples) // 2 * 2 : 2] / 32768).astype(np.float32)

    def air(self, since=0.0):
        return self._recorded(0, since)

    def played(self, since=0.0):
        """What left `speaker`."""
        return self._recorded(1, since)
