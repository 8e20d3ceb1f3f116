"""`python -m training.reader TRAIN.csv` trains the English reader. It needs torch and transformers.

The rows are crowd workers' requests from CLINC150, MASSIVE, HWU64, TOPv2, Snips and Home Assistant's intents
(docs/understanding.md has the credits), and `wordings.csv`, which is model-written and model-labelled and
covers the skills that those lack.
"""

import argparse
import random
from collections import defaultdict
from pathlib import Path

import torch

from heedful.languages import words_of
from heedful.languages.word_pieces import piece_ids
from training.reader.examples import OWN_WORDINGS, is_held_out, is_ours, read, varied
from training.reader.network import Network, batched, export, fit, kept_pieces

EPOCHS, RATE = 4, 1.5e-4
SHARE_OF_OTHERS = 0.55  # of the out-of-scope rows in each epoch: they outnumber the rest four to one
MODEL = Path(__file__).parents[2] / "daemon/heedful/languages/en/reader.onnx"


def batches(rows, ids, labels, rng):
    sizes = defaultdict(int)
    for _, label in rows:
        sizes[label] += 1
    by_length = defaultdict(list)
    for text, label in rows:
        repeats = (2 if sizes[label] < 80 else 1) if is_ours(label) else rng.random() < SHARE_OF_OTHERS
        for _ in range(repeats):
            pieces = piece_ids(varied(text, label, rng), ids)
            by_length[len(pieces)].append((pieces, labels.index(label)))
    return batched(by_length, rng)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", type=Path)
    parser.add_argument("--out", type=Path, default=MODEL)
    parser.add_argument("--hold-out", action="store_true", help="leave out a tenth, to choose thresholds on")
    arguments = parser.parse_args()
    rng = random.Random(0)
    torch.manual_seed(0)
    rows = [row for row in read(arguments.rows) if not (arguments.hold_out and is_held_out(row[0]))]
    rows += read(OWN_WORDINGS)
    labels = sorted({label for _, label in rows})
    pieces = kept_pieces(words_of(text) for text, _ in rows)
    ids = {piece: number for number, piece in enumerate(pieces)}
    network = Network(pieces, labels).train()
    work = [batch for _ in range(EPOCHS) for batch in batches(rows, ids, labels, rng)]
    fit(network, work, RATE)
    export(network, {"labels": labels, "pieces": list(pieces)}, arguments.out)


if __name__ == "__main__":
    main()
