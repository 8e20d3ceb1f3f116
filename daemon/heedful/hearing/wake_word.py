"""The wake word engines: Porcupine, and microWakeWord where that can't load or isn't wanted."""

import ctypes
import importlib.util
import logging
import platform
import weakref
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
    phrase: str  # what it listens for

    def hear(self, audio: Samples) -> bool:
        """Whether the wake word has just ended."""

    def reset(self) -> None: ...


def _same_word(wanted: str, offered: list[str], engine: str) -> str:
    """The greeting is optional: "hey jarvis" finds "jarvis", and the reverse."""
    for name in offered:
        if tokens(name)[-1] == tokens(wanted)[-1]:
            return name
    known = ", ".join(sorted(name.replace("_", " ") for name in offered))
    raise ConfigError(f"wake.word: {engine} does not know {wanted!r}; it knows {known}")


class Porcupine:
    """Binds pvporcupine's library directly, because the package's import refuses a Pi 5's CPU."""

    name: EngineName = "porcupine"
    _FRAME_BYTES = 2 * 512

    def __init__(self, settings: WakeSettings) -> None:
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
        self.phrase = _same_word(settings.word, list(keywords), "Porcupine")
        self._library = ctypes.CDLL(str(root / "lib" / system / cpu / "libpv_porcupine.so"))
        self._handle = ctypes.c_void_p()
        status = self._library.pv_porcupine_init(
            bytes(root / "lib/common/porcupine_params.pv"),
            1,
            (ctypes.c_char_p * 1)(bytes(keywords[self.phrase])),
            (ctypes.c_float * 1)(settings.sensitivity),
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
            woke |= self._found[0] >= 0
        return woke


class MicroWakeWord:
    name: EngineName = "microwakeword"

    def __init__(self, settings: WakeSettings) -> None:
        import pymicro_wakeword as micro

        name = _same_word(settings.word, [model.value for model in micro.Model], "microWakeWord")
        self.phrase = name.replace("_", " ")
        self._model = micro.MicroWakeWord.from_builtin(micro.Model(name))
        self._features = micro.MicroWakeWordFeatures()
        # Each model comes with a tuned cut-off, which the default sensitivity leaves as it is.
        slack = (1 - self._model.probability_cutoff) * 10 ** (
            2 * (settings.sensitivity - WakeSettings.sensitivity)
        )
        self._model.probability_cutoff = max(0.3, 1 - slack)

    def reset(self) -> None:
        self._model.reset()
        self._features.reset()

    def hear(self, audio: Samples) -> bool:
        woke = False
        for features in self._features.process_streaming(to_pcm16(audio).tobytes()):
            woke |= bool(self._model.process_streaming(features))
        if woke:
            self._model.reset()  # or it fires again on every frame that follows
        return woke


def load_wake_word(settings: WakeSettings) -> WakeWord:
    if settings.engine == "microwakeword":
        return MicroWakeWord(settings)
    try:
        return Porcupine(settings)
    except (OSError, ConfigError) as error:
        if settings.engine == "porcupine":
            if isinstance(error, ConfigError):
                raise
            raise HeedfulError(
                f'Porcupine cannot load ({error}); set wake.engine = "microwakeword"'
            ) from error
        why_not = error
    try:
        engine = MicroWakeWord(settings)
    except ConfigError as error:
        raise ConfigError(f"{why_not}\n{error}") from error
    log.warning("using microWakeWord: %s", why_not)
    return engine
