"""microWakeWord: its package's own models, and the owner's."""

import json
import os
import weakref
from dataclasses import dataclass
from pathlib import Path

import pymicro_wakeword as micro

from heedful.config.tables import read_text
from heedful.errors import ConfigError

BUILT_IN = {path.stem.replace("_", " "): path for path in Path(micro.__file__).parent.glob("models/*.json")}
MAX_MODEL_BYTES = 5_000_000
_BANDS = 40


@dataclass(frozen=True)
class Manifest:
    """The defaults are those of the makers' models."""

    file: Path
    cutoff: float = 0.97
    window: int = 5


def read_manifest(path: Path) -> Manifest:
    """`path` is the manifest, or the model itself, which may have none beside it."""
    is_manifest, beside = path.suffix.lower() == ".json", path.with_suffix(".json")
    if not is_manifest and not beside.exists():
        return Manifest(path)
    source = path if is_manifest else beside
    try:
        written = json.loads(read_text(source))
        tuning = written["micro"]
        if written.get("version") == 1 or tuning.get("feature_step_size", 10) != 10:
            raise ConfigError(f"wake.models: {source} is of microWakeWord's first version; use a v2 model")
        # A manifest made for ESPHome may give an address, with the model saved beside it.
        file = path.parent / written["model"].rpartition("/")[2] if is_manifest else path
        manifest = Manifest(file, float(tuning["probability_cutoff"]), int(tuning["sliding_window_size"]))
    except (ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError) as error:
        raise ConfigError(
            f"wake.models: {source} is no microWakeWord manifest; it must be JSON with `model`, "
            "and `probability_cutoff` and `sliding_window_size` under `micro`"
        ) from error
    if not (0 < manifest.cutoff <= 1 and 1 <= manifest.window <= 100):
        raise ConfigError(
            f"wake.models: in {source}, probability_cutoff must be 0 to 1 and sliding_window_size 1 to 100"
        )
    return manifest


class Detector(micro.MicroWakeWord):
    """The package crashes the process on a file that is no model, and opens the file again at every reset.
    So this checks it first, and works from a copy in memory."""

    def __init__(self, manifest: Manifest) -> None:
        self.model = self.interpreter = None
        self._file = manifest.file
        self._copy = os.memfd_create("wake word")
        weakref.finalize(self, os.close, self._copy).atexit = False
        try:
            with manifest.file.open("rb") as file:
                content = file.read(MAX_MODEL_BYTES + 1)
        except OSError as error:
            raise ConfigError(f"wake.models: {manifest.file} cannot be read ({error.strerror})") from error
        if len(content) > MAX_MODEL_BYTES:
            raise ConfigError(f"wake.models: {manifest.file} is over the limit of {MAX_MODEL_BYTES:,} bytes")
        os.write(self._copy, content)
        super().__init__(
            manifest.file.stem,
            wake_word="",
            tflite_model=manifest.file,
            probability_cutoff=manifest.cutoff,
            sliding_window_size=manifest.window,
            trained_languages=[],
            libtensorflowlite_c_path=next(Path(micro.__file__).parent.glob("lib/*tensorflowlite_c.*")),
        )

    def _load_model(self) -> None:
        if not self.model_path.startswith(b"/proc/self/"):
            self.model_path = f"/proc/self/fd/{self._copy}".encode()
            if not self._is_micro_wake_word():
                raise ConfigError(
                    f"wake.models: {self._file} is damaged, or is no microWakeWord model (openWakeWord's and "
                    "Porcupine's do not work); download the .tflite file itself again"
                )
        super()._load_model()

    def _is_micro_wake_word(self) -> bool:
        lib = self.lib
        self.model = lib.TfLiteModelCreateFromFile(self.model_path)
        self.interpreter = self.model and lib.TfLiteInterpreterCreate(self.model, None)
        try:
            if not self.interpreter or lib.TfLiteInterpreterAllocateTensors(self.interpreter):
                return False
            given = lib.TfLiteInterpreterGetInputTensor(self.interpreter, 0)
            answer = lib.TfLiteInterpreterGetOutputTensor(self.interpreter, 0)
            # A byte for each band of each frame goes in, and one byte comes out.
            return bool(
                given
                and answer
                and lib.TfLiteTensorByteSize(given) == _BANDS * lib.TfLiteTensorDim(given, 1)
                and lib.TfLiteTensorByteSize(answer) == 1
            )
        finally:
            self.close()
