"""The benchmark's voice: each sentence is synthesised once and kept on disk."""

import hashlib
import json
import os
import time
from collections.abc import Callable
from dataclasses import astuple
from pathlib import Path

import numpy as np

from heedful.audio.samples import RATE, resample
from heedful.conversation.heard import Word
from heedful.speaking.speech import Speech, Voice

PILOT = np.float32(1e-6)
"""Stands in for every silent sample, so that the loudspeaker's gain can be read in pauses too."""


class RecordedVoice(Voice):
    def __init__(self, voice: Voice, folder: Path, on_cost: Callable[[Speech, float], None]) -> None:
        """`on_cost` is told the CPU time that a sentence took when it was really synthesised."""
        self._voice = voice
        self._on_cost = on_cost
        self._kept: dict[str, tuple[Speech, float]] = {}
        self.given: list[Speech] = []
        # Another voice, or a change to how it speaks, gets another folder.
        sample = voice.speak("1, 2.")
        self._folder = (
            folder / hashlib.sha256(sample.audio.tobytes() + repr(sample.words).encode()).hexdigest()[:16]
        )
        self._folder.mkdir(parents=True, exist_ok=True)

    def speak(self, text: str, rate: float = 1.0) -> Speech:
        speech, cpu_s = self.recording(text, rate)
        self._on_cost(speech, cpu_s)
        self.given.append(speech)
        return speech

    def recording(self, text: str, rate: float = 1.0) -> tuple[Speech, float]:
        key = hashlib.sha256(f"{rate} {text}".encode()).hexdigest()[:24]
        if key not in self._kept:
            path = self._folder / f"{key}.npz"
            if not path.exists():
                self._record(text, rate, path)
            with np.load(path) as saved:
                words = tuple(Word(*fields) for fields in json.loads(str(saved["words"])))
                self._kept[key] = Speech(saved["audio"], RATE, words), float(saved["cpu_s"])
        return self._kept[key]

    def _record(self, text: str, rate: float, path: Path) -> None:
        began = time.process_time()
        speech = self._voice.speak(text, rate)
        cpu_s = time.process_time() - began
        audio = resample(speech.audio, speech.rate, RATE)
        words = json.dumps([astuple(word) for word in speech.words])
        unfinished = path.with_suffix(f".{os.getpid()}.npz")
        np.savez(unfinished, audio=np.where(np.abs(audio) < PILOT, PILOT, audio), words=words, cpu_s=cpu_s)
        unfinished.replace(path)
