"""`python -m training.talk_spotter CORPUS` makes `talk_spotter.npz`. It needs torch, scipy and espeak-ng."""

import argparse
from pathlib import Path

import numpy as np
from tqdm import trange

from heedful.config.settings import Settings
from heedful.hearing.moonshine import Encoder
from heedful.hearing.recognisers import MOONSHINE
from heedful.hearing.talk_spotter import KINDS, WEIGHTS, frames_of
from heedful.models.catalogue import locate
from training.echo.material import RESTRICTED_SOURCES, is_tuning
from training.sound_judge.examples import read_rows
from training.talk_spotter import mixtures, network

EXAMPLES = 12_500


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    corpus, settings, rng = parser.parse_args().corpus, Settings(), np.random.default_rng(0)
    rows = read_rows(corpus, lambda row: is_tuning(row) and row["source"] not in RESTRICTED_SOURCES)
    mixer = mixtures.Mixer(mixtures.recorded(rows), mixtures.synthetic(settings, rng), rng)
    encoder = Encoder(locate(MOONSHINE, settings.models))
    examples, labels = [], []
    for _ in trange(EXAMPLES, disable=None):
        audio, kind = mixer.make()
        examples.append(frames_of(encoder, audio).astype(np.float16))
        labels.append(KINDS.index(kind))
    np.savez(WEIGHTS, **network.train(np.array(examples), np.array(labels)))


if __name__ == "__main__":
    main()
