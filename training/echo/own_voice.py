"""False onsets: nobody speaks but the device."""

import time
from collections import Counter
from pathlib import Path

import numpy as np
from numpy.random import Generator

from heedful.audio import tones
from heedful.audio.acoustics import with_direct_sound
from heedful.audio.card import Captured
from heedful.audio.files import read_audio
from heedful.audio.room import Acoustics
from heedful.audio.samples import BLOCK, RATE, Samples, gain, level_db, silence
from heedful.bench.scene import lay
from heedful.config.echo import EchoSettings
from training.echo.listening import Heard, capture, clean, talk
from training.echo.material import Material
from training.echo.sounds import pick

_RULES = [(threshold, run) for run in (1, 2, 3) for threshold in (0.5, 0.6, 0.8, 0.9)]
_SCENE = 120 * RATE


def in_rooms(material: Material, settings: EchoSettings, rooms: int = 30) -> None:
    """Two minutes in each room, each from a cold start."""
    onsets: Counter[tuple[float, int]] = Counter()
    cpu_s = awake_s = 0.0
    for seed in range(rooms):
        random = np.random.default_rng(seed)
        acoustics = _acoustics(random, material, seed)
        reply, volume = _programme(random, material.replies[seed % 4 == 3])
        blocks = capture(acoustics, reply, volume, silence(0), seed)
        began = time.process_time()
        heard = clean(settings, blocks, acoustics.reference)
        cpu_s += time.process_time() - began
        awake_s += np.count_nonzero(heard.near_voice) * BLOCK / RATE
        onsets.update({rule: heard.onsets(*rule) for rule in _RULES})
        if heard.onsets():
            first_s = heard.alarms()[0] / RATE
            print(f"room {seed} ({acoustics.reference}): {heard.onsets()}, first at {first_s:.1f} s")
    print(f"false onsets in {rooms * _SCENE / RATE / 60:.0f} minutes; CPU while awake {cpu_s / awake_s:.1%}")
    for threshold, run in _RULES:
        print(f"  {run} blocks at {threshold}: {onsets[threshold, run]}")


def on_a_device(corpus: Path, settings: EchoSettings) -> Heard:
    """The corpus's one recording of a real device's echo and nothing else."""
    played, heard = (read_audio(next(corpus.glob(f"echo/echo-only-*-{end}.flac"))) for end in ("far", "mic"))
    starts = range(0, min(len(played), len(heard)) - BLOCK, BLOCK)
    blocks = [Captured(0, heard[at : at + BLOCK], played[at : at + BLOCK]) for at in starts]
    result = clean(settings, blocks, "software")
    later = slice(len(result.linear) // 2, len(result.linear))
    print(
        f"{len(heard) / RATE:.0f} s of a real device: {result.onsets()} false onsets, highest near_voice "
        f"{result.near_voice.max():.2f}; in the second half `linear` is "
        f"{level_db(heard[later]) - level_db(result.linear[later]):.0f} dB below the microphone"
    )
    return result


def _acoustics(random: Generator, material: Material, seed: int) -> Acoustics:
    rir = pick(random, material.of_kind("rir")).audio
    software = seed % 3 == 2
    return Acoustics(
        echo_db=pick(random, [-26, -26, -16]),
        rir=with_direct_sound(rir, -10) if random.random() < 0.6 else rir,
        delay_ms=pick(random, [0, 10, 20, 20, 50, 120, 250]),
        drive=pick(random, [0, 1.5, 1.5, 3]),
        reference="software" if software else "loopback",
        drift_ppm=pick(random, [-100, 100]) * software,
    )


def _programme(random: Generator, sentences: list[Samples]) -> tuple[Samples, Samples]:
    """Speech with a duck, flush, chime, ring or change of volume every few seconds."""
    reply, volume = talk(random, sentences, _SCENE), np.ones(_SCENE, np.float32)
    at = 0
    while (at := at + int(random.uniform(2, 9) * RATE)) < _SCENE:
        span = slice(at, at + int(random.uniform(0.3, 2.2) * RATE))
        match pick(random, ["duck", "duck", "duck", "flush", "flush", "chime", "chime", "ring", "volume"]):
            case "duck":
                volume[span] *= gain(-15)
            case "flush":
                volume[span] = 0
            case "chime":
                reply[span] = 0
                lay(reply, tones.chime(RATE), at / RATE)
            case "ring":
                ring = tones.ring(RATE)
                reply[at : at + len(ring)] = 0
                lay(reply, ring, at / RATE)
            case "volume":
                volume[at:] = gain(pick(random, [0, 0, -6, -12]))
    return reply, volume
