"""What playing costs the whole daemon on the virtual card, with 20,000 songs indexed.

sudo HEEDFUL_REAL_TIME=1 .venv/bin/python -m tests.media.card_benchmark [MINUTES]

Without real-time priority the sound server that stands in for the card falls behind on a busy machine.
"""

import os
import random
import sys
import tempfile
import time
from contextlib import nullcontext
from pathlib import Path
from statistics import median

import numpy as np
import soundfile

from heedful.audio.samples import RATE
from heedful.bench.speed.process import CpuMeter, memory_mb
from tests.media.deck import write_song
from tests.rig.busy_machine import times_of_pauses
from tests.rig.service import Daemon, user_saying
from tests.rig.virtual_card import REAL_TIME, VirtualCard
from tests.rig.waiting import wait_for

SONGS = 20_000
REQUESTS = ("what time is it?", "what's playing?", "what is twelve times nine?")
SYLLABLES = [
    first + vowel + last for first in "bdfgklmnprst" for vowel in "aeiou" for last in ("", "n", "r", "l")
]
WINDOW = RATE // 200
NEAR_S = 0.3


def tagged(sound, **tags):
    frames = b"".join(
        name.encode() + (len(text) + 1).to_bytes(4) + b"\0\0\0" + text.encode() for name, text in tags.items()
    )
    return b"ID3\3\0\0\0\0" + bytes(divmod(len(frames), 128)) + frames + sound


def make_library(folder):
    """Made-up names on a moment of sound, and one album of noise to listen to."""
    chance, moment = random.Random(0), write_song(folder / "moment.mp3", seconds=0.05).read_bytes()

    def name(words):
        return " ".join("".join(chance.choices(SYLLABLES, k=2)) for _ in range(words))

    for _ in range(SONGS // 40):
        artist = name(2)
        for album in (name(2) for _ in range(4)):
            (folder / artist / album).mkdir(parents=True)
            for title in (name(3) for _ in range(10)):
                (folder / artist / album / f"{title}.mp3").write_bytes(
                    tagged(moment, TIT2=title, TPE1=artist, TALB=album)
                )
    (folder / "Evening Light").mkdir()
    noise = 0.15 * np.random.default_rng(0).standard_normal((100 * 44_100, 1)).repeat(2, axis=1)
    soundfile.write(folder / "Evening Light/Long Road.mp3", noise, 44_100)


def usage(daemon, seconds=30):
    time.sleep(5)
    meter = CpuMeter(daemon.process.pid)
    time.sleep(seconds)
    meter.stop()
    return f"{meter.percent():.1f} % of a core, {memory_mb(daemon.process.pid):.0f} MB"


def silent_stretches(audio):
    """Their starts and ends, in seconds."""
    windows = audio[: len(audio) // WINDOW * WINDOW].reshape(-1, WINDOW)
    silent = np.abs(windows).max(axis=1) < 1e-4
    return np.flatnonzero(np.diff(silent, prepend=False, append=False)).reshape(-1, 2) * WINDOW / RATE


def time_the_start(daemon, card):
    """Seconds from the end of a spoken request to its reply, and from the reply's end to the song."""
    daemon.call("media", action="stop")
    time.sleep(1)
    card.say(user_saying("Hey Jarvis, play the song Long Road.")).wait()
    began = card.position()
    time.sleep(6)
    assert daemon.call("media", action="status")["title"] == "Long Road"
    first, *later = silent_stretches(card.played(began))
    return first[1], max((end - start for start, end in later), default=0.0)


def count_gaps(daemon, card, minutes):
    """A gap is the source's if the mixer ran dry. Otherwise the card's thread or the sound server was late,
    and with real-time priority only a pause of the whole machine excuses that."""

    def counts():
        return np.array([daemon.call("media", action="status")["gaps"], daemon.status()["card"]["underruns"]])

    daemon.call("forget")
    before, began, origins, memory, answered = counts(), card.position(), [], [], 0
    with times_of_pauses(longer_than_s=0.015) if REAL_TIME else nullcontext([]) as pauses:
        for minute in range(minutes):
            card.say(user_saying(f"Hey Jarvis, {REQUESTS[minute % len(REQUESTS)]}")).wait()
            while card.position() < began + 60 * (minute + 1):
                origins.append((card.position() - began, time.monotonic() - card.position() + began))
                time.sleep(0.5)
            answered += bool(daemon.notes("reply_finished"))
            daemon.call("forget")
            memory.append(round(memory_mb(daemon.process.pid)))
    print("MB after each minute:", *memory)
    dry, underruns = counts() - before
    gaps = silent_stretches(card.played(began))
    print(
        f"{minutes} min at a load of {os.getloadavg()[2]:.1f}, {answered} requests answered: {len(gaps)} gaps"
    )
    print(f"the source was late {dry} times and the card {underruns}; its buffer is now", end=" ")
    print(daemon.status()["card"]["buffer_ms"], "ms")
    if REAL_TIME:
        print(f"the machine stood still {len(pauses)} times for over 15 ms")
    for start, end in gaps[:40]:
        at = start + np.interp(start, *np.transpose(origins))
        near = [1000 * (until - since) for since, until in pauses if since - NEAR_S < at < until + NEAR_S]
        cause = f"beside a pause of {max(near):.0f} ms" if near else "with no pause seen"
        print(f"  {1000 * (end - start):.0f} ms at {start:.1f} s, {cause}")


def main(minutes):
    with tempfile.TemporaryDirectory() as name, VirtualCard() as card:
        folder = Path(name)
        make_library(folder / "music")
        with Daemon(card, folder) as daemon:
            daemon.wait_until("idle")
            for request in REQUESTS * 4:  # the models' buffers grow over the first few
                card.say(user_saying(f"Hey Jarvis, {request}")).wait()
                time.sleep(8)
            print("with no music, after 12 requests:", usage(daemon, 10), flush=True)
        with Daemon(card, folder, f'media.folders = ["{folder}/music"]') as daemon:
            daemon.wait_until("idle")
            meter = CpuMeter(daemon.process.pid)
            wait_for(lambda: "playlists" in daemon.log(), "the index", timeout_s=600)
            meter.stop()
            print(f"first index: {meter.seconds(['library']):.0f} s of CPU", flush=True)
            answers, waits = zip(*(time_the_start(daemon, card) for _ in range(3)), strict=True)
            print(
                f"request to reply {median(answers):.2f} s; longest silence from then on {max(waits):.2f} s"
            )
            daemon.call("media", action="repeat", value="all")
            print("playing and listening:", usage(daemon), flush=True)
            count_gaps(daemon, card, minutes)
            print("at the end:", usage(daemon, 10))


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 30)
