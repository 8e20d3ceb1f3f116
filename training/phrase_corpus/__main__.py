"""`python -m training.phrase_corpus OUT [CORPUS]`: a synthetic corpus for `heedful bench`, with what the real
one lacks. It borrows CORPUS's rooms and noises."""

import argparse
import csv
import tomllib
from pathlib import Path

import numpy as np

from heedful.audio.files import write_audio
from heedful.audio.samples import RATE, resample, silence
from heedful.bench.barge_in.corpus import read_corpus
from heedful.config.settings import Settings
from heedful.speaking.piper_voice import load_voice

VOICES = ("en_US-john-medium", "en_US-ljspeech-medium")
LEAD_S = 0.1


def spoken_rows(folder, phrases, every_voice):
    for turn, name in enumerate(VOICES):
        voice = load_voice(Settings(), name, steady=True)
        for kind, texts in phrases.items():
            for number, text in enumerate(texts):
                if not every_voice and number % len(VOICES) != turn:
                    continue
                for rate in (0.9, 1.0, 1.1, 1.2, 1.3) if kind == "wake" else (1.1,):
                    speech, path = voice.speak(text, rate), f"{kind}-{number}-{rate}-{name}.wav"
                    audio = resample(speech.audio, speech.rate, RATE) / 2
                    write_audio(folder / path, np.concatenate([silence(round(LEAD_S * RATE)), audio]))
                    yield path, kind, text, name, LEAD_S, round(LEAD_S + speech.words[-1].end, 3)


def make_corpus(out, phrases, corpus=None, every_voice=True):
    out.mkdir(parents=True, exist_ok=True)
    rows = [
        ("path", "kind", "text", "speaker", "onset_s", "offset_s"),
        *spoken_rows(out, phrases, every_voice),
    ]
    if corpus:
        borrowed = read_corpus(corpus.resolve(), "en", "all").of_kind("rir", "noise")
        rows += [(clip.file, clip.kind) for clip in borrowed]
    with (out / "manifest.csv").open("w", encoding="utf-8", newline="") as manifest:
        csv.writer(manifest).writerows(rows)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path)
    parser.add_argument("corpus", type=Path, nargs="?")
    parser.add_argument("--phrases", type=Path, default=Path(__file__).with_name("phrases.toml"))
    arguments = parser.parse_args()
    phrases = tomllib.loads(arguments.phrases.read_text())
    make_corpus(arguments.out, phrases, arguments.corpus)


if __name__ == "__main__":
    main()
