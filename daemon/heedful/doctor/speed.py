"""Times each model on this machine, as seconds of work per second of sound."""

import time
from collections.abc import Callable, Iterator

import numpy as np

from heedful.audio.samples import BLOCK, RATE, Samples, resample
from heedful.config.settings import Settings
from heedful.doctor.finding import Finding
from heedful.service.engines import Engines

KEEPS_UP = 0.8  # the rest of a core is for the moments when it falls behind
_SENTENCES = (
    "This is a test of the loudspeaker and the microphone.",
    "Please stay quiet for a few more seconds.",
    "I am measuring how much of my own voice comes back, and how well I can remove it.",
)
_PARTIAL = RATE // 4


def time_voice(engines: Engines) -> tuple[Samples, Finding]:
    """Also gives the speech, for the other measurements."""
    began = time.perf_counter()
    spoken = [engines.voice.speak(sentence) for sentence in _SENTENCES]
    took = time.perf_counter() - began
    speech = np.concatenate([resample(part.audio, part.rate, RATE) for part in spoken])
    fix = "long replies will pause between sentences; choose a smaller voice in voice.model"
    return speech, _judged("voice", took * RATE / len(speech), 1.0, fix)


def time_hearing(settings: Settings, engines: Engines, speech: Samples) -> Iterator[Finding]:
    busy = "check the cooling, and stop other programs"
    for name, hear in (("wake word", engines.wake_word.hear), ("voice activity", engines.activity.hear)):
        yield _judged(
            name, _cost(speech, BLOCK, lambda end, hear=hear: hear(speech[end - BLOCK : end])), 0.3, busy
        )
    recogniser, request = engines.recogniser, speech[: 4 * RATE]
    step = _PARTIAL if recogniser.streaming else len(request)
    cost = _cost(
        request, step, lambda end: recogniser.transcribe("timed", request[:end], end == len(request))
    )
    if recogniser.streaming and settings.language == "en":
        fix, setting = "it cannot keep up here; use Moonshine", 'hearing.recogniser = "moonshine"'
    else:
        fix, setting = f"answers will be late; {busy}, or use a Wyoming server", ""
    yield _judged(f"recogniser ({recogniser.name})", cost, KEEPS_UP, fix, setting)


def _cost(audio: Samples, step: int, work: Callable[..., object]) -> float:
    began = time.perf_counter()
    for end in range(step, len(audio) + 1, step):
        work(end)
    return (time.perf_counter() - began) * RATE / len(audio)


def _judged(model: str, cost: float, limit: float, fix: str, setting: str = "") -> Finding:
    text = f"{model}: {cost:.3f} s per second of sound"
    return (
        Finding("ok", "speed", text)
        if cost <= limit
        else Finding("warning", "speed", f"{text}; {fix}", setting)
    )
