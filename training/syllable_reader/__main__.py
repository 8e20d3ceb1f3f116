"""`python -m training.syllable_reader zh TRAIN.csv` trains a syllabic pack's reader. It needs scikit-learn.

The rows are people's requests from MASSIVE, ParaKQC and Home Assistant's intents (docs/languages.md has the
credits). `zh.toml` and `ko.toml` here, which are model-written and model-labelled, cover what those lack.
"""

import argparse
import random
from collections import Counter
from pathlib import Path

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.linear_model import LogisticRegression

from heedful.languages import current, in_force, words_of
from heedful.languages.syllabic.reader import features
from heedful.replies.repertoire.labels import INTENTS
from training.reader.examples import is_held_out, read
from training.syllable_reader.examples import own_rows

PACKS = Path(__file__).parents[2] / "daemon/heedful/languages"
FIT = 150.0  # the inverse of the penalty on the weights, chosen on the held-out tenth
OURS_WEIGH = 2.0


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("language")
    parser.add_argument("rows", type=Path)
    parser.add_argument("--hold-out", action="store_true", help="leave out a tenth, to choose thresholds on")
    arguments = parser.parse_args()
    rows = read(arguments.rows, arguments.language)
    rows = [row for row in rows if not (arguments.hold_out and is_held_out(row[0]))]
    with in_force(arguments.language):
        rows += own_rows(arguments.language, rows, random.Random(0))
        found = [features(words_of(text), current().reader.sound) for text, _ in rows]
    labels = [label for _, label in rows]
    if lacking := INTENTS.keys() - set(labels):
        parser.error(f"no row has the label {', '.join(sorted(lacking))}")
    kept = sorted(each for each, count in Counter(each for row in found for each in row).items() if count > 1)
    columns = {feature: column for column, feature in enumerate(kept)}
    cells = [
        (len(row) ** -0.5, at, columns[each])
        for at, row in enumerate(found)
        for each in row
        if each in columns
    ]
    values, *places = zip(*cells, strict=True)
    table = csr_matrix((values, places), (len(rows), len(kept)), np.float32)
    weights = [OURS_WEIGH if label in INTENTS else 1.0 for label in labels]
    model = LogisticRegression(C=FIT, solver="newton-cg", tol=1e-5).fit(table, labels, weights)
    scale = np.abs(model.coef_).max() / 127
    np.savez_compressed(
        PACKS / arguments.language / "reader.npz",
        features=np.array(kept, np.uint32),
        weights=np.round(model.coef_.T / scale).astype(np.int8),
        scale=scale,
        bias=model.intercept_,
        labels=model.classes_,
    )


if __name__ == "__main__":
    main()
