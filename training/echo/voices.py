"""Synthetic speech for both ends of a scene, cached as sound files."""

import io
import subprocess
from itertools import cycle
from pathlib import Path

import numpy as np
import onnxruntime
import soundfile
from piper import PiperVoice

from heedful.audio.files import read_audio, write_audio
from heedful.audio.samples import RATE, Samples, resample

PIPER_VOICES = ("en_US-ljspeech-medium", "en_US-john-medium")
ESPEAK_VOICES = ("en-us", "en-gb+f3", "ko", "cmn+f2", "de+m3", "es+f4")
SENTENCES = (Path(__file__).parent / "sentences.txt").read_text().splitlines()


def piper_speech(models: Path, cache: Path, name: str, *, tuning: bool) -> list[Samples]:
    """A quarter of the sentences is held back for measuring."""
    folder = cache / name
    paths = [folder / f"{index}.flac" for index in range(len(SENTENCES))]
    if not paths[-1].exists():
        folder.mkdir(parents=True, exist_ok=True)
        model = models / name / f"{name}.onnx"
        voice = PiperVoice.load(model)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        voice.session = onnxruntime.InferenceSession(model, options)
        for path, sentence in zip(paths, SENTENCES, strict=True):
            audio = np.concatenate([part.audio_float_array for part in voice.synthesize(sentence)])
            write_audio(path, resample(audio, voice.config.sample_rate, RATE))
    return [read_audio(path) for index, path in enumerate(paths) if (index % 4 != 0) == tuning]


def espeak(text: str, voice: str) -> Samples:
    wav = subprocess.run(["espeak-ng", "--stdout", "-v", voice, text], check=True, capture_output=True).stdout
    audio, rate = soundfile.read(io.BytesIO(wav), dtype="float32")
    return resample(audio, rate, RATE)


def espeak_speech() -> list[Samples]:
    return [espeak(sentence, voice) for sentence, voice in zip(SENTENCES, cycle(ESPEAK_VOICES))]
