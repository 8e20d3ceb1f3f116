"""Piper, with word times."""

import functools
import json
from pathlib import Path

import numpy as np
from piper import PiperConfig, PiperVoice
from piper.config import PhonemeType

from heedful.audio.samples import Samples, silence
from heedful.config.settings import Settings
from heedful.config.tables import read_text
from heedful.config.voice import VoiceSettings
from heedful.conversation.heard import Word
from heedful.errors import ConfigError, HeedfulError
from heedful.models.catalogue import default_for, entry, locate
from heedful.speaking.loudness import at_speaking_level, sounding_span
from heedful.speaking.network import Network
from heedful.speaking.phrases import Remembering
from heedful.speaking.readings import read_aloud
from heedful.speaking.speech import Speech, Voice
from heedful.speaking.word_times import word_spans

_SENTENCE_PAUSE_S = 0.28
_CLAUSE_PAUSE_S = 0.12


def load_voice(settings: Settings, name: str | None = None, steady: bool = False) -> Voice:
    """The configured voice, or the catalogue's `name`. A steady one always says a text the same way."""
    if settings.voice.file and not name:
        path, fix = settings.voice.file, "check voice.file"
    else:
        name = name or settings.voice.model or default_for("voice", settings.language)
        if not name:
            raise ConfigError(
                f"the catalogue has no voice for language {settings.language!r}; "
                "set voice.file to a Piper voice's .onnx file"
            )
        if entry(name).job != "voice":
            raise ConfigError(f"voice.model: {name} is not a voice; `heedful models` lists them")
        path = locate(name, settings.models) / entry(name).needs[0]
        fix = f"run `heedful models fetch {name}`"
    try:
        voice = _Piper(path, settings.voice, steady)
        voice.speak("1.")  # the first call holds the GIL long enough to starve the sound card
    except Exception as error:  # onnx, onnxruntime and Piper share no base class for a bad file
        raise HeedfulError(f"the voice {path} cannot be loaded ({error}); {fix}") from error
    return Remembering(voice, settings.voice.cache_s) if settings.voice.cache_s else voice


class _Piper:
    def __init__(self, path: Path, settings: VoiceSettings, steady: bool) -> None:
        self._config = PiperConfig.from_dict(json.loads(read_text(Path(f"{path}.json"))))
        if self._config.phoneme_type not in (PhonemeType.ESPEAK, PhonemeType.TEXT):
            raise ValueError("it needs a phonemiser other than espeak-ng, which would download models")
        self._piper = PiperVoice(None, self._config)  # only for its phonemes
        self._network = Network(path, settings.threads)
        self._language = self._config.espeak_voice.partition("-")[0]
        self._speaker = min(settings.speaker, self._config.num_speakers - 1)
        self._noise = 0.0 if steady else 1.0
        self._word_phonemes = functools.lru_cache(2048)(self._phonemes)

    def speak(self, text: str, rate: float = 1.0) -> Speech:
        readings = read_aloud(text, self._language)
        phonemes = self._phonemes("".join(reading.spoken + reading.space for reading in readings))
        sample_rate = self._config.sample_rate
        audio, edges = self._synthesise(phonemes, rate)
        first, last = sounding_span(audio, sample_rate)
        times = (np.clip(edges, first, last) - first) / sample_rate
        spans = word_spans([self._word_phonemes(reading.spoken) for reading in readings], phonemes, times)
        words = tuple(
            Word(reading.text, start, end, reading.difference, reading.space)
            for reading, (start, end) in zip(readings, spans, strict=True)
        )
        ends_sentence = text.rstrip(" \"'”’)").endswith(tuple(".!?…。！？"))
        pause = silence(int(sample_rate * (_SENTENCE_PAUSE_S if ends_sentence else _CLAUSE_PAUSE_S) / rate))
        return Speech(
            np.concatenate([at_speaking_level(audio[first:last], sample_rate), pause]), sample_rate, words
        )

    def _phonemes(self, spoken: str) -> list[str]:
        known = self._config.phoneme_id_map
        sentences = self._piper.phonemize(spoken) if spoken.strip() else []
        return [phoneme for sentence in sentences for phoneme in (" ", *sentence) if phoneme in known][1:]

    def _synthesise(self, phonemes: list[str], rate: float) -> tuple[Samples, np.ndarray]:
        """The audio, and the sample at which each phoneme starts and the last one ends."""
        if not any(map(str.isalpha, phonemes)):
            return silence(0), np.zeros(len(phonemes) + 1)
        config = self._config
        scales = [
            config.noise_scale * self._noise,
            config.length_scale / rate,
            config.noise_w_scale * self._noise,
        ]
        audio, ends = self._network.run(self._piper.phonemes_to_ids(phonemes), scales, self._speaker)
        # Piper puts a start mark first, and a padding id after that and after each phoneme.
        last_ids = np.cumsum([1, *(len(config.phoneme_id_map[phoneme]) + 1 for phoneme in phonemes)])
        return audio, ends[last_ids]
