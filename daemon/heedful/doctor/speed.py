"""Times each model on this machine, as seconds of work per second of sound."""

import time
from collections.abc import Callable, Iterator

import numpy as np

from heedful.audio.samples import BLOCK, RATE, Samples, resample
from heedful.config.settings import Settings
from heedful.doctor.finding import Finding
from heedful.hearing.paired import Divided
from heedful.hearing.recognisers import Recogniser, has_moonshine, vosk_in_reach
from heedful.hearing.whisper import Whisper
from heedful.languages import DEFAULT
from heedful.languages.speech import sentences_to_time
from heedful.service.engines import Engines

KEEPS_UP = 0.8  # the rest of a core is for the moments when it falls behind
_BUSY = "check the cooling, and stop other programs"
_PARTIAL = RATE // 4


def time_voice(engines: Engines, language: str = DEFAULT) -> tuple[Samples, Finding]:
    """Also gives the speech, for the other measurements."""
    began = time.perf_counter()
    spoken = [engines.voice.speak(sentence) for sentence in sentences_to_time(language)]
    took = time.perf_counter() - began
    speech = np.concatenate([resample(part.audio, part.rate, RATE) for part in spoken])
    fix = "long replies will pause between sentences; choose a smaller voice in voice.model"
    return speech, _judged("voice", took * RATE / len(speech), 1.0, fix)


def time_hearing(settings: Settings, engines: Engines, speech: Samples) -> Iterator[Finding]:
    for name, hear in (("wake word", engines.wake_word.hear), ("voice activity", engines.activity.hear)):
        yield _judged(
            name, _cost(speech, BLOCK, lambda end, hear=hear: hear(speech[end - BLOCK : end])), 0.3, _BUSY
        )
    whole = engines.recogniser
    parts = (whole.over_replies, whole.requests) if isinstance(whole, Divided) else (whole,)
    for recogniser in {part.name: part for part in parts}.values():
        yield _time_recogniser(settings, recogniser, speech[: 4 * RATE])


def _time_recogniser(settings: Settings, recogniser: Recogniser, request: Samples) -> Finding:
    step = _PARTIAL if recogniser.streaming else len(request)
    cost = _cost(
        request, step, lambda end: recogniser.transcribe("timed", request[:end], end == len(request))
    )
    if recogniser.streaming and has_moonshine(settings):
        fix, setting = "it cannot keep up here; use Moonshine", 'hearing.recogniser = "moonshine"'
    elif isinstance(recogniser, Whisper) and vosk_in_reach(settings):
        fix, setting = "answers will be late; Vosk alone is quicker", 'hearing.recogniser = "vosk"'
    else:
        fix, setting = f"answers will be late; {_BUSY}, or use a Wyoming server", ""
    return _judged(f"recogniser ({recogniser.name})", cost, KEEPS_UP, fix, setting)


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
