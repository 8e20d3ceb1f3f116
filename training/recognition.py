"""Measures the configured recognisers on a corpus's real recordings.

python -m training.recognition CORPUS --config FILE [--noise CORPUS]
"""

import argparse
import csv
import resource
import time
from pathlib import Path

import numpy as np
from rapidfuzz.distance import Levenshtein

from heedful.audio.files import read_audio
from heedful.audio.samples import RATE
from heedful.bench.barge_in.transcripts import plain_words
from heedful.config.settings import load_settings
from heedful.config.word_lists import load_lexicon
from heedful.hearing.recognisers import for_requests, load_recogniser
from heedful.languages import load

SHORT = 3  # syllables


def clips(corpus, wanted):
    with (corpus / "manifest.csv").open(encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file) if wanted(row)]
    return [(row, np.pad(read_audio(corpus / row["path"]), RATE // 8)) for row in rows]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--config", type=Path)
    parser.add_argument("--noise", type=Path, help="a corpus with coughs and the like, of kind `nonspeech`")
    parser.add_argument("--every", type=int, default=1, help="take only every so many sentences and noises")
    arguments = parser.parse_args()
    settings = load_settings(arguments.config)
    language, lexicon = settings.language, load_lexicon(settings)

    def syllables(text):
        return [token.word for token in load(language).spelling.tokenise(plain_words(text, language))]

    spoken = clips(arguments.corpus, lambda row: row["language"] == language)
    words = [
        clip for clip in spoken if len(syllables(clip[0]["text"])) <= SHORT and clip[0]["kind"] != "request"
    ]
    sentences = [clip for clip in spoken if "sentence" in clip[0]["path"]][:: arguments.every]
    noises = clips(arguments.noise, lambda row: row["kind"] == "nonspeech") if arguments.noise else []
    before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    recogniser = load_recogniser(settings)
    for name, hearer, chosen in (
        ("sentences", for_requests(recogniser), sentences),
        ("words, as a turn", for_requests(recogniser), words),
        ("words, over a reply", recogniser, words),
    ):
        if not chosen:
            continue
        began = time.process_time()
        pairs = [(row["text"], hearer.transcribe(None, audio, True)) for row, audio in chosen]
        cpu_s, seconds = time.process_time() - began, sum(len(audio) for _, audio in chosen) / RATE
        compared = [(syllables(truth), syllables(text)) for truth, text in pairs]
        wrong, count = sum(Levenshtein.distance(*pair) for pair in compared), sum(len(a) for a, _ in compared)
        print(
            f"{hearer.name}, {len(chosen)} {name}: {wrong} of {count} syllables wrong ({wrong / count:.1%}), "
            f"{sum(a == b for a, b in compared)} exact; CPU {cpu_s / len(chosen):.2f} s each, "
            f"{cpu_s / seconds:.2f} s a second"
        )
        print(
            *(f"  {truth} -> {text}" for (truth, text), (a, b) in zip(pairs, compared, strict=True) if a != b)
        )
    if noises := noises[1 :: arguments.every]:
        turns = [for_requests(recogniser).transcribe(None, audio, True) for _, audio in noises]
        over = [recogniser.transcribe(None, audio, True) for _, audio in noises]
        yes = sum(
            load(language).read_answer(load(language).spelling.tokenise(text), "") == "yes" for text in turns
        )
        stops = sum(lexicon.read(text).leads is not None for text in over)
        print(f"{len(noises)} noises: {sum(map(bool, turns))} have words, {yes} a yes; {stops} stop a reply")
    print(
        f"Memory at its peak: {(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before) // 1024} MB more"
    )


if __name__ == "__main__":
    main()
