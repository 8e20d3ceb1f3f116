"""Scenes put through the real first stage, as features and targets for each block."""

from typing import Literal

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.random import Generator
from numpy.typing import NDArray

from heedful.audio._native import BANDS, FEATURES, FeatureTracker
from heedful.audio.card import Captured
from heedful.audio.echo.bands import POOL, TABLES, WINDOW
from heedful.audio.echo.subtraction import MICROPHONE_DELAY, Subtraction
from heedful.audio.samples import BLOCK, Samples
from heedful.config.echo import EchoSettings
from training.echo.scenes import Scene, SceneMaker
from training.echo.sounds import pick

CHUNK = 192
"""Blocks that are trained on at once. A scene yields a whole number of chunks."""
# The columns that follow the features.
GAINS = slice(FEATURES, FEATURES + BANDS)
VOICED, WEIGHT, FIRST = range(GAINS.stop, GAINS.stop + 3)

Examples = NDArray[np.float16]
CancellerName = Literal["kalman", "speex", "aec3"]
_CANCELLERS: list[CancellerName] = ["speex", "aec3"] * 2
_CANCELLERS += ["kalman"] * 36
_PLAIN_SCENES = 600
_AEC3_DELAY = 256
_PAUSE = 8  # blocks of quiet that don't end an utterance
_AFTERMATH = 10  # blocks in which the room still rings with it


def make_examples(maker: SceneMaker, seed: int) -> Examples:
    random = np.random.default_rng(seed)
    chunks = pick(random, [2, 2, 2, 3, 3, 4, 8])  # mostly short, as the cold start is the hard part
    scene = maker.make(random, (chunks * CHUNK + 160) * BLOCK, hissing=seed >= _PLAIN_SCENES)
    canceller = _choose_canceller(random, scene)
    first_stage, tracker = Subtraction(EchoSettings(canceller)), FeatureTracker(TABLES)
    awake, rows = [], []
    blocks = zip(scene.microphone.reshape(-1, BLOCK), scene.played.reshape(-1, BLOCK), strict=True)
    for index, (heard, played) in enumerate(blocks):
        captured = Captured(0, heard, played, index in scene.realigned)
        microphone, cancelled = first_stage.process(captured, scene.reference)
        if cancelled is None:
            tracker.rest(microphone)
        else:
            awake.append(index)
            rows.append(tracker.measure(cancelled))
        if len(rows) == chunks * CHUNK:
            break
    features = np.array(rows, np.float32).reshape(-1, FEATURES)
    delay = MICROPHONE_DELAY + _AEC3_DELAY * (canceller == "aec3")
    frames = sliding_window_view(np.pad(scene.user, (BLOCK + delay, 0)), 2 * BLOCK)[::BLOCK][awake]
    gains = np.sqrt(np.abs(np.fft.rfft(frames * WINDOW)) ** 2 @ POOL / 10 ** features[:, :BANDS]).clip(0, 1)
    voiced, weight = _labels(np.pad(scene.user_dry, (delay, 0))[:-delay])
    columns = [features, gains, voiced[awake], weight[awake], np.arange(len(awake)) == 0]
    return np.column_stack(columns).astype(np.float16)[: len(awake) // CHUNK * CHUNK]


def _choose_canceller(random: Generator, scene: Scene) -> CancellerName:
    name = pick(random, _CANCELLERS)
    return "kalman" if name == "speex" and scene.reference != "loopback" else name


def _labels(dry: Samples) -> tuple[NDArray[np.bool_], NDArray[np.float64]]:
    """Whether the user speaks in each block, and how much that block matters."""
    loud = (dry.reshape(-1, BLOCK) ** 2).mean(axis=1) > 10**-2.7
    voiced, weight = loud.copy(), np.ones(len(loud))
    places = np.flatnonzero(loud)
    for utterance in np.split(places, np.flatnonzero(np.diff(places) > _PAUSE) + 1) if len(places) else []:
        start, stop = utterance[0], utterance[-1] + 1
        voiced[start:stop] = True
        weight[start:stop] = np.where(loud[start:stop], 0.6, 0.1)
        weight[start + 2 : min(stop, start + 9)] = 2
        weight[stop : stop + _AFTERMATH] = 0.02
    return voiced, weight
