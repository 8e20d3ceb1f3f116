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
from heedful.hearing.paired import Divided, Paired
from heedful.hearing.recognisers import (
    Recogniser,
    for_requests,
    has_moonshine,
    load_recogniser,
    vosk_in_reach,
)
from heedful.hearing.vosk import Vosk
from heedful.languages.speech import speech_facts
from heedful.models.catalogue import installed, stands_in, whisper_for
from heedful.service.engines import Engines
from heedful.speaking.readings import read_aloud
from heedful.speaking.speech import Voice

TOPIC = "recognisers"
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
    language = settings.language
    texts = speech_facts(language).test_requests
    if not texts or stands_in(settings):
        lacking = "espeak-ng's voice is too poor" if texts else "this language has no test requests"
        yield Finding("ok", TOPIC, f"{lacking} to compare recognisers with")
        return
    requests = [(text, _in_a_room(engines.voice, text, seed)) for seed, text in enumerate(texts)]
    scores = [_score(each, requests, language) for each in _installed(settings, engines.recogniser)]
    for score in scores:
        figures = f"{score.wrong} of {score.words} words wrong, {score.wait_s:.2f} s after a request's end"
        yield Finding("ok", TOPIC, f"{score.name}: {figures}")
    if len(scores) == 1:
        absent = "Whisper" if scores[0].name == Vosk.name else "Vosk"
        yield Finding("ok", TOPIC, f"{absent}'s model is not installed, so there is nothing to compare")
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
    setting = f'hearing.recogniser = "{better.name if better.name == Vosk.name else "auto"}"'
    return Finding("warning", TOPIC, f"{better.name} {why} here; let it hear the requests", setting)


def _installed(settings: Settings, loaded: Recogniser) -> list[Recogniser]:
    if isinstance(loaded, Paired):
        return [loaded.moonshine, loaded.vosk]
    if isinstance(loaded, Divided) and isinstance(loaded.over_replies, Vosk):
        return [loaded.requests, loaded.over_replies]
    if not isinstance(loaded, Vosk):
        folder = vosk_in_reach(settings)
        return [for_requests(loaded), Vosk(folder)] if folder else [for_requests(loaded)]
    if not can_compare(settings):
        return [loaded]
    other = replace(settings.hearing, recogniser="moonshine" if has_moonshine(settings) else "whisper")
    return [for_requests(load_recogniser(replace(settings, hearing=other))), loaded]


def can_compare(settings: Settings) -> bool:
    other = has_moonshine(settings) or installed(whisper_for(settings), settings.models)
    return bool(other and vosk_in_reach(settings))


def _in_a_room(voice: Voice, text: str, seed: int) -> Samples:
    speech = voice.speak(text)
    dry = np.pad(resample(speech.audio, speech.rate, RATE), (RATE // 4, 0))
    audio = convolve(dry, synthetic_room(seed))[: len(dry)]
    noise = np.random.default_rng(seed).standard_normal(len(audio), np.float32)
    return np.asarray(audio * gain(_SPEECH_DB - active_level_db(audio)) + noise * gain(_NOISE_DB))


def _score(recogniser: Recogniser, requests: list[tuple[str, Samples]], language: str) -> Score:
    wrong, words, waits_s = 0, 0, []
    for text, audio in requests:
        done_at = 0.0  # on the request's own clock, so that falling behind counts
        for end in (*(range(_FEED, len(audio), _FEED) if recogniser.streaming else ()), len(audio)):
            began = time.perf_counter()
            heard = recogniser.transcribe((TOPIC, text), audio[:end], end == len(audio))
            done_at = max(done_at, end / RATE) + time.perf_counter() - began
        waits_s.append(done_at - len(audio) / RATE)
        said = _spoken(text, language)
        changes = difflib.SequenceMatcher(None, said, _spoken(heard, language)).get_opcodes()
        wrong += min(len(said), sum(max(b - a, d - c) for kind, a, b, c, d in changes if kind != "equal"))
        words += len(said)
    return Score(recogniser.name, wrong, words, median(waits_s))


def _spoken(text: str, language: str) -> tuple[str, ...]:
    """So that "12" and "twelve" are one word."""
    return tokens("".join(reading.spoken + reading.space for reading in read_aloud(text, language)))
