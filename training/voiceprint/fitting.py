"""Fits the projection and the curve that `heedful.hearing.voiceprint` uses."""

import itertools

import numpy as np

from heedful.audio.samples import RATE, resample
from heedful.hearing.voiceprint import Voiceprint, evidence, unit

STRETCHES = (0.85, 1.0, 1.15)  # a voice played faster or slower is another person's
SHRINKAGE = 1.0
FOLDS = 4
CAUTION = 0.75  # the corpus has few kinds of voice and microphone, so a home will surprise the curve


def examples(speakers, rooms, encoder, rng):
    """For each voice, prints of the two halves of its speech, so that a pair never shares a sound."""
    for (number, (who, speech)), stretch in itertools.product(enumerate(speakers.items()), STRETCHES):
        if len(speech) < 0.9 * RATE:
            continue
        halves, home = np.array_split(resample(speech, RATE, RATE * stretch), 2), rooms.place()
        sides = [], []
        for side, _ in itertools.product((0, 1), range(5)):
            size = min(len(halves[side]), round(np.exp(rng.uniform(np.log(0.3 if side else 0.8), 1)) * RATE))
            start = rng.integers(len(halves[side]) - size + 1)
            place = home if rng.random() < 0.6 else rooms.place()
            if heard := encoder(rooms.heard(halves[side][start : start + size], place, bool(side))):
                sides[side].append(heard)
        yield {"fold": number % FOLDS, "kind": (who[0], stretch), "sides": sides}


def _projection(voices):
    """Whitens the differences within a voice."""
    groups = [np.array([each.vector for side in voice["sides"] for each in side]) for voice in voices]
    within = np.concatenate([group - group.mean(axis=0) for group in groups])
    spread, axes = np.linalg.eigh(within.T @ within / len(within))
    return np.concatenate(groups).mean(axis=0), axes / np.sqrt(spread / spread.mean() + SHRINKAGE)


def _trials(voices, centre, projection):
    """Only voices from one source are compared, or the microphone would give them away."""
    sides = [
        [[Voiceprint(unit((p.vector - centre) @ projection), p.seconds) for p in side] for side in v["sides"]]
        for v in voices
    ]
    for one, other in itertools.product(range(len(voices)), repeat=2):
        if voices[one]["kind"] == voices[other]["kind"]:
            for pair in itertools.product(sides[one][0], sides[other][1]):
                yield [*evidence(*pair), one == other]


def fit(voices):
    """The curve is fitted on speakers whom the projection has not met."""
    trials = []
    for fold in range(FOLDS):
        fitted = _projection([voice for voice in voices if voice["fold"] != fold])
        trials += _trials([voice for voice in voices if voice["fold"] == fold], *fitted)
    terms, same = np.array(trials)[:, :-1], np.array(trials)[:, -1]
    weight = np.where(same, 1 / same.sum(), 1 / (1 - same).sum())
    curve = np.zeros(terms.shape[1])
    for _ in range(20):  # Newton's method, on the logistic loss
        guess = 1 / (1 + np.exp(-terms @ curve))
        slope = terms.T @ (weight * (same - guess))
        curve += np.linalg.solve((terms.T * weight * guess * (1 - guess)) @ terms, slope)
    centre, projection = _projection(voices)
    return {"centre": centre, "projection": projection.astype(np.float16), "curve": CAUTION * curve}
