"""The wake word engines: Porcupine, and microWakeWord where that can't load or isn't wanted."""

import ctypes
import importlib.util
import logging
import platform
import weakref
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Literal, Protocol

from heedful.audio._native import pcm16_bytes
from heedful.audio.samples import RATE, Samples, silence, to_pcm16
from heedful.config.hearing import WakeSettings
from heedful.conversation.lexicon import tokens
from heedful.errors import ConfigError, HeedfulError

log = logging.getLogger(__name__)


EngineName = Literal["porcupine", "microwakeword"]


class WakeWord(Protocol):
    name: EngineName
    phrases: dict[str, str]  # what it listens for, by the configured word: "jarvis" for "hey jarvis"
    phrase: str  # the first of them
    heard: str  # the configured word that woke it last

    def hear(self, audio: Samples) -> bool:
        """Whether a wake word has just ended."""

    def reset(self) -> None: ...


def word_heard(listener: object) -> str:
    """The configured wake word that an engine or the second opinion found last, or "" if it doesn't say."""
    return str(getattr(listener, "heard", ""))


class _UnknownWord(ConfigError):
    pass


def _find(wanted: str, offered: list[str]) -> str | None:
    """The greeting is optional: "hey jarvis" finds "jarvis", and the reverse."""
    alike = [name for name in offered if tokens(name)[-1] == tokens(wanted)[-1]]
    return max(alike, key=lambda name: tokens(name) == tokens(wanted), default=None)


def _same_word(wanted: str, offered: list[str], engine: str, settings: WakeSettings) -> str:
    if name := _find(wanted, offered):
        return name
    key = "word" if wanted == settings.word else "also" if wanted in settings.also else "languages"
    raise _UnknownWord(
        f"wake.{key}: {engine} does not know {wanted!r}; "
        f"it knows {', '.join(sorted(offered))}. Any other needs a model of its own under [wake.models]"
    )


def _porcupine_files() -> tuple[Path, dict[str, Path]]:
    """This machine's library, and the keywords."""
    spec = importlib.util.find_spec("pvporcupine")
    if spec is None or spec.origin is None:
        raise OSError("pvporcupine is not installed")
    root = Path(spec.origin).parent
    system, cpu = ("linux", "x86_64")
    if platform.machine() == "aarch64":
        system, cpu = ("raspberry-pi", "cortex-a72-aarch64")
    keywords = {
        path.stem.split("_")[0]: path for path in root.glob(f"resources/keyword_files/{system}/*.ppn")
    }
    return root / "lib" / system / cpu / "libpv_porcupine.so", keywords


class Porcupine:
    """Binds pvporcupine's library directly, because the package's import refuses a Pi 5's CPU."""

    name: EngineName = "porcupine"
    _FRAME_BYTES = 2 * 512

    def __init__(self, settings: WakeSettings, words: Sequence[str] = ()) -> None:
        library, keywords = _porcupine_files()
        self._words = list(words or settings.words)
        self.phrases = {word: _same_word(word, list(keywords), "Porcupine", settings) for word in self._words}
        self.phrase, self.heard = self.phrases[self._words[0]], ""
        self._library = ctypes.CDLL(str(library))
        self._handle = ctypes.c_void_p()
        count = len(self._words)
        status = self._library.pv_porcupine_init(
            bytes(library.parents[2] / "common/porcupine_params.pv"),
            count,
            (ctypes.c_char_p * count)(*(bytes(keywords[phrase]) for phrase in self.phrases.values())),
            (ctypes.c_float * count)(*[settings.sensitivity] * count),
            ctypes.byref(self._handle),
        )
        if status:
            raise OSError(f"Porcupine failed to start, with status {status}")
        delete = weakref.finalize(self, self._library.pv_porcupine_delete, self._handle)
        delete.atexit = False  # the capture thread may still be using it
        self._pending = b""
        self._found = (ctypes.c_int * 1)(-1)

    def reset(self) -> None:
        """Silence washes out what it has heard. Starting it afresh would leak a file descriptor."""
        self.hear(silence(2 * RATE))
        self._pending = b""

    def hear(self, audio: Samples) -> bool:
        self._pending += pcm16_bytes(audio)
        woke = False
        while len(self._pending) >= self._FRAME_BYTES:
            self._library.pv_porcupine_process(self._handle, self._pending, self._found)  # reads one frame
            self._pending = self._pending[self._FRAME_BYTES :]
            if self._found[0] >= 0:
                woke, self.heard = True, self._words[self._found[0]]
        return woke


class MicroWakeWord:
    name: EngineName = "microwakeword"

    def __init__(self, settings: WakeSettings, words: Sequence[str] = ()) -> None:
        from pymicro_wakeword import MicroWakeWordFeatures

        from heedful.hearing.micro_wake_word import BUILT_IN, Detector, read_manifest

        self.heard = ""
        self.phrases: dict[str, str] = {}
        self._detectors = {}
        self._features = MicroWakeWordFeatures()
        for word in words or settings.words:
            own = settings.model_of(word)
            self.phrases[word] = word if own else _same_word(word, list(BUILT_IN), "microWakeWord", settings)
            manifest = read_manifest(own or BUILT_IN[self.phrases[word]])
            # Each model comes with a tuned cut-off, which the default sensitivity leaves as it is.
            slack = (1 - manifest.cutoff) * 10 ** (2 * (settings.sensitivity - WakeSettings.sensitivity))
            self._detectors[word] = Detector(replace(manifest, cutoff=max(0.3, 1 - slack)))
        self.phrase = next(iter(self.phrases.values()))

    def reset(self) -> None:
        for detector in self._detectors.values():
            detector.reset()
        self._features.reset()

    def hear(self, audio: Samples) -> bool:
        heard = [
            word
            for features in self._features.process_streaming(to_pcm16(audio).tobytes())
            for word, detector in self._detectors.items()
            if detector.process_streaming(features)
        ]
        if heard:
            self.heard = heard[0]
            for detector in self._detectors.values():
                detector.reset()  # or it fires again on every frame that follows
        return bool(heard)


class BothEngines:
    """For words that neither engine has all of. It goes by the name of the one with the main word."""

    def __init__(self, main: WakeWord, other: WakeWord) -> None:
        self.name, self.phrase, self.heard = main.name, main.phrase, ""
        self.phrases = main.phrases | other.phrases
        self._engines = main, other

    def reset(self) -> None:
        for engine in self._engines:
            engine.reset()

    def hear(self, audio: Samples) -> bool:
        woken = [engine for engine in self._engines if engine.hear(audio)]
        if woken:
            self.heard = woken[0].heard
        return bool(woken)


def load_wake_word(settings: WakeSettings) -> WakeWord:
    """Porcupine takes the words that it knows and microWakeWord the rest, unless the settings name one."""
    porcupine, why_not = None, ""
    wanted = [word for word in settings.words if not settings.model_of(word)]
    try:
        if wanted and settings.engine == "auto":
            known = list(_porcupine_files()[1])
            why_not = f"Porcupine knows {', '.join(sorted(known))}"
            wanted = [word for word in wanted if _find(word, known)]
        if wanted and settings.engine != "microwakeword":
            porcupine = Porcupine(settings, wanted)
    except OSError as error:
        why_not = f"Porcupine cannot load ({error})"
        if settings.engine == "porcupine":
            raise HeedfulError(f'{why_not}; set wake.engine = "microwakeword"') from error
        log.warning("using microWakeWord: %s", why_not)
    rest = [word for word in settings.words if not (porcupine and word in wanted)]
    if porcupine and not rest:
        return porcupine
    try:
        micro = MicroWakeWord(settings, rest)
    except _UnknownWord as error:
        raise ConfigError(f"{why_not}\n{error}".strip()) from error
    if porcupine is None:
        return micro
    return BothEngines(porcupine, micro) if settings.word in wanted else BothEngines(micro, porcupine)
