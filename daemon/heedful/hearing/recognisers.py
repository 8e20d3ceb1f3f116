"""The recognisers' one interface, and the choice between them."""

from pathlib import Path
from typing import Protocol

from heedful.audio.samples import Samples
from heedful.config.settings import Settings
from heedful.errors import ConfigError
from heedful.hearing.moonshine import Encoder, Moonshine
from heedful.hearing.paired import Paired
from heedful.hearing.second_hearing import Hearing
from heedful.hearing.sound_judge import SoundJudge
from heedful.hearing.vosk import Vosk
from heedful.models.catalogue import default_for, installed, locate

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
    return recogniser.moonshine if isinstance(recogniser, Paired) else recogniser


def load_sound_judge(settings: Settings, recogniser: Recogniser) -> SoundJudge | None:
    """It has learnt English only; other languages are judged by their words."""
    if settings.language != "en":
        return None
    hearer = for_requests(recogniser)
    shared = hearer.encoder if isinstance(hearer, Moonshine) else None
    return SoundJudge(shared or Encoder(locate(MOONSHINE, settings.models)))


def load_recogniser(settings: Settings) -> Recogniser:
    """Vosk when its model for the language is installed, else Moonshine. In English, "auto" pairs them."""
    choice = settings.hearing.recogniser
    if choice != "moonshine" and (folder := vosk_folder(settings)):
        if choice == "auto" and settings.language == "en":
            return Paired(Vosk(folder), Moonshine(locate(MOONSHINE, settings.models)))
        return Vosk(folder)
    if settings.language != "en":
        raise ConfigError('hearing.recogniser: Moonshine knows only English; use "vosk"')
    return Moonshine(locate(MOONSHINE, settings.models))


def vosk_folder(settings: Settings) -> Path | None:
    if settings.hearing.vosk_model:
        return settings.hearing.vosk_model
    name = default_for("vosk", settings.language)
    if name is None:
        raise ConfigError(
            f"no Vosk model is known for {settings.language!r}; name its folder in hearing.vosk_model"
        )
    optional = settings.hearing.recogniser == "auto" and settings.language == "en"
    return None if optional and not installed(name, settings.models) else locate(name, settings.models)
