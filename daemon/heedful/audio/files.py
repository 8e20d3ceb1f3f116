"""Sound files in and out."""

from pathlib import Path

import numpy as np
import soundfile
import soxr

from heedful.audio.samples import RATE, Samples, silence, to_pcm16
from heedful.errors import HeedfulError

MAX_SECONDS = 2 * 3600
_LOWEST_RATE = 1000
_VALUES_PER_READ = 1 << 20
_LOUDEST = 1e5  # float files may pass full scale, but squares must not overflow


def read_audio(path: Path) -> Samples:
    """Any file that libsndfile reads, mixed to mono at `RATE`. Values that are not numbers become 0."""
    if path.exists() and not path.is_file():
        raise HeedfulError(f"{path} is not a file; name a sound file, such as a WAV or FLAC")
    try:
        with path.open("rb") as stream, soundfile.SoundFile(stream.fileno(), closefd=False) as file:
            return _decode(file, path)
    except OSError as error:
        raise HeedfulError(f"cannot read {path}: {error.strerror}") from error
    except soundfile.LibsndfileError as error:
        reason = error.error_string.rstrip(".")
        raise HeedfulError(f"cannot read {path} as sound ({reason}); save it as WAV or FLAC") from error


def write_audio(path: Path, samples: Samples) -> None:
    """16-bit mono at `RATE`: FLAC if the name says so, else WAV."""
    container = "FLAC" if path.suffix.lower() == ".flac" else "WAV"
    try:
        with path.open("wb") as stream:
            pcm = to_pcm16(np.nan_to_num(samples))
            soundfile.write(stream.fileno(), pcm, RATE, "PCM_16", format=container, closefd=False)
    except OSError as error:
        raise HeedfulError(f"cannot write {path}: {error.strerror}") from error
    except soundfile.LibsndfileError as error:
        raise HeedfulError(f"cannot write {path}: {error.error_string} Is the disk full?") from error


def _decode(file: soundfile.SoundFile, path: Path) -> Samples:
    if file.samplerate < _LOWEST_RATE:
        raise HeedfulError(f"{path} has a sample rate of {file.samplerate} Hz; save it at {RATE} Hz")
    # Piece by piece, because a header can claim any length.
    resampler = None if file.samplerate == RATE else soxr.ResampleStream(file.samplerate, RATE, 1)
    pieces, frames = [], 0
    while len(piece := file.read(_VALUES_PER_READ // file.channels, "float32", always_2d=True)):
        frames += len(piece)
        if frames > MAX_SECONDS * file.samplerate:
            raise HeedfulError(f"{path} is longer than {MAX_SECONDS // 60} minutes; cut it shorter")
        mono = np.nan_to_num(piece, posinf=0, neginf=0).clip(-_LOUDEST, _LOUDEST).mean(axis=1)
        pieces.append(resampler.resample_chunk(mono) if resampler else mono)
    if resampler:
        pieces.append(resampler.resample_chunk(silence(0), last=True))
    if not any(len(piece) for piece in pieces):
        raise HeedfulError(f"{path} holds no sound; record or export it again")
    return np.concatenate(pieces, dtype=np.float32)
