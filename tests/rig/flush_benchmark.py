"""Time from a flush to silence, through real PortAudio and ALSA on the virtual card."""

import os
import statistics
from contextlib import closing

from heedful.config.audio import AudioSettings
from heedful.config.settings import Settings
from heedful.doctor.probe import Probe
from heedful.service.sound import make_card
from tests.rig.virtual_card import VirtualCard

RUNS = 20

if __name__ == "__main__":
    with VirtualCard() as virtual:
        os.environ.update(virtual.environment)
        print(f"buffer  flush  median   worst of {RUNS}")
        for buffer_ms, flush in ((500, "drop"), (500, "keep"), (30, "drop"), (30, "keep")):
            settings = Settings(audio=AudioSettings(buffer_ms=buffer_ms, flush=flush))
            with closing(Probe(make_card(settings))) as probe:
                times = [1000 * probe.time_flush(0, after_s=0.3 + run / 150) for run in range(RUNS)]
            print(
                f"{buffer_ms:>3} ms  {flush:<5}  {statistics.median(times):>3.0f} ms  {max(times):>3.0f} ms"
            )
