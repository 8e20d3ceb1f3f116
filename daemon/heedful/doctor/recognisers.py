"""Speaks a few requests, unheard, through each installed recogniser, and says which does better here."""

import difflib
import time
from collections.abc import Iterator
from dataclasses import dataclass, replace
from statistics import median

import numpy as np

from heedful.audio.acoustics import convolve, synthetic_room
from heedful.audio.samples import RATE, Samples, active_level_db, gain, resample
from heedful.config.settings import Settings
from heedful.conversation.lexicon import tokens
from heedful.doctor.finding import Finding
from heedful.hearing.moonshine import Moonshine
from heedful.hearing.paired import Paired
from heedful.hearing.recognisers import MOONSHINE, Recogniser, for_requests, vosk_folder
from heedful.hearing.vosk import Vosk
from heedful.models.catalogue import locate
from heedful.service.engines import Engines
from heedful.speaking.readings import read_aloud
from heedful.speaking.speech import Voice

TOPIC = "recognisers"
_REQUESTS = (
    "Set a timer for twelve minutes.",
    "Add apples and coffee to my shopping list.",
    "Remind me to call the dentist on Friday.",
    "Turn off the lights in the kitchen.",
    "How many days are there until Christmas?",
    "Wait, what was the second thing you said?",
)
_FEED = round(0.31 * RATE)  # as the daemon feeds one that streams
_SPEECH_DB, _NOISE_DB = -26, -50
# Smaller differences are chance, or would not be noticed.
_MORE_ERRORS = 0.1
_LONGER_WAIT_S = 0.4


@dataclass(frozen=True)
class Score:
    name: str
    wrong: int
    words: int
    wait_s: float  # from a request's end to its result


def compare_recognisers(settings: Settings, engines: Engines) -> Iterator[Finding]:
    if settings.language != "en":
        yield Finding("ok", TOPIC, "only Vosk knows this language, so there is nothing to compare")
        return
    requests = [(text, _in_a_room(engines.voice, text, seed)) for seed, text in enumerate(_REQUESTS)]
    scores = [_score(recogniser, requests) for recogniser in _installed(settings, engines.recogniser)]
    for score in scores:
        figures = f"{score.wrong} of {score.words} words wrong, {score.wait_s:.2f} s after a request's end"
        yield Finding("ok", TOPIC, f"{score.name}: {figures}")
    if len(scores) == 1:
        yield Finding("ok", TOPIC, "Vosk's model is not installed, so there is nothing to compare")
    else:
        yield advice(scores[0], scores[1], for_requests(engines.recogniser).name)


def advice(one: Score, other: Score, in_use: str) -> Finding:
    """Errors count before the wait."""
    if abs(one.wrong - other.wrong) > _MORE_ERRORS * one.words:
        better, why = min(one, other, key=lambda score: score.wrong), "makes fewer mistakes"
    elif abs(one.wait_s - other.wait_s) > _LONGER_WAIT_S:
        better, why = min(one, other, key=lambda score: score.wait_s), "answers sooner"
    else:
        return Finding("ok", TOPIC, f"they do about as well here; {in_use} hears the requests")
    if better.name == in_use:
        return Finding("ok", TOPIC, f"{in_use} {why} here, and it hears the requests")
    setting = f'hearing.recogniser = "{"auto" if better.name == Moonshine.name else better.name}"'
    return Finding("warning", TOPIC, f"{better.name} {why} here; let it hear the requests", setting)


def _installed(settings: Settings, loaded: Recogniser) -> list[Recogniser]:
    if isinstance(loaded, Paired):
        return [loaded.moonshine, loaded.vosk]
    if isinstance(loaded, Vosk):
        return [Moonshine(locate(MOONSHINE, settings.models)), loaded]
    folder = vosk_folder(replace(settings, hearing=replace(settings.hearing, recogniser="auto")))
    return [loaded, Vosk(folder)] if folder else [loaded]


def _in_a_room(voice: Voice, text: str, seed: int) -> Samples:
    speech = voice.speak(text)
    dry = np.pad(resample(speech.audio, speech.rate, RATE), (RATE // 4, 0))
    audio = convolve(dry, synthetic_room(seed))[: len(dry)]
    noise = np.random.default_rng(seed).standard_normal(len(audio), np.float32)
    return np.asarray(audio * gain(_SPEECH_DB - active_level_db(audio)) + noise * gain(_NOISE_DB))


def _score(recogniser: Recogniser, requests: list[tuple[str, Samples]]) -> Score:
    wrong, words, waits_s = 0, 0, []
    for text, audio in requests:
        done_at = 0.0  # on the request's own clock, so that falling behind counts
        for end in (*(range(_FEED, len(audio), _FEED) if recogniser.streaming else ()), len(audio)):
            began = time.perf_counter()
            heard = recogniser.transcribe((TOPIC, text), audio[:end], end == len(audio))
            done_at = max(done_at, end / RATE) + time.perf_counter() - began
        waits_s.append(done_at - len(audio) / RATE)
        said = _spoken(text)
        changes = difflib.SequenceMatcher(None, said, _spoken(heard)).get_opcodes()
        wrong += min(len(said), sum(max(b - a, d - c) for kind, a, b, c, d in changes if kind != "equal"))
        words += len(said)
    return Score(recogniser.name, wrong, words, median(waits_s))


def _spoken(text: str) -> tuple[str, ...]:
    """So that "12" and "twelve" are one word."""
    return tokens("".join(reading.spoken + reading.space for reading in read_aloud(text, "en")))
