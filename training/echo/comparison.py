"""The three cancellers side by side, each given the very same captured blocks."""

import time
from collections import Counter
from dataclasses import dataclass, replace

import numpy as np

from heedful.audio.acoustics import with_direct_sound
from heedful.audio.card import Captured
from heedful.audio.room import Acoustics
from heedful.audio.samples import BLOCK_S, RATE, Samples, active_level_db, gain, level_db, silence
from heedful.bench.barge_in.transcripts import word_errors
from heedful.bench.scene import lay
from heedful.config.echo import EchoSettings
from heedful.config.settings import Settings
from heedful.hearing.moonshine import Moonshine
from heedful.models.catalogue import locate
from training.echo.listening import capture, clean, talk
from training.echo.material import Clip, Material
from training.echo.sounds import pick

CANCELLERS = ("kalman", "speex", "aec3")
SETUPS = {
    "loopback": Acoustics(),
    "loopback, loud": Acoustics(echo_db=-16),
    "software": Acoustics(reference="software", delay_ms=60, drift_ppm=100),
    "none": Acoustics(reference="none"),
}
_ROOMS, _CLIPS = 6, 5  # of each kind, in each room
_COLD, _SETTLED, _ALONE = 3 * RATE, 15 * RATE, 30 * RATE
_MARGIN = RATE // 5


@dataclass(frozen=True, eq=False)
class _Scene:
    blocks: list[Captured]
    user: Samples
    stops: list[slice]
    requests: list[slice]


def _scene(material: Material, acoustics: Acoustics, seed: int) -> _Scene:
    """The reply alone at first, so that a slow learner is not held to its start. Then a user, in turns."""
    random = np.random.default_rng(seed)

    def share(clips: list[Clip]) -> list[Clip]:
        return [clips[n] for n in np.linspace(0, len(clips) - 1, _ROOMS * _CLIPS, dtype=int)[seed::_ROOMS]]

    stops = share([clip for clip in material.of_kind("command") if clip.text == "stop"])
    clips = stops + share(material.of_kind("request"))
    starts = _ALONE + np.cumsum([0, *(len(clip.audio) + RATE for clip in clips)])
    user, spans = silence(starts[-1]), []
    for clip, start in zip(clips, starts, strict=False):
        lay(user, clip.audio * gain(-26 - active_level_db(clip.audio)), start / RATE)
        spans.append(slice(start + clip.onset - _MARGIN, start + clip.offset + _MARGIN))
    volume = np.ones(len(user), np.float32)
    for request in spans[len(stops) :]:  # ducked, as the daemon would; a stop must be noticed without that
        volume[request.start + _MARGIN + RATE // 10 : request.stop] = gain(-15)
    room = replace(acoustics, rir=with_direct_sound(pick(random, material.of_kind("rir")).audio, -10))
    blocks = capture(room, talk(random, material.replies[0], len(user)), volume, user, seed)
    return _Scene(blocks, user, spans[: len(stops)], spans[len(stops) :])


def compare(material: Material, settings: Settings) -> None:
    recogniser = Moonshine(locate("moonshine-tiny-en", settings.models))
    alone: dict[int, list[str]] = {}
    print("| set-up | canceller | removed, cold | settled | word error | false alarms | stops missed | CPU |")
    for name, acoustics in SETUPS.items():
        cancellers = (*CANCELLERS, "auto") if acoustics.reference == "none" else CANCELLERS
        sums = {canceller: Counter[str]() for canceller in cancellers}
        for seed in range(_ROOMS):
            scene = _scene(material, acoustics, seed)
            microphone = np.concatenate([block.microphone for block in scene.blocks])
            if seed not in alone:
                alone[seed] = [recogniser.transcribe(None, scene.user[span], True) for span in scene.requests]
            for canceller, total in sums.items():
                began = time.process_time()
                heard = clean(EchoSettings(canceller), scene.blocks, acoustics.reference)
                total.update(cpu_s=time.process_time() - began, audio_s=len(scene.blocks) * BLOCK_S)
                for key, span in (("cold", slice(_COLD)), ("settled", slice(_SETTLED, _ALONE))):
                    total[key] += (level_db(microphone[span]) - level_db(heard.linear[span])) / _ROOMS
                total["false"] += replace(
                    heard, near_voice=heard.near_voice[: int(_ALONE / RATE / BLOCK_S)]
                ).onsets()
                alarms = heard.alarms()
                total["missed"] += sum(
                    not ((alarms > stop.start + _MARGIN) & (alarms < stop.stop)).any() for stop in scene.stops
                )
                for text, span in zip(alone[seed], scene.requests, strict=True):
                    wrong, words = word_errors(
                        text, recogniser.transcribe(None, heard.linear[span], True), "en"
                    )
                    total.update(wrong=wrong, words=words)
        for canceller, total in sums.items():
            print(
                f"| {name} | {canceller} | {total['cold']:.0f} dB | {total['settled']:.0f} dB "
                f"| {total['wrong'] / total['words']:.0%} of {total['words']} | {total['false']} "
                f"| {total['missed']} | {total['cpu_s'] / total['audio_s']:.1%} |",
                flush=True,
            )
