"""Piper, with word times."""

import functools
import json
import logging
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from piper import PiperConfig, PiperVoice
from piper.config import PhonemeType

from heedful.config.settings import Settings
from heedful.config.tables import read_text
from heedful.config.voice import VoiceSettings
from heedful.conversation.heard import Word
from heedful.errors import ConfigError, HeedfulError
from heedful.models.catalogue import default_for, entry, language_of, locate, stands_in
from heedful.speaking.espeak_voice import ESPEAK, Espeak
from heedful.speaking.kokoro_voice import Kokoro
from heedful.speaking.network import Network
from heedful.speaking.phrases import Remembering
from heedful.speaking.piece import Piece
from heedful.speaking.readings import read_aloud, said
from heedful.speaking.speech import Speech, Voice
from heedful.speaking.timed import pause_after, timed
from heedful.speaking.word_times import word_spans

log = logging.getLogger(__name__)

_LEVEL_SHARE_PER_S = 0.15


def load_voice(settings: Settings, name: str | None = None, steady: bool = False) -> Voice:
    """The configured voice, or the catalogue's `name`. A steady one always says a text the same way."""
    if settings.voice.file and not name:
        path, fix = settings.voice.file, "check voice.file"
    elif not name and (absent := stands_in(settings)):
        log.warning("speaking with espeak-ng's robotic voice; run `heedful models fetch %s`", absent)
        return Espeak(entry(absent).espeak, settings.language)
    else:
        name = name or settings.voice.model or default_for("voice", settings.language)
        if not name:
            raise ConfigError(
                f"the catalogue has no voice for language {settings.language!r}; "
                "set voice.file to a Piper voice's .onnx file"
            )
        if entry(name).job != "voice":
            raise ConfigError(f"voice.model: {name} is not a voice; `heedful models` lists them")
        if entry(name).engine == "kokoro":
            return Kokoro(locate(name, settings.models), entry(name).language, settings.voice.speaker)
        path = locate(name, settings.models) / entry(name).needs[0]
        fix = f"run `heedful models fetch {name}`"
    try:
        voice = _Piper(path, settings.voice, steady)
        # The first call holds the GIL long enough to starve the sound card. It also shows the voice's level.
        voice.speak("20 30 40.")
    except Exception as error:  # onnx, onnxruntime and Piper share no base class for a bad file
        raise HeedfulError(f"the voice {path} cannot be loaded ({error}); {fix}") from error
    return Remembering(voice, settings.voice.cache_s) if settings.voice.cache_s else voice


class _Piper(Voice):
    def __init__(self, path: Path, settings: VoiceSettings, steady: bool) -> None:
        self._config = PiperConfig.from_dict(json.loads(read_text(Path(f"{path}.json"))))
        if self._config.phoneme_type not in (PhonemeType.ESPEAK, PhonemeType.TEXT):
            raise ValueError("it needs a phonemiser other than espeak-ng, which would download models")
        self._piper = PiperVoice(None, self._config)  # only for its phonemes
        self._network = Network(path, settings.threads)
        self._language = language_of(self._config.espeak_voice)
        self._speaker = min(settings.speaker, self._config.num_speakers - 1)
        self._noise = 0.0 if steady else 1.0
        self._word_phonemes = functools.lru_cache(2048)(self._phonemes)
        self._usual_level_db: float | None = None

    def speak(self, text: str, rate: float = 1.0) -> Speech:
        return self._whole(self._begin(text, rate))

    def speak_promptly(self, text: str, rate: float = 1.0) -> Iterator[Speech]:
        piece = self._begin(text, rate)
        # Where the opening ends depends on the machine's speed, which a steady voice must not show.
        opening = piece.opening(self._usual_level_db) if self._noise else None
        if opening:
            yield opening
        yield self._whole(piece)

    def _whole(self, piece: Piece) -> Speech:
        speech = piece.rest()
        if piece.level_db is not None:
            known = self._usual_level_db
            share = min(_LEVEL_SHARE_PER_S * speech.duration_s, 0.5)
            self._usual_level_db = (
                piece.level_db if known is None else known + share * (piece.level_db - known)
            )
        return speech

    def _begin(self, text: str, rate: float) -> Piece:
        readings = read_aloud(text, self._language)
        phonemes = self._phonemes(said(readings, self._language))
        config = self._config
        scales = [
            config.noise_scale * self._noise,
            config.length_scale / rate,
            config.noise_w_scale * self._noise,
        ]
        ids = self._piper.phonemes_to_ids(phonemes)
        sounding = (
            self._network.begin(ids, scales, self._speaker) if any(map(str.isalpha, phonemes)) else None
        )
        # Piper puts a start mark first, and a padding id after that and after each phoneme.
        last_ids = np.cumsum([1, *(len(config.phoneme_id_map[phoneme]) + 1 for phoneme in phonemes)])

        def time_words(ends_s: np.ndarray) -> tuple[Word, ...]:
            alone = [self._word_phonemes(said([reading], self._language).strip()) for reading in readings]
            return timed(readings, word_spans(alone, phonemes, ends_s[last_ids]))

        return Piece(sounding, len(ids), config.sample_rate, time_words, pause_after(text, rate))

    def _phonemes(self, spoken: str) -> list[str]:
        known = self._config.phoneme_id_map
        with ESPEAK:
            sentences = self._piper.phonemize(spoken) if spoken.strip() else []
        return [phoneme for sentence in sentences for phoneme in (" ", *sentence) if phoneme in known][1:]
