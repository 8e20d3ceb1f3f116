"""A pack's own model: logistic regression over runs of syllables."""

from collections import Counter

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.linear_model import LogisticRegression

from heedful.languages.syllabic.reader import features
from heedful.replies.repertoire.labels import INTENTS

FIT = 150.0  # the inverse of the penalty on the weights, chosen on the held-out tenth
OURS_WEIGH = 2.0


def train(rows, sound, path):
    found = [features(words, sound) for words, _ in rows]
    labels = [label for _, label in rows]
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
        path,
        features=np.array(kept, np.uint32),
        weights=np.round(model.coef_.T / scale).astype(np.int8),
        scale=scale,
        bias=model.intercept_,
        labels=model.classes_,
    )
