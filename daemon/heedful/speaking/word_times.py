"""Finds each written word among a sentence's phonemes.

Spaces are no guide: espeak-ng runs "in the" together, splits "450" and changes sounds at the joins. So each
word is also phonemised alone, and that sequence is matched to the sentence's by edit distance.
"""

from collections.abc import Sequence
from itertools import accumulate, pairwise

import numpy as np

_STRESS_MARKS = "ˈˌ"


def word_spans(
    words: Sequence[Sequence[str]], phonemes: Sequence[str], edges: np.ndarray
) -> list[tuple[float, float]]:
    """Each word's start and end, given each word's own phonemes and the times between the sentence's.

    A sound that could belong to either of two words goes to the first, which therefore ends late.
    """
    places = [place for place, phoneme in enumerate(phonemes) if _is_sound(phoneme)]
    alone = [[phoneme for phoneme in word if _is_sound(phoneme)] for word in words]
    reached = _match([sound for word in alone for sound in word], [phonemes[place] for place in places])
    # A vowel already sounds during its stress mark. A word's last sound dies away in the gap after it.
    starts = [place - (place > 0 and phonemes[place - 1] in _STRESS_MARKS) for place in places]
    times = edges[[*starts, len(phonemes)]].tolist()
    return list(
        pairwise(times[reached[count] if count else 0] for count in accumulate(map(len, alone), initial=0))
    )


def _is_sound(phoneme: str) -> bool:
    return phoneme.isalnum() and phoneme not in _STRESS_MARKS


def _match(expected: Sequence[str], found: Sequence[str]) -> list[int]:
    """For each prefix of `expected`, the longest prefix of `found` that a cheapest edit pairs it with."""
    steps = np.arange(len(found) + 1)
    differs = np.array(expected, str)[:, None] != np.array(found, str)[None, :]
    cost = np.tile(steps, (len(expected) + 1, 1))
    for row in range(1, len(expected) + 1):
        best = cost[row - 1] + 1
        best[1:] = np.minimum(best[1:], cost[row - 1, :-1] + differs[row - 1])
        cost[row] = np.minimum.accumulate(best - steps) + steps
    reached = [len(found)] * (len(expected) + 1)
    row, column = len(expected), len(found)
    while row:
        if cost[row, column] == cost[row - 1, column] + 1:
            row -= 1
        elif column and cost[row, column] == cost[row - 1, column - 1] + differs[row - 1, column - 1]:
            row, column = row - 1, column - 1
        else:
            column -= 1
            continue
        reached[row] = column
    return reached
