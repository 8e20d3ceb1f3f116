"""The recognisers' one interface, and the choice between them."""

import os
from dataclasses import replace
from pathlib import Path
from typing import Protocol

from heedful.audio.samples import Samples
from heedful.config.settings import Settings
from heedful.errors import ConfigError
from heedful.hearing.moonshine import Encoder, Moonshine
from heedful.hearing.paired import Divided, Paired
from heedful.hearing.second_hearing import Hearing
from heedful.hearing.sound_judge import SoundJudge
from heedful.hearing.vosk import Vosk
from heedful.hearing.whisper import INTERJECTION_WINDOW_S, REQUEST_WINDOW_S, Whisper
from heedful.hearing.whisper_network import WhisperNetwork
from heedful.languages.speech import speech_facts
from heedful.models.catalogue import default_for, installed, locate, whisper_for

MOONSHINE = "moonshine-tiny-en"


class Recogniser(Protocol):
    name: str
    streaming: bool  # it does its work as audio comes, so it should be fed during a request too

    def transcribe(self, stream: object, audio: Samples, final: bool) -> str:
        """The words so far. Calls with an equal `stream` give ever longer audio from the same start;
        None stands alone. `final` forces a result at a pause, after which the stream may still go on."""

    def other_hearings(self, audio: Samples, reach: float, settled_words: int = 0) -> list[Hearing]:
        """Of the audio that was transcribed last: those within `reach` of the best, best first.
        They keep its first `settled_words`."""


def for_requests(recogniser: Recogniser) -> Recogniser:
    """The one that hears a request. Nothing is decided on a request's partials, so a pair needs none."""
    if isinstance(recogniser, Divided):
        return recogniser.requests
    return recogniser.moonshine if isinstance(recogniser, Paired) else recogniser


def has_moonshine(settings: Settings) -> bool:
    return default_for("moonshine", settings.language) is not None


def load_sound_judge(settings: Settings, recogniser: Recogniser) -> SoundJudge | None:
    """It has learnt from Moonshine's encoder and language; other languages are judged by their words."""
    if not has_moonshine(settings):
        return None
    hearer = for_requests(recogniser)
    shared = hearer.encoder if isinstance(hearer, Moonshine) else None
    return SoundJudge(shared or Encoder(locate(MOONSHINE, settings.models)))


def load_recogniser(settings: Settings) -> Recogniser:
    """With "auto", Vosk is paired with Moonshine or else Whisper, as far as they are installed."""
    choice = settings.hearing.recogniser
    if choice == "moonshine" and not has_moonshine(settings):
        raise ConfigError('hearing.recogniser: Moonshine knows only English; use "auto", "vosk" or "whisper"')
    folder = vosk_folder(settings) if choice in ("auto", "vosk") else None
    if choice == "vosk" and folder:
        return Vosk(folder)
    if choice != "whisper" and has_moonshine(settings):
        vosk = Vosk(folder) if folder else None
        moonshine = Moonshine(locate(MOONSHINE, settings.models))
        return Paired(vosk, moonshine) if vosk else moonshine
    if folder and not (settings.hearing.whisper_model or installed(whisper_for(settings), settings.models)):
        return Vosk(folder)
    return _with_whisper(settings, folder)


def _with_whisper(settings: Settings, vosk: Path | None) -> Divided:
    threads = settings.hearing.whisper_threads or max(1, len(os.sched_getaffinity(0)) // 2)
    network = WhisperNetwork(locate(whisper_for(settings), settings.models), settings.language, threads)
    facts = speech_facts(settings.language)
    # The words for yes are never suggested to the one whose text can give consent.
    requests = Whisper(network, facts.request_prompt, facts.inventions, REQUEST_WINDOW_S)
    if vosk:
        return Divided(Vosk(vosk), requests)
    return Divided(
        Whisper(network, facts.interjection_prompt, facts.inventions, INTERJECTION_WINDOW_S), requests
    )


def vosk_folder(settings: Settings) -> Path | None:
    if settings.hearing.vosk_model:
        return settings.hearing.vosk_model
    name = default_for("vosk", settings.language)
    if settings.hearing.recogniser == "auto" and not (name and installed(name, settings.models)):
        return None
    if name is None:
        raise ConfigError(
            f"no Vosk model is known for {settings.language!r}; name its folder in hearing.vosk_model"
        )
    return locate(name, settings.models)


def vosk_in_reach(settings: Settings) -> Path | None:
    """Its folder if it is installed, whichever recogniser is chosen."""
    return vosk_folder(replace(settings, hearing=replace(settings.hearing, recogniser="auto")))
