"""`python -m training.sound_judge train|measure CORPUS`. Training also needs torch, scipy and espeak-ng."""

import argparse
from collections import defaultdict
from pathlib import Path

import numpy as np
from tqdm import tqdm

from heedful.config.settings import Settings
from heedful.config.word_lists import load_lexicon
from heedful.hearing.moonshine import Encoder
from heedful.hearing.recognisers import MOONSHINE
from heedful.hearing.sound_judge import KINDS, WEIGHTS, SoundJudge
from heedful.models.catalogue import locate
from training.echo.material import RESTRICTED_SOURCES, is_tuning
from training.sound_judge.examples import UNSEEN, Surroundings, piper_said, read_rows, recorded, synthetic

SETTINGS = Settings()
# Examples made of each sound, so that real voices outweigh made ones.
REPEATS = {"made": 5, "espeak": 4, "piper": 10, "ovos-community": 40, "sdap": 50}
REPEATS_OF_A_CLIP, REPEATS_OF_A_CUTTING = 24, 8


def train(corpus, encoder, rng):
    from training.sound_judge import network

    rows = read_rows(corpus, lambda row: is_tuning(row) and row["source"] not in RESTRICTED_SOURCES)
    surroundings = Surroundings(SETTINGS, rows, load_lexicon(SETTINGS))
    examples, labels = [], []
    for source in tqdm([*recorded(rows, rng, laughs=True), *synthetic(SETTINGS, rng)], disable=None):
        for number in range(
            REPEATS.get(source.origin, REPEATS_OF_A_CLIP) if source.text else REPEATS_OF_A_CUTTING
        ):
            if made := surroundings.example(source, rng, vary=number % 4 > 0):
                examples.append(encoder.encode(made[0]).astype(np.float16))
                labels.append(KINDS.index(source.kind))
    np.savez(WEIGHTS, **network.train(examples, np.array(labels)))


def measure(corpus, encoder, rng):
    """For each source and kind of the other half of the speakers, what the sounds were taken for."""
    rows = read_rows(corpus, lambda row: not is_tuning(row))
    surroundings = Surroundings(SETTINGS, rows, load_lexicon(SETTINGS))
    judge = SoundJudge(encoder)
    taken_for = defaultdict(lambda: np.zeros(len(KINDS), int))
    for source in [*recorded(rows, rng), *piper_said(SETTINGS, UNSEEN)]:
        for _ in range(4 if source.text else 0):
            if (made := surroundings.example(source, rng, vary=False)) and (made[2] or made[1] >= 0.4):
                taken_for[source.origin, source.kind][np.argmax(list(vars(judge(made[0])).values()))] += 1
    print(f"{'source':28}{'kind':13}{'n':>5}" + "".join(f"{kind:>13}" for kind in KINDS))
    for (origin, kind), counts in sorted(taken_for.items()):
        print(f"{origin:28}{kind:13}{counts.sum():5}" + "".join(f"{n / counts.sum():13.0%}" for n in counts))


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("job", choices=["train", "measure"])
parser.add_argument("corpus", type=Path)
arguments = parser.parse_args()
job = train if arguments.job == "train" else measure
job(arguments.corpus, Encoder(locate(MOONSHINE, SETTINGS.models)), np.random.default_rng(0))
